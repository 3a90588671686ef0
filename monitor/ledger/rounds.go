package ledger

import (
	"cmp"
	"context"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/plan"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Rounds lists the past and current rounds of the scope's plan windows that touch a span, in the
// order of their starts. A round is known only if it has a reading with a reset time.
func (l *Ledger) Rounds(ctx context.Context, scope Scope, span Span) (rounds []state.Round, err error) {
	around := Span{Since: span.Since.Add(-plan.Longest)}
	if !span.Until.IsZero() {
		around.Until = span.Until.Add(plan.Longest)
	}
	var found roundSet
	err = l.read(ctx, func(v *view) error {
		accounts, err := v.accounts()
		if err != nil {
			return err
		}
		found = roundSet{}
		names := map[string]string{}
		return eachReading(v.tx, "WHERE at >= ? AND at < ? AND resets_at != 0 ORDER BY at", around.bounds(), func(row readingRow) {
			if _, known := names[row.Account]; !known {
				names[row.Account] = scope.nameOf(row.Account, accounts)
			}
			row.Account = names[row.Account]
			if row.Account != "" {
				found.add(row.reading())
			}
		})
	})
	outside := func(r state.Round) bool {
		startsLater := !span.Until.IsZero() && !r.StartsAt.Before(span.Until)
		return startsLater || !r.EndsAt.After(span.Since)
	}
	return slices.DeleteFunc(found.list(), outside), err
}

// nameOf gives the path by which the scope knows a config folder's plan, or nothing if it does not cover that.
func (s Scope) nameOf(dir string, accounts []account) string {
	return cmp.Or(s.pathOf(s.Plans.Leader(dir), accounts), s.pathOf(dir, accounts))
}

func (s Scope) pathOf(dir string, accounts []account) string {
	for _, own := range s.Accounts {
		if own == dir || config.SameFolder(own, dir) {
			return own
		}
	}
	if slices.ContainsFunc(accounts, func(a account) bool { return a.Dir == dir && s.covers(a) }) {
		return dir
	}
	return ""
}

// A roundSet holds the rounds of each account and window, in the order in which they were first read.
type roundSet map[[2]string][]state.Round

// add takes the readings in the order of time.
func (set roundSet) add(r state.Reading) {
	length := plan.Length(r.Window)
	if length == 0 {
		return
	}
	key := [2]string{r.Account, string(r.Window)}
	at := roundOf(set[key], r)
	if at < 0 {
		at = len(set[key])
		set[key] = append(set[key], state.Round{
			Account: r.Account, Window: r.Window, StartsAt: r.ResetsAt.Add(-length), ResetsAt: r.ResetsAt, EndsAt: r.ResetsAt,
		})
	}
	round := &set[key][at]
	round.PeakPercent = max(round.PeakPercent, r.UsedPercent)
	round.ReadAt = r.At
	if r.UsedPercent >= 100 && round.ReachedAt.IsZero() {
		round.ReachedAt = r.At
	}
}

// roundOf finds the round of a reading, or gives -1. It looks back only as far as a window can last.
func roundOf(rounds []state.Round, r state.Reading) int {
	for at, round := range slices.Backward(rounds) {
		if plan.SameReset(round.ResetsAt, r.ResetsAt) {
			return at
		}
		if r.At.Sub(round.ReadAt) > 2*plan.Longest {
			break
		}
	}
	return -1
}

// list ends each round where the next one cut it short.
func (set roundSet) list() (all []state.Round) {
	for _, rounds := range set {
		for i := range rounds[1:] {
			round := &rounds[i]
			next := rounds[i+1].StartsAt
			if next.Before(round.EndsAt) && next.After(round.ReadAt) {
				round.EndsAt = next
			}
		}
		all = append(all, rounds...)
	}
	slices.SortFunc(all, func(a, b state.Round) int {
		return cmp.Or(a.StartsAt.Compare(b.StartsAt), cmp.Compare(a.Account, b.Account), cmp.Compare(a.Window, b.Window))
	})
	return all
}

// SlotsIn is Slots for a span, such as a past round.
func (l *Ledger) SlotsIn(ctx context.Context, scope Scope, span Span) ([]Sum, error) {
	span.Since = span.Since.Truncate(Slot)
	return l.sums(ctx, scope, sessionSums, "SELECT accounts, class, at, name, project, agent, cause, "+sumColumns+withSessions+
		"WHERE last_at >= ?1 AND at >= ?1 AND at < ?2 ORDER BY at", span.bounds()...)
}
