package monitor

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/review"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	// liveTurns is how many turns of a live session are held, for background agents that outlast theirs.
	liveTurns = 4
	// partingFor is how long the doubts of an ended session stay on screen.
	partingFor = 10 * time.Minute
)

// reviewSource reviews live sessions as their turns begin and end, one session at a time.
type reviewSource struct {
	m        *Monitor
	followed map[string]*reviewed
	reading  bool
	asked    askedReview
}

// reviewed is a session that is live, or has just ended.
type reviewed struct {
	reader *review.Reader
	// turn is the session's as of the last reading.
	turn  state.Turn
	brief state.SessionReview
	// dismissed is the turn whose change of topic the user has denied.
	dismissed int
	// project and title name the session once it has left the Snapshot, at leftAt.
	project, title string
	leftAt         time.Time
}

func newReviewSource(m *Monitor) *reviewSource {
	s := &reviewSource{m: m, followed: map[string]*reviewed{}}
	handle(m, state.ReviewTurns, s.turns)
	handle(m, state.TurnCalls, s.calls)
	handle(m, state.Audit, m.audit)
	handle(m, state.DismissDrift, func(_ context.Context, id string) (state.None, error) {
		return state.None{}, m.do(func() {
			if r := s.followed[id]; r != nil && r.brief.Drift != nil {
				r.dismissed = r.brief.Drift.Turn
			}
		})
	})
	return s
}

func (s *reviewSource) step(now time.Time, snap *state.Snapshot) (next time.Time) {
	if !s.m.resident() {
		return next
	}
	drifts := s.m.config().Review.Drift
	for i := range snap.Sessions {
		session := &snap.Sessions[i]
		r := s.followed[session.ID]
		if r == nil {
			r = &reviewed{}
			s.followed[session.ID] = r
		}
		// A session that comes back or moves keeps its verdict until it has been read again.
		if r.reader == nil || r.reader.Transcript != session.Transcript {
			r.reader, r.turn = review.NewReader(review.Options{Transcript: session.Transcript, Home: s.m.Home, Keep: liveTurns}), state.Turn{}
		}
		r.project, r.title, r.leftAt = session.Project, session.Title, time.Time{}
		// Nothing is judged in the middle of a turn, so nothing is read then.
		if turn := session.Turn; turn.Number > 0 && turn != r.turn && (turn.Number != r.turn.Number || !turn.EndedAt.IsZero()) {
			s.read(r, turn)
		}
		session.Review = r.brief
		if drift := r.brief.Drift; drift != nil && (!drifts || drift.Turn == r.dismissed) {
			session.Review.Drift = nil
		}
	}
	for id, r := range s.followed {
		if snap.Session(id) == nil {
			s.part(id, r, now, snap)
		}
	}
	slices.SortFunc(snap.Parting, func(a, b state.Parting) int { return strings.Compare(a.Session, b.Session) })
	return next
}

// part reviews the last turn of a session that has ended in it, and keeps what it finds for a while.
func (s *reviewSource) part(id string, r *reviewed, now time.Time, snap *state.Snapshot) {
	if r.leftAt.IsZero() && !s.reading {
		r.leftAt = now
		s.read(r, state.Turn{Number: r.turn.Number, EndedAt: review.Over()})
	}
	if !s.reading {
		r.reader = nil
	}
	switch {
	case r.reader == nil && len(r.brief.Doubts) == 0, r.reader == nil && now.Sub(r.leftAt).Abs() > partingFor:
		delete(s.followed, id)
	case len(r.brief.Doubts) > 0:
		snap.Parting = append(snap.Parting, state.Parting{Session: id, Name: words.Join(r.project, r.title), Doubts: r.brief.Doubts})
	}
}

func (s *reviewSource) read(r *reviewed, turn state.Turn) {
	if s.reading {
		return
	}
	s.reading, r.turn = true, turn
	reader := r.reader
	s.m.background(func(ctx context.Context) func() {
		if err := reader.ReadOn(ctx); err != nil && ctx.Err() == nil {
			slog.Warn("cannot review a session", "error", err)
		}
		brief := reader.Brief(turn.EndedAt, s.m.prices())
		return func() { s.reading, r.brief = false, brief }
	})
}
