package monitor

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/limits"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
)

const (
	// paceEvery is how often the elapsed share moves on by itself.
	paceEvery = time.Minute
	// cachedEvery is how often the figures that /usage leaves behind are looked at.
	cachedEvery = 30 * time.Second
	// turnsKept is how long an ended session's last turn can still be given its share.
	turnsKept = time.Hour

	misdatedNote = "misdated-readings"
)

// limitSource gathers readings of the plan limits and keeps them in the ledger.
type limitSource struct {
	m     *Monitor
	book  limits.Book
	turns map[string]limits.Activity
	// asOf is the time that the limits are worked out for. Zero asks for now.
	asOf    time.Time
	unsaved []state.Reading
	// saveErr is why the last readings are not in the ledger.
	saveErr error
	// savedRevision is that of the misdated readings when they were last saved.
	savedRevision int

	busy bool
	// outdated is set when the ledger may have readings that the book lacks.
	outdated bool
	lookedAt time.Time
	// cached holds each state file as it was when last read. It is in the hands of a job while busy.
	cached map[string]transcript.File
}

func newLimitSource(m *Monitor) *limitSource {
	s := &limitSource{m: m, turns: map[string]limits.Activity{}, outdated: true, cached: map[string]transcript.File{}}
	m.recall(misdatedNote, &s.book.Misdated)
	return s
}

func (s *limitSource) settled() bool { return !s.busy }

// saved reports whether the ledger has every reading that was reported.
func (s *limitSource) saved() bool { return !s.busy && len(s.unsaved) == 0 && s.saveErr == nil }

// report takes readings; repeats are harmless. Only the owner may call it.
func (s *limitSource) report(readings ...state.Reading) {
	for _, r := range readings {
		if s.book.Add(r, s.m.Now()) {
			s.unsaved, s.asOf = append(s.unsaved, r), time.Time{}
		}
	}
}

func (s *limitSource) step(now time.Time, snap *state.Snapshot) (next time.Time) {
	for _, live := range snap.Sessions {
		s.turns[live.ID] = limits.Activity{Account: live.Account, Turn: live.Turn}
		if refusal := s.m.sessions.followed[live.ID].view.Refusal; refusal != nil {
			s.report(*refusal)
		}
	}
	maps.DeleteFunc(s.turns, func(id string, turn limits.Activity) bool {
		return s.m.sessions.followed[id] == nil && now.Sub(turn.RespondedAt) > turnsKept
	})
	s.book.FollowClock(now)
	s.exchange(now)

	if due(now, s.asOf, paceEvery) {
		s.asOf = now
	}
	snap.Limits, snap.Replenished = s.book.Limits(s.m.inUse(), s.turns, s.asOf)
	for _, limit := range snap.Limits {
		if next = sooner(next, limits.Ends(limit)); !now.Before(next) {
			s.asOf, s.m.again = now, true
		}
	}
	return next
}

// exchange saves new readings, and fetches those of the ledger and of /usage.
func (s *limitSource) exchange(now time.Time) {
	misdatedGrew := s.savedRevision != s.book.MisdatedRevision
	hasNews := s.saveErr == nil && len(s.unsaved) > 0 || s.outdated || misdatedGrew
	if s.busy || !hasNews && !due(now, s.lookedAt, cachedEvery) {
		return
	}
	unsaved, fetch, misdated := s.unsaved, s.outdated, s.book.Misdated
	s.busy, s.unsaved, s.outdated, s.lookedAt = true, nil, false, now
	s.savedRevision = s.book.MisdatedRevision
	s.m.background(func(ctx context.Context) func() {
		if misdatedGrew {
			s.m.remember(misdatedNote, misdated)
		}
		var stored []state.Reading
		var err error
		if len(unsaved) > 0 {
			err = s.m.history.ledger.AddReadings(ctx, unsaved)
		}
		if fetch {
			stored, _ = s.m.history.ledger.Readings(ctx, now.Add(-limits.Longest)) // The history source reports a broken ledger.
		}
		if err != nil && ctx.Err() == nil && s.m.resident() {
			slog.Warn("cannot save readings of the limits", "error", err)
		}
		cached := s.readCached()
		return func() {
			s.busy = false
			s.saveErr = err
			if err != nil {
				s.unsaved = append(unsaved, s.unsaved...)
			}
			for _, r := range stored {
				s.book.Add(r, s.m.Now())
			}
			s.report(slices.DeleteFunc(cached, func(r state.Reading) bool { return now.Sub(r.At) > limits.Longest })...)
		}
	})
}

func (s *limitSource) readCached() (readings []state.Reading) {
	usual := session.UsualAccount(s.m.Home)
	for _, account := range s.m.inUse() {
		for _, path := range transcript.StateFiles(account, account == usual, s.m.Home) {
			if file := (transcript.File{Path: path}); file.Stat() == nil && file != s.cached[path] {
				s.cached[path] = file
				readings = append(readings, transcript.ReadCachedLimits(account, path)...)
			}
		}
	}
	return readings
}
