package ledger

import (
	"context"
	"maps"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// billGap gathers the responses of busy sessions into one commit.
const billGap = 3 * time.Second

// billing keeps the costs of the live sessions and of the day.
type billing struct {
	job *engine.Job
	// revision is the Source's as of the last run. With another, or when outdated, every sum is taken again.
	revision int
	outdated bool
	bills    map[string]*bill
	day      time.Time
	today    *bill
}

// A bill is the ledger's sums for a session or a day, priced when the prices change.
type bill struct {
	sums []Sum
	// unknown is set when the ledger could not give them.
	unknown bool
	// incomplete is set when the session has made requests that the ledger never heard of.
	incomplete bool
	// view is the session's as of the sums.
	view   *session.View
	prices *price.List
	total  Tally
	agents map[string]*Tally
}

func newBilling(host *engine.Host) billing {
	return billing{job: host.NewJob(engine.Schedule{Gap: billGap, Awaited: true, Problem: ledgerProblem}), bills: map[string]*bill{}}
}

func (s *Source) stepBilling(now time.Time, snap *state.Snapshot) {
	b := &s.billing
	for id := range b.bills {
		if snap.Session(id) == nil {
			delete(b.bills, id)
			s.sweeping.Want() // It may have written more as it ended.
		}
	}
	if !b.job.Busy() {
		s.planBilling(now, snap)
	}

	current := s.needs.Settings.Current()
	for i := range snap.Sessions {
		if one := b.bills[snap.Sessions[i].ID]; one != nil {
			one.charge(&snap.Sessions[i], current.Prices())
		}
	}
	snap.Today.BudgetUSD = current.Config.General.DailyBudget
	if b.today != nil && b.day.Equal(clock.Midnight(now, 0)) {
		b.today.price(current.Prices())
		snap.Today.CostUSD = b.today.total.Cost()
		snap.Today.Unpriced = b.today.total.Unpriced
	}
	s.host.WakeAt(clock.Midnight(now, 1))
}

// planBilling starts a run for the sessions that have new responses. Only a cost that is already
// shown, and has merely grown, can wait for the gap.
func (s *Source) planBilling(now time.Time, snap *state.Snapshot) {
	b := &s.billing
	outdated := b.outdated || b.revision != s.revision
	if outdated || !b.day.Equal(clock.Midnight(now, 0)) {
		b.job.WantNow()
	}
	bills := map[string]*bill{}
	var files []client.File
	for i := range snap.Sessions {
		id := snap.Sessions[i].ID
		view, last := s.needs.Sessions.View(id), b.bills[id]
		switch {
		case last != nil && last.view.BilledLines == view.BilledLines && !outdated:
			continue
		case last == nil || last.view.BilledLines == 0:
			b.job.WantNow()
		default:
			b.job.Want()
		}
		bills[id] = &bill{view: view}
		files = append(files, view.Files...)
	}
	if b.job.Due(now) {
		b.outdated = false
		b.revision = s.revision
		b.job.Start(now, s.bill(now, bills, files))
	}
}

// bill reads the files, and fills in the bills and the day's.
func (s *Source) bill(now time.Time, bills map[string]*bill, files []client.File) engine.Work {
	scope, whole := s.scope(), s.whole
	day := Span{Since: clock.Midnight(now, 0), Until: clock.Midnight(now, 1)}
	return func(ctx context.Context) (func(), error) {
		// What is already in the ledger can still be summed when it cannot be added to.
		failure := s.ledger.Update(ctx, scope, files)
		for _, one := range bills {
			err := one.fetch(ctx, s.ledger, scope)
			neverRead := failure != nil && len(one.sums) == 0
			one.unknown = err != nil || neverRead
		}
		var today *bill
		if whole && failure == nil {
			if sums, err := s.ledger.Periods(ctx, scope, day); err == nil {
				today = &bill{sums: sums}
			}
		}
		return func() {
			maps.Copy(s.billing.bills, bills)
			s.billing.day = day.Since
			s.billing.today = today
		}, failure
	}
}

// fetch takes the sums of the bill's session, with those of the session that it has taken over from.
func (b *bill) fetch(ctx context.Context, l *Ledger, scope Scope) error {
	id := b.view.Main.Session
	sums, err := l.Agents(ctx, scope, id)
	if err == nil && b.view.Predecessor != "" {
		var earlier []Sum
		earlier, err = l.Agents(ctx, scope, b.view.Predecessor)
		sums = append(sums, earlier...)
	}
	b.sums = sums
	b.incomplete = !l.hasSideRequests(ctx, scope, id, b.view.Compactions)
	return err
}

func (b *bill) price(prices *price.List) {
	if b.prices != prices {
		b.prices = prices
		b.total = Total(b.sums, prices)
		b.agents = ByAgent(b.sums, prices)
	}
}

// charge gives a session and its agents their costs.
func (b *bill) charge(s *state.Session, prices *price.List) {
	if b.unknown {
		return
	}
	b.price(prices)
	s.CostUSD = b.total.Cost()
	s.Tokens = b.total.Tokens
	s.Unpriced = b.total.Unpriced
	s.Partial = b.total.Partial > 0 || b.incomplete
	if prompt := s.Tokens.Prompt(); prompt > 0 {
		s.Cache.HitRatio = new(float64(s.Tokens.CacheRead) / float64(prompt))
	}
	for i := range s.Agents {
		if tally := b.agents[s.Agents[i].ID]; tally != nil {
			s.Agents[i].CostUSD = tally.Cost()
			s.Agents[i].TokensRead = tally.Prompt()
		} else if s.Agents[i].Steps == 0 {
			s.Agents[i].CostUSD = new(0.0)
		}
	}
}
