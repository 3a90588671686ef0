package monitor

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/limits"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	sweepEvery = 10 * time.Minute
	// sweepRest spaces out the sweeps that ending sessions ask for.
	sweepRest = 5 * time.Second
	// billEvery gathers the responses of busy sessions into one commit.
	billEvery = 3 * time.Second
	// longIndex is how many bytes make an index worth a progress bar.
	longIndex = 64 << 20
	// maxListed bounds the unreadable files that are named.
	maxListed = 3
)

// sideRequest is a billed request that no transcript records.
type sideRequest = ledger.SideRequest

// historySource keeps the ledger up to date, and gives the live sessions and the day their costs.
// Billing reads the live sessions' files; the sweep reads everything else, beside it.
type historySource struct {
	m      *Monitor
	ledger *ledger.Ledger

	billing  bool
	billedAt time.Time
	// outdated is set when the ledger has changed in ways that the live sessions' files do not show.
	outdated bool
	bills    map[string]*bill
	day      time.Time
	today    *bill
	billErr  error

	sweeping, sweepWanted bool
	sweptAt               time.Time
	swept                 []string
	// whole is set once a sweep has finished, so that today's sum leaves nothing out.
	whole bool
	// backedUp is set if the last sweep left a good backup.
	backedUp bool
	progress state.Progress
	problems []state.Problem
}

// A bill is the ledger's sums for a session or a day, priced when the prices change.
type bill struct {
	sums []ledger.Sum
	// unknown is set when the ledger could not give them.
	unknown bool
	// lines is the session's count of billed lines when they were taken.
	lines  int
	prices *price.List
	total  ledger.Tally
	agents map[string]*ledger.Tally
}

func newHistorySource(m *Monitor) *historySource {
	return &historySource{m: m, ledger: ledger.New(m.Paths.Ledger()), bills: map[string]*bill{}}
}

func (s *historySource) settled() bool { return !s.billing && (!s.sweeping || s.progress.Total > 0) }

func (s *historySource) sweepSoon() { s.sweepWanted = true }

// changed has every sum and reading fetched again.
func (s *historySource) changed() {
	s.outdated = true
	s.m.limits.outdated = true
}

// refresh reads the transcripts that changed since then, and keeps the backup. The owner may not call it.
func (s *historySource) refresh(ctx context.Context, scope ledger.Scope, since time.Time) (ledger.Refreshed, error) {
	r := ledger.Refresh{Scope: scope, Since: since, Now: s.m.Now(), BackupEvery: ledger.Weekly}
	if s.m.resident() {
		r.BackupEvery = ledger.Daily
	}
	return s.ledger.Refresh(ctx, r)
}

// catchUp brings all of the history up to date, for an Op, and says what stood in the way.
func (s *historySource) catchUp(ctx context.Context) ([]state.Problem, error) {
	if err := s.m.bridge.collectSide(ctx); err != nil {
		return nil, err
	}
	done, err := s.refresh(ctx, s.m.scope(), time.Time{})
	return refreshProblems(done), err
}

// record adds side requests to the ledger. The owner may not call it.
func (s *historySource) record(ctx context.Context, requests ...sideRequest) error {
	if len(requests) == 0 {
		return nil
	}
	err := s.ledger.AddSide(ctx, requests)
	s.m.post(func() { s.outdated = true })
	return err
}

func (s *historySource) step(now time.Time, snap *state.Snapshot) (next time.Time) {
	next = sooner(s.bill(now), s.sweep(now))
	prices := s.m.prices()
	for i := range snap.Sessions {
		if b := s.bills[snap.Sessions[i].ID]; b != nil {
			b.charge(&snap.Sessions[i], prices)
		}
	}
	snap.Today.BudgetUSD, snap.Indexing = s.m.config().General.DailyBudget, s.progress
	if s.today != nil && s.day.Equal(words.Midnight(now, 0)) {
		s.today.price(prices)
		snap.Today.CostUSD, snap.Today.Unpriced = s.today.total.Cost(), s.today.total.Unpriced
	}
	problems := s.problems
	if s.billErr != nil && !slices.Contains(problems, ledgerProblem(s.billErr)) {
		problems = append(slices.Clone(problems), ledgerProblem(s.billErr))
	}
	for _, problem := range problems {
		if !slices.Contains(snap.Problems, problem) {
			snap.Problems = append(snap.Problems, problem)
		}
	}
	return next
}

func ledgerProblem(err error) state.Problem {
	return state.Problem{Source: "ledger", Text: redact.Line(err.Error(), 400), Remedy: "Costs are not updated until then."}
}

