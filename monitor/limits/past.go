package limits

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/plan"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// pastRounds lists the rounds that have ended since then.
func (s *Source) pastRounds(ctx context.Context, since time.Time) ([]state.Round, error) {
	snap, err := s.host.Current(ctx) // It waits for new readings to be saved.
	if err != nil {
		return nil, err
	}
	scope := ledger.Scope{Accounts: client.Dirs(s.needs.Settings.Current().InUse), Plans: s.needs.History.Plans()}
	for _, other := range snap.OtherAccounts {
		scope.Accounts = append(scope.Accounts, other.Dir)
	}
	rounds, err := s.needs.History.Ledger().Rounds(ctx, scope, ledger.Span{Since: since})
	now := s.host.Now()
	for i := range rounds {
		rounds[i].Window = shownWindow(rounds[i].Window)
	}
	return slices.DeleteFunc(rounds, func(r state.Round) bool { return r.EndsAt.After(now) }), err
}

// pastWindow says where a round went, up to its last reading.
func (s *Source) pastWindow(ctx context.Context, round state.Round) (report state.PlanWindowReport, err error) {
	snap, err := s.host.Current(ctx)
	if err != nil {
		return report, err
	}
	history := s.needs.History.Ledger()
	span := ledger.Span{Since: round.StartsAt.Add(-plan.Jitter), Until: round.ReadAt.Add(time.Millisecond)}
	readings, err := history.ReadingsIn(ctx, span)
	if err != nil {
		return report, err
	}
	scope := s.planScope(round.Account)
	readings = slices.DeleteFunc(readings, func(r state.Reading) bool {
		return !slices.Contains(scope.Accounts, r.Account) || shownWindow(r.Window) != round.Window || !plan.SameReset(r.ResetsAt, round.ResetsAt)
	})
	if len(readings) == 0 {
		return report, fmt.Errorf("the history has no reading of the window that began at %s", round.StartsAt.Format(time.DateTime))
	}

	if !s.host.Watching() { // A command has not been keeping the ledger up to date.
		if _, err := history.Sweep(ctx, scope, span.Since); err != nil {
			return report, err
		}
	}
	slots, err := history.SlotsIn(ctx, scope, span)
	if err != nil {
		return report, err
	}
	limit := state.Limit{Account: round.Account, Window: round.Window, UsedPercent: round.PeakPercent, ResetsAt: round.ResetsAt, ReadAt: round.ReadAt}
	place(&limit, snap)
	reports := []state.PlanWindowReport{Apportion(limit, readings, slots, s.needs.Settings.Prices())}
	reports[0].Ended = true
	err = s.label(ctx, snap, reports)
	return reports[0], err
}

// shownWindow makes a window's name, which is outside text, fit to show.
func shownWindow(window state.PlanWindow) state.PlanWindow {
	return state.PlanWindow(redact.Line(string(window), 60))
}
