package ledger

import (
	"context"
	"log/slog"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/plan"
	"github.com/pitwall-tray/pitwall/monitor/project"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	sweepEvery = 10 * time.Minute
	// sweepGap spaces out the sweeps that ending sessions ask for.
	sweepGap = 5 * time.Second
	// guardEvery is how often the backup is seen to be there.
	guardEvery = 10 * time.Second
	// longIndex is how many bytes make an index worth a progress bar.
	longIndex = 64 << 20
	// maxListed bounds the unreadable files that are named.
	maxListed = 3
)

// SideReporter has the billed requests that no transcript records.
type SideReporter interface {
	// SideRevision changes whenever there may be more. It is called on the owner.
	SideRevision() int
	// CollectSide passes record those that wait, if any. It may keep the recent ones for another
	// monitor to see, unless told to give up all.
	CollectSide(ctx context.Context, all bool, record func(context.Context, []client.SideRequest) error) error
}

// Needs is what the Source is given.
type Needs struct {
	Settings *settings.Source
	Sessions *session.Source
	Side     SideReporter
	Clients  []client.Client
	Projects *project.Finder
	Paths    config.Paths
	// BackupEvery is how long a backup that changes goes between checks.
	BackupEvery time.Duration
	// OnDemand is for a command, which has not been keeping up. It sweeps when it is asked for the
	// status, and then only the files that can bear on today and on the limits.
	OnDemand bool
}

// Source keeps the ledger up to date, and gives the live sessions and the day their costs. Billing
// reads the live sessions' files, and the sweep reads everything else beside it.
type Source struct {
	host   *engine.Host
	needs  Needs
	ledger *Ledger
	// outlines has the titles of sessions, which the ledger never stores.
	outlines *session.Outlines

	// revision counts the changes to the ledger that the live sessions' files do not show.
	revision int
	billing  billing
	// copies counts the pages of other machines that have told something new, and copiedReadings wait for the limits.
	copies         int
	copiedReadings []state.Reading
	plans          atomic.Pointer[Plans]

	collecting   *engine.Job
	sideRevision int

	sweeping, guarding *engine.Job
	// swept are the folders that the last sweep covered.
	swept []string
	// whole is set once a sweep has finished, so that today's sum leaves nothing out.
	whole bool
	// backedUp is set if the last sweep left a good backup.
	backedUp bool
	progress state.Progress
	problems []state.Problem
}

// NewSource has yet to open the ledger.
func NewSource(host *engine.Host, needs Needs) *Source {
	s := &Source{
		host: host, needs: needs, ledger: New(needs.Paths.Ledger(), needs.Clients...), billing: newBilling(host),
		collecting: host.NewJob(engine.Schedule{Awaited: true}),
		sweeping:   host.NewJob(engine.Schedule{Every: sweepEvery, Gap: sweepGap, Refreshed: needs.OnDemand, Problem: ledgerProblem}),
		guarding:   host.NewJob(engine.Schedule{Every: guardEvery}),
	}
	s.ledger.projects = needs.Projects
	s.ledger.gained = func() { host.Post(func() {}) } // The step publishes the revision.
	s.outlines = needs.Sessions.Outlines()
	var plans Plans
	needs.Paths.Recall(plansNote, &plans)
	s.SetPlans(plans)
	host.OnClose(s.ledger.Close)
	s.handleOps()
	return s
}

// Ledger is for the sources that keep something of their own in it. Any goroutine may call it.
func (s *Source) Ledger() *Ledger { return s.ledger }

// Revision changes when the ledger may hold more than the live sessions have added. Only the owner may call it.
func (s *Source) Revision() int { return s.revision }

func (s *Source) scope() Scope {
	current := s.needs.Settings.Current()
	scope := Scope{Accounts: client.Dirs(current.Accounts), Clients: map[string]state.ClientName{}, Standing: true, Named: current.Named}
	scope.Plans = s.Plans()
	for _, account := range current.Accounts {
		scope.Clients[account.Dir] = account.Client.Name()
	}
	return scope
}

// Step gives the costs, the progress of a long sweep, and what could not be read.
func (s *Source) Step(now time.Time, snap *state.Snapshot) {
	s.stepSide(now)
	s.stepBilling(now, snap)
	s.stepSweep(now)
	snap.Indexing = s.progress
	snap.HistoryRevision = int(s.ledger.revision.Load() & math.MaxInt32) // A link takes no negative number.
	for _, problem := range s.problems {
		engine.AddProblem(snap, problem)
	}
}

