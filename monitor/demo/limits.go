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
	if err := s.pastLimits(ctx, history, scope, prices); err != nil {
		return err
	}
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

// pastLimits gives the ledger the readings of the windows that ended before the current ones. The
// dearest of each kind reached its limit, and the others stand in proportion to it.
func (s *Stage) pastLimits(ctx context.Context, history *ledger.Ledger, scope ledger.Scope, prices *price.List) error {
	slots, err := history.Slots(ctx, scope, time.Time{})
	if err != nil {
		return err
	}
	var readings []state.Reading
	for _, p := range plan {
		currentStart := s.Now.Add(p.left).Truncate(10 * time.Minute).Add(-p.length)
		var own []state.Reading
		var resets time.Time
		var spent, dearest float64
		for i, slot := range slots {
			if !slot.At.Before(resets) {
				spent = 0
				resets = slot.At.Truncate(10 * time.Minute).Add(p.length) // A 5-hour window opens with its first request.
				if p.window == state.SevenDay {
					resets = currentStart.Add(-currentStart.Sub(slot.At.Add(time.Second)).Truncate(p.length))
				}
			}
			if resets.After(currentStart) || !slot.At.Before(currentStart) {
				break
			}
			spent += *ledger.Total(slots[i:i+1], prices).Cost()
			dearest = max(dearest, spent)
			at := slot.At.Add(ledger.Slot - time.Second)
			own = append(own, state.Reading{Account: s.Account, Session: slot.Session, Window: p.window, UsedPercent: spent, ResetsAt: resets, At: at})
		}
		for i := range own {
			own[i].UsedPercent = math.Round(100 * own[i].UsedPercent / dearest)
		}
		readings = append(readings, own...)
	}
	return history.AddReadings(ctx, readings)
}
