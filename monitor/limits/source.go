package limits

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/plan"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// paceEvery is how often the elapsed share moves on by itself.
	paceEvery = time.Minute
	// lookEvery is how often the figures that a client leaves behind are looked at, and a failed save tried again.
	lookEvery = 30 * time.Second
	// turnsKept is how long an ended session's last turn can still be given its share.
	turnsKept = time.Hour

	misdatedNote = "misdated-readings"
)

// Needs is what the Source is given.
type Needs struct {
	Settings *settings.Source
	Sessions *session.Source
	History  *ledger.Source
	Paths    config.Paths
	// TakeReadings gives those that connected clients have reported since the last call. It is called on the owner.
	TakeReadings func() []state.Reading
}

// Source keeps the Snapshot's plan limits. It gathers readings from connected sessions, from refused
// requests, from the clients' own files and from the ledger, and saves the new ones there.
type Source struct {
	host  *engine.Host
	needs Needs
	book  Book
	// turns is by session id.
	turns map[string]Activity
	// asOf is the time that the limits are worked out for. It holds still for a while, and so do the Snapshots.
	asOf time.Time
	// shown are the limits of the last step.
	shown []state.Limit

	spending spendingWatch
	grouping grouping

	loading, saving, looking *engine.Job
	// loadedRevision is the ledger's when its readings were last loaded.
	loadedRevision int
	unsaved        []state.Reading
	// savedMisdated is the book's MisdatedRevision when those were last saved.
	savedMisdated int
	// looked holds each of the clients' files as it was when last read. It is in the hands of looking while that runs.
	looked map[string]client.File
}

// NewSource has no reading yet.
func NewSource(host *engine.Host, needs Needs) *Source {
	s := &Source{
		host: host, needs: needs, turns: map[string]Activity{}, looked: map[string]client.File{},
		spending: newSpendingWatch(host),
		grouping: grouping{saving: host.NewJob(engine.Schedule{Awaited: true})},
		loading:  host.NewJob(engine.Schedule{AtStart: true, Awaited: true}),
		saving:   host.NewJob(engine.Schedule{Awaited: true}),
		looking:  host.NewJob(engine.Schedule{Every: lookEvery, AtStart: true, Awaited: true}),
	}
	needs.Paths.Recall(misdatedNote, &s.book.Misdated)
	engine.Handle(host, state.PlanWindows, s.windows)
	engine.Handle(host, state.PastRounds, s.pastRounds)
	engine.Handle(host, state.PastWindow, s.pastWindow)
	return s
}

// Saved reports whether the ledger has every reading that has come. Only the owner may call it.
func (s *Source) Saved() bool { return !s.saving.Busy() && len(s.unsaved) == 0 }

// Step gives each account's windows.
func (s *Source) Step(now time.Time, snap *state.Snapshot) {
	s.book.FollowClock(now)
	s.take(s.needs.TakeReadings()...)
	s.takeCopies()
	for _, live := range snap.Sessions {
		s.take(s.needs.Sessions.View(live.ID).Readings...)
	}
	s.regroup(now, snap)
	sessions := s.everySession(snap)
	s.noteTurns(now, snap, sessions)
	s.runJobs(now)

	hasEnded := func(limit state.Limit) bool { return !now.Before(Ends(limit)) }
	if s.host.Asked() || engine.Elapsed(now, s.asOf, paceEvery) || slices.ContainsFunc(s.shown, hasEnded) {
		s.asOf = now
	}
	snap.Limits, snap.Replenished = s.book.Limits(s.leaders(), s.turns, s.asOf)
	s.shown = snap.Limits
	s.watchSpending(now, snap.Limits, sessions)
	for i := range snap.Replenished {
		place(&snap.Replenished[i], snap)
	}
	for i := range snap.Limits {
		limit := &snap.Limits[i]
		place(limit, snap)
		nameBurner(limit, s.spending.lately[limit.Account], sessions, s.needs.Settings.Prices(), s.asOf)
		s.host.WakeAt(Ends(*limit))
	}
}