func (s *Source) stepSide(now time.Time) {
	if revision := s.needs.Side.SideRevision(); revision != s.sideRevision {
		s.sideRevision = revision
		s.collecting.Want()
	}
	if !s.collecting.Due(now) {
		return
	}
	s.collecting.Start(now, func(ctx context.Context) (func(), error) {
		err := s.collectSide(ctx, false)
		if err != nil && ctx.Err() == nil && s.host.Watching() { // A command has no log, and prints the ledger's problem.
			slog.Warn("cannot record side requests yet", "error", err)
		}
		return nil, err
	})
}

// collectSide moves the reported side requests into the ledger. The owner may not call it.
func (s *Source) collectSide(ctx context.Context, all bool) error {
	return s.needs.Side.CollectSide(ctx, all, func(ctx context.Context, requests []client.SideRequest) error {
		defer s.host.Post(s.changed)
		return s.ledger.AddSide(ctx, requests)
	})
}

func (s *Source) changed() { s.revision++ }

func (s *Source) stepSweep(now time.Time) {
	scope := s.scope()
	if s.sweeping.Ran() && !slices.Equal(s.swept, scope.Accounts) {
		s.sweeping.WantNow()
	}
	s.sweeping.Awaited = s.progress.Total == 0 // A long one shows its progress instead.
	if s.sweeping.Due(now) {
		s.swept = scope.Accounts
		s.sweeping.Start(now, s.sweep(now, scope))
	}
	if s.backedUp && !s.sweeping.Busy() && s.guarding.Due(now) {
		s.guarding.Start(now, func(context.Context) (func(), error) {
			if s.ledger.HasBackup() {
				return nil, nil
			}
			return s.sweeping.Want, nil
		})
	}
}

// sweep reads every transcript that has changed.
func (s *Source) sweep(now time.Time, scope Scope) engine.Work {
	var since time.Time
	if s.needs.OnDemand {
		since = now.Add(-plan.Longest)
	}
	return func(ctx context.Context) (func(), error) {
		ctx = state.WithProgress(ctx, func(p state.Progress) {
			if p.Total >= longIndex {
				s.host.Post(func() { s.progress = p })
			}
		})
		s.outlines.DropDeleted()
		done, err := s.refresh(ctx, scope, since)
		return func() {
			if !s.whole || s.billing.job.Err() != nil {
				s.billing.job.WantNow()
				s.billing.outdated = true
			}
			s.whole = s.whole || err == nil
			s.backedUp = err == nil && done.BackupErr == nil
			s.progress = state.Progress{}
			s.problems = refreshProblems(done)
		}, err
	}
}

// refresh reads the transcripts that changed since then, and keeps the backup. The owner may not call it.
func (s *Source) refresh(ctx context.Context, scope Scope, since time.Time) (Refreshed, error) {
	defer s.host.FreeMemorySoon() // The listing is by far the most that an idle tray allocates.
	var read atomic.Bool
	noticing := state.WithProgress(ctx, func(p state.Progress) {
		read.Store(true)
		state.Report(ctx, p)
	})
	done, err := s.ledger.Refresh(noticing, Refresh{Scope: scope, Since: since, Now: s.host.Now(), BackupEvery: s.needs.BackupEvery})
	if done.Changed || read.Load() {
		s.host.Post(s.changed)
	}
	return done, err
}

func ledgerProblem(err error) state.Problem {
	return state.Problem{Source: "ledger", Text: redact.Line(err.Error(), 400), Remedy: "Costs are not updated until this is mended."}
}

func refreshProblems(done Refreshed) (problems []state.Problem) {
	for _, reason := range done.Unreadable[:min(len(done.Unreadable), maxListed)] {
		problems = append(problems, words.Unreadable(reason))
	}
	if more := len(done.Unreadable) - maxListed; more > 0 {
		problems = append(problems, words.Unreadable(words.Plural(more, "more file")+" cannot be read"))
	}
	if done.BackupErr != nil {
		problems = append(problems, state.Problem{
			Source: "backup", Text: redact.Line(done.BackupErr.Error(), 400), Remedy: "Until this is mended, the ledger may be the only copy of some history.",
		})
	}
	return problems
}
