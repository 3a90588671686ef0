package demo

import (
	"context"
	"math"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// plan is the made-up plan: when each window resets, and where it stands at the start of the demo.
var plan = []struct {
	window       state.PlanWindow
	length, left time.Duration
	used         float64
}{
	{state.FiveHour, 5 * time.Hour, 156 * time.Minute, 62},
	{state.SevenDay, 7 * 24 * time.Hour, 96 * time.Hour, 41},
}

// limits gives the ledger the readings that a connected Claude Code would have reported so far.
// They rise with what the sessions spent, and once for use elsewhere.
func (s *Stage) limits(ctx context.Context) error {
	history := ledger.New(s.Paths.Ledger(), new(claude.Client))
	defer history.Close()
	scope := ledger.Scope{Accounts: []string{s.Account}, Standing: true}
	if _, err := history.Sweep(ctx, scope, time.Time{}); err != nil {
		return err
	}
	prices := price.NewList(nil, nil)
	var readings []state.Reading
	for _, p := range plan {
		resets := s.Now.Add(p.left).Truncate(10 * time.Minute)
		slots, err := history.Slots(ctx, scope, resets.Add(-p.length))
		if err != nil {
			return err
		}
		elsewhere := p.used / 9
		total := *ledger.Total(slots, prices).Cost()
		spent := 0.0
		reading := state.Reading{Account: s.Account, Window: p.window, ResetsAt: resets}
		for i, slot := range slots {
			spent += *ledger.Total(slots[i:i+1], prices).Cost()
			if i+1 < len(slots) && slots[i+1].At.Sub(slot.At) < ledger.Slot {
				continue
			}
			reading.UsedPercent = (p.used - elsewhere) * spent / total
			if i >= len(slots)/2 {
				reading.UsedPercent += elsewhere
			}
			reading.Session = slot.Session
			reading.UsedPercent = math.Round(reading.UsedPercent)
			reading.At = slot.At.Add(ledger.Slot - time.Second)
			if reading.At.Before(s.Now) {
				readings = append(readings, reading)
			}
		}
		reading.Session = s.Shop.Session
		reading.UsedPercent = p.used
		reading.At = s.Now
		readings = append(readings, reading)
		s.Readings = append(s.Readings, reading)
	}
	return history.AddReadings(ctx, readings)
}