// take adds readings that the ledger may lack. Repeats are harmless.
func (s *Source) take(readings ...state.Reading) {
	for _, r := range readings {
		if s.book.Add(r, s.host.Now()) {
			s.unsaved = append(s.unsaved, r)
			s.asOf = time.Time{}
		}
	}
}

func (s *Source) noteTurns(now time.Time, snap *state.Snapshot, sessions []*state.Session) {
	maps.DeleteFunc(s.turns, func(_ string, turn Activity) bool { return now.Sub(turn.RespondedAt) > turnsKept })
	for _, live := range sessions {
		s.turns[live.ID] = Activity{Account: snap.PlanOf(live.Account), Turn: live.Turn}
	}
}

func (s *Source) runJobs(now time.Time) {
	if revision := s.needs.History.Revision(); revision != s.loadedRevision {
		s.loadedRevision = revision
		s.loading.Want()
	}
	if s.loading.Due(now) {
		s.loading.Start(now, s.load(now))
	}

	hasNews := len(s.unsaved) > 0 || s.savedMisdated != s.book.MisdatedRevision
	mayTry := s.saving.Err() == nil || engine.Elapsed(now, s.saving.StartedAt(), lookEvery)
	if hasNews && mayTry && !s.saving.Busy() {
		s.saving.Want()
	}
	if s.saving.Due(now) {
		s.saving.Start(now, s.save())
	}

	if s.looking.Due(now) {
		s.looking.Start(now, s.look(now))
	}
}

func (s *Source) load(now time.Time) engine.Work {
	return func(ctx context.Context) (func(), error) {
		stored, _ := s.needs.History.Ledger().Readings(ctx, now.Add(-plan.Longest)) // The history reports a broken ledger.
		others, err := s.needs.History.Ledger().OtherAccounts(ctx)
		return func() {
			s.remember(stored)
			if err == nil {
				s.grouping.others = others
				s.grouping.loaded = true
			}
		}, nil
	}
}

// remember adds readings that the ledger has.
func (s *Source) remember(stored []state.Reading) {
	for _, r := range stored {
		if s.book.Add(r, s.host.Now()) {
			s.asOf = time.Time{}
		}
	}
}

func (s *Source) save() engine.Work {
	unsaved := s.unsaved
	misdated := s.book.Misdated
	misdatedGrew := s.savedMisdated != s.book.MisdatedRevision
	s.unsaved = nil
	s.savedMisdated = s.book.MisdatedRevision
	return func(ctx context.Context) (func(), error) {
		if misdatedGrew {
			s.needs.Paths.Remember(misdatedNote, misdated)
		}
		if len(unsaved) == 0 {
			return nil, nil
		}
		err := s.needs.History.Ledger().AddReadings(ctx, unsaved)
		if err == nil {
			return nil, nil
		}
		if ctx.Err() == nil && s.host.Watching() { // A command has no log, and prints the ledger's problem.
			slog.Warn("cannot save readings of the limits", "error", err)
		}
		return func() { s.unsaved = slices.Concat(unsaved, s.unsaved) }, err
	}
}

// look reads the clients' own files that have changed.
func (s *Source) look(now time.Time) engine.Work {
	return func(context.Context) (func(), error) {
		var readings []state.Reading
		for _, account := range s.needs.Settings.Current().InUse {
			for _, path := range account.Client.LimitFiles(account.Dir) {
				file := client.File{Path: path}
				if file.Stat() == nil && file != s.looked[path] {
					s.looked[path] = file
					readings = append(readings, account.Client.ReadLimits(account.Dir, path)...)
				}
			}
		}
		readings = slices.DeleteFunc(readings, func(r state.Reading) bool { return now.Sub(r.At) > plan.Longest })
		return func() { s.take(readings...) }, nil
	}
}
