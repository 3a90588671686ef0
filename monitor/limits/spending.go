package limits

import (
	"context"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/plan"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// burnSpan is how far back spending counts towards who is burning a window.
	burnSpan = 10 * time.Minute
	// burnGap and rhythmGap space out the two queries of the ledger.
	burnGap   = 15 * time.Second
	rhythmGap = 10 * time.Minute
)

// spendingWatch asks the ledger for what the readings cannot tell: who has spent lately, and at what
// hours the user works. Neither Job runs by the clock. The first follows the live sessions' costs, and
// the second runs once a day and when older history turns up.
type spendingWatch struct {
	burning, learning *engine.Job
	// lately is each account's spending in the last burnSpan, as of billed.
	lately map[string][]ledger.Sum
	billed billedState
	learnt learntState
}

type billedState struct {
	usd                      float64
	limits, copies, pairings int
}

type learntState struct {
	day             int64
	revision, weeks int
}

func newSpendingWatch(host *engine.Host) spendingWatch {
	return spendingWatch{
		burning:  host.NewJob(engine.Schedule{Gap: burnGap, Awaited: true}),
		learning: host.NewJob(engine.Schedule{Gap: rhythmGap, Awaited: true}),
	}
}

// watchSpending follows the limits, the sessions' costs and what other machines have sent.
func (s *Source) watchSpending(now time.Time, limits []state.Limit, sessions []*state.Session) {
	w := &s.spending
	var accounts, withWeeks []string
	for _, limit := range limits {
		accounts = append(accounts, limit.Account)
		if plan.Length(limit.Window) == plan.Longest {
			withWeeks = append(withWeeks, limit.Account)
		}
	}

	billed := billedState{limits: len(accounts), copies: s.needs.History.Copies(), pairings: len(s.needs.History.Plans())}
	anyActive := false
	for _, session := range sessions {
		if cost := session.CostUSD; cost != nil {
			billed.usd += *cost
		}
		anyActive = anyActive || now.Sub(session.Turn.RespondedAt) < burnSpan
	}
	if billed != w.billed && anyActive && len(accounts) > 0 {
		w.billed = billed
		w.burning.Want()
	}
	if w.burning.Due(now) {
		w.burning.Start(now, s.readLately(slices.Compact(accounts), now))
	}

	learnt := learntState{clock.Midnight(now, 0).Unix(), s.needs.History.Revision(), len(withWeeks)}
	if learnt != w.learnt && len(withWeeks) > 0 {
		w.learnt = learnt
		w.learning.Want()
	}
	if w.learning.Due(now) {
		w.learning.Start(now, s.learnRhythms(slices.Compact(withWeeks), now))
	}
}

func (s *Source) readLately(accounts []string, now time.Time) engine.Work {
	return func(ctx context.Context) (func(), error) {
		lately := map[string][]ledger.Sum{}
		for _, account := range accounts {
			// The history reports a broken ledger, and nobody is named meanwhile.
			lately[account], _ = s.needs.History.Ledger().Slots(ctx, s.planScope(account), now.Add(-burnSpan))
		}
		return func() { s.spending.lately = lately }, nil
	}
}

func (s *Source) learnRhythms(accounts []string, now time.Time) engine.Work {
	return func(ctx context.Context) (func(), error) {
		span := ledger.Span{Since: clock.Midnight(now, -rhythmDays), Until: clock.Midnight(now, 0)}
		rhythms := map[string]*Rhythm{}
		for _, account := range accounts {
			// The history reports a broken ledger, and the assumed rhythm serves meanwhile.
			periods, _ := s.needs.History.Ledger().Periods(ctx, s.planScope(account), span)
			rhythms[account] = LearnRhythm(periods, s.needs.Settings.Prices(), now)
		}
		return func() { s.book.Rhythms = rhythms }, nil
	}
}

// nameBurner gives a limit the session that has spent most on it lately, of those that are still at it.
func nameBurner(limit *state.Limit, lately []ledger.Sum, sessions []*state.Session, prices *price.List, now time.Time) {
	if limit.Reached() {
		return
	}
	since := now.Add(-burnSpan)
	if start := Starts(*limit); plan.Length(limit.Window) > 0 && start.After(since) {
		since = start
	}
	bySession := map[string]float64{}
	total := 0.0
	for _, spent := range spentOn(limit.Window, lately, prices, since, now.Add(ledger.Slot)) {
		bySession[spent.Session] += spent.usd
		total += spent.usd
	}
	most := 0.0
	for _, session := range sessions {
		stillAtIt := session.State == state.Busy || now.Sub(session.Turn.RespondedAt) < burnSpan/2
		if usd := bySession[session.ID]; stillAtIt && usd > most {
			most = usd
			limit.Burner = session.ID
			limit.BurnerPercent = 100 * usd / total
		}
	}
}
