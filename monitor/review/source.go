package review

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// doubtsKept is how long the doubts of an ended session stay on screen.
const doubtsKept = 10 * time.Minute

// Needs is what the Source is given.
type Needs struct {
	Settings *settings.Source
	Sessions *session.Source
	Home     string
}

// Source gives each live session the verdict on its last turn. Its Reader must have a Review among
// its observers. Nothing is judged in the middle of a turn, so it looks only when one begins or ends.
type Source struct {
	host     *engine.Host
	needs    Needs
	followed map[string]*followed
	asked    askedReader
}

// followed is a session that is live, or has just ended.
type followed struct {
	job *engine.Job
	// reader is nil once the session has ended and been judged for the last time.
	reader *session.Reader
	// turn is the session's as of the last judging that was asked for.
	turn  state.Turn
	brief state.SessionReview
	// dismissed is the turn whose change of topic the user has denied.
	dismissed int
	// project and title name the session once it has left the Snapshot, at endedAt.
	project, title string
	endedAt        time.Time
}

// NewSource follows no session yet.
func NewSource(host *engine.Host, needs Needs) *Source {
	s := &Source{host: host, needs: needs, followed: map[string]*followed{}}
	engine.Handle(host, state.ReviewTurns, s.turns)
	engine.Handle(host, state.TurnCalls, s.calls)
	engine.Handle(host, state.DismissDrift, s.dismissDrift)
	return s
}

// Step gives the verdicts of live sessions, and the doubts of those that have just ended.
func (s *Source) Step(now time.Time, snap *state.Snapshot) {
	for i := range snap.Sessions {
		s.stepLive(&snap.Sessions[i])
	}
	for id, f := range s.followed {
		if snap.Session(id) == nil {
			s.stepEnded(id, f, now, snap)
		}
		if f.reader != nil && f.job.Due(now) {
			f.job.Start(now, s.judge(f))
		}
	}
	slices.SortFunc(snap.EndedDoubts, func(a, b state.EndedDoubts) int { return strings.Compare(a.Session, b.Session) })
}

func (s *Source) stepLive(live *state.Session) {
	reader := s.needs.Sessions.Reader(live.ID)
	f := s.followed[live.ID]
	if f == nil {
		f = &followed{job: s.host.NewJob(engine.Schedule{Awaited: true})}
		s.followed[live.ID] = f
	}
	if f.reader != reader { // A session that comes back keeps its verdict until it has been judged again.
		f.reader = reader
		f.turn = state.Turn{}
	}
	f.project = live.Project
	f.title = live.Title
	f.endedAt = time.Time{}

	turn := live.Turn
	begunOrEnded := turn.Number != f.turn.Number || !turn.EndedAt.IsZero()
	if turn.Number > 0 && turn != f.turn && begunOrEnded {
		f.turn = turn
		f.job.Want()
	}
	live.Review = f.brief
	if drift := f.brief.Drift; drift != nil && (!s.needs.Settings.Config().Review.Drift || drift.Turn == f.dismissed) {
		live.Review.Drift = nil
	}
}

// stepEnded judges the last turn of a session that has ended in it, and keeps what it finds for a while.
func (s *Source) stepEnded(id string, f *followed, now time.Time, snap *state.Snapshot) {
	if f.endedAt.IsZero() {
		f.endedAt = now
		f.turn.EndedAt = Over()
		f.job.Want()
	}
	if f.job.Settled() {
		f.reader = nil
	}
	isOver := len(f.brief.Doubts) == 0 || engine.Elapsed(now, f.endedAt, doubtsKept)
	switch {
	case f.reader == nil && isOver:
		f.job.Stop()
		delete(s.followed, id)
	case len(f.brief.Doubts) > 0:
		snap.EndedDoubts = append(snap.EndedDoubts, state.EndedDoubts{Session: id, Name: words.Join(f.project, f.title), Doubts: f.brief.Doubts})
	}
}

func (s *Source) judge(f *followed) engine.Work {
	reader := f.reader
	endedAt := f.turn.EndedAt
	return func(ctx context.Context) (func(), error) {
		var brief state.SessionReview
		err := session.ReadWith(ctx, reader, func(r *Review, _ *session.Fold) { brief = r.Brief(endedAt, s.needs.Settings.Prices()) })
		if err != nil && ctx.Err() == nil {
			slog.Warn("cannot review all of a session", "error", err)
		}
		return func() { f.brief = brief }, nil
	}
}

func (s *Source) dismissDrift(_ context.Context, id string) (state.None, error) {
	return state.None{}, s.host.Do(func() {
		if f := s.followed[id]; f != nil && f.brief.Drift != nil {
			f.dismissed = f.brief.Drift.Turn
		}
	})
}