// bill reads the files of the sessions that have new responses, and takes their sums.
func (s *historySource) bill(now time.Time) (next time.Time) {
	if s.billing {
		return next
	}
	maps.DeleteFunc(s.bills, func(id string, _ *bill) bool { return s.m.sessions.followed[id] == nil })
	day := words.Midnight(now, 0)
	bills := map[string]*bill{}
	var files []transcript.File
	// Only a cost that is already shown, and has merely grown, can wait.
	pressing := s.outdated || len(s.m.waiting) > 0
	for id, f := range s.m.sessions.followed {
		if f.view == nil {
			continue
		}
		if b := s.bills[id]; b == nil || b.lines != f.view.BilledLines || s.outdated {
			bills[id], files = &bill{lines: f.view.BilledLines}, append(files, f.view.Files...)
			pressing = pressing || b == nil || b.lines == 0
		}
	}
	if len(bills) == 0 && !s.outdated && day.Equal(s.day) {
		return words.Midnight(now, 1)
	}
	if !pressing && !due(now, s.billedAt, billEvery) {
		return s.billedAt.Add(billEvery)
	}

	s.billing = true
	s.billedAt = now
	s.outdated = false
	scope, whole := s.m.scope(), s.whole
	s.m.background(func(ctx context.Context) func() {
		// What is already in the ledger can still be summed when it cannot be added to.
		failure := s.ledger.Update(ctx, scope, files)
		var err error
		for id, b := range bills {
			b.sums, err = s.ledger.Agents(ctx, scope, id)
			neverRead := failure != nil && len(b.sums) == 0
			b.unknown = err != nil || neverRead
		}
		var today *bill
		if sums, err := s.ledger.Periods(ctx, scope, ledger.Span{Since: day, Until: words.Midnight(now, 1)}); err == nil && whole && failure == nil {
			today = &bill{sums: sums}
		}
		return func() {
			maps.Copy(s.bills, bills)
			s.billing = false
			s.day, s.today = day, today
			s.billErr = failure
		}
	})
	return next
}

func (b *bill) price(prices *price.List) {
	if b.prices != prices {
		b.prices = prices
		b.total = ledger.Total(b.sums, prices)
		b.agents = ledger.ByAgent(b.sums, prices)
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
	s.Partial = b.total.Partial > 0
	if prompt := s.Tokens.Prompt(); prompt > 0 {
		s.Cache.HitRatio = new(float64(s.Tokens.CacheRead) / float64(prompt))
	}
	for i := range s.Agents {
		if tally := b.agents[s.Agents[i].ID]; tally != nil {
			s.Agents[i].CostUSD, s.Agents[i].TokensRead = tally.Cost(), tally.Prompt()
		} else if s.Agents[i].Steps == 0 {
			s.Agents[i].CostUSD = new(0.0)
		}
	}
}

// sweep reads every transcript that has changed. A command sweeps only if it asks to, and only
// those that can bear on today and on the limits.
func (s *historySource) sweep(now time.Time) (next time.Time) {
	scope := s.m.scope()
	if s.m.resident() && !s.sweeping && s.backedUp && !s.ledger.HasBackup() {
		s.sweepSoon()
	}
	switch {
	case s.sweeping, !s.m.resident() && !s.sweepWanted:
		return next
	case due(now, s.sweptAt, sweepEvery), !slices.Equal(s.swept, scope.Accounts):
	case !s.sweepWanted || !s.m.resident():
		return next
	case len(s.m.waiting) == 0 && !due(now, s.sweptAt, sweepRest):
		return s.sweptAt.Add(sweepRest)
	}
	s.sweeping, s.sweepWanted = true, false
	s.sweptAt, s.swept = now, scope.Accounts
	var since time.Time
	if !s.m.resident() {
		since = now.Add(-limits.Longest)
	}
	s.m.background(func(ctx context.Context) func() {
		read := false
		done, err := s.refresh(state.WithProgress(ctx, func(p state.Progress) {
			read = true
			if p.Total >= longIndex {
				s.m.post(func() { s.progress = p })
			}
		}), scope, since)
		done.Changed = done.Changed || read
		return func() { s.finishSweep(done, err) }
	})
	return next
}

func (s *historySource) finishSweep(done ledger.Refreshed, err error) {
	s.m.tidy.burst() // The listing is by far the most that an idle tray allocates.
	if done.Changed {
		s.changed()
	}
	s.outdated = s.outdated || !s.whole || s.billErr != nil
	s.sweeping = false
	s.whole = s.whole || err == nil
	s.backedUp = err == nil && done.BackupErr == nil
	s.progress = state.Progress{}
	s.problems = refreshProblems(done)
	if err != nil {
		s.problems = append(s.problems, ledgerProblem(err))
	}
}

func refreshProblems(done ledger.Refreshed) []state.Problem {
	problems := fileProblems(done.Unreadable)
	if done.BackupErr != nil {
		problems = append(problems, state.Problem{
			Source: "backup", Text: redact.Line(done.BackupErr.Error(), 400), Remedy: "Until then, the ledger may be the only copy of some history.",
		})
	}
	return problems
}

func fileProblems(reasons []string) (problems []state.Problem) {
	for _, reason := range reasons[:min(len(reasons), maxListed)] {
		problems = append(problems, unreadable(reason))
	}
	if len(reasons) > maxListed {
		problems = append(problems, unreadable(words.Plural(len(reasons)-maxListed, "more file")+" cannot be read"))
	}
	return problems
}
