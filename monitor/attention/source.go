// Package attention decides which sessions still need the user, and takes the user to them.
package attention

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	note = "seen"
	// recallEvery is how often a monitor that is no tray reads what commands have noted.
	recallEvery = engine.Recheck - time.Second
	// keptFor is how long the marks of a session that has ended are kept, in case it only dropped out of sight.
	keptFor = 24 * time.Hour
)

// Needs is what the Source is given.
type Needs struct {
	Sessions *session.Source
	Paths    config.Paths
	// Resident is set for the tray, through which all commands go. Any other monitor shares the note with them.
	Resident bool
	// Raise brings a session's terminal forward, or says where to look. The owner may not call it.
	Raise func(context.Context, *state.Session) (whereabouts string, err error)
}

// Source has the last word on each session's Attention.
//
// A session's own files say that it asks, has failed, is limited or has finished. This adds the
// review's doubts, and takes away what the user has dealt with. That is kept in a note, so that it
// holds across a restart and for commands that run with no tray.
type Source struct {
	host  *engine.Host
	needs Needs
	// marks is by session id. It is replaced at each change, so that one which is being saved stays as it is.
	marks     map[string]marks
	recalling *engine.Job
}

// marks are what the user has done about a session. Dismissed and Visited each hold the AttentionAt
// of the occurrence that they apply to, so a later one shows again, whatever the clocks say.
type marks struct {
	Dismissed, Visited time.Time
	// At is when the user last did either.
	At time.Time
}

// NewSource recalls what the user has already seen.
func NewSource(host *engine.Host, needs Needs) *Source {
	s := &Source{host: host, needs: needs, recalling: host.NewJob(engine.Schedule{Every: recallEvery})}
	needs.Paths.Recall(note, &s.marks)
	s.handleOps()
	return s
}

// Step settles the Attention of each session.
func (s *Source) Step(now time.Time, snap *state.Snapshot) {
	if !s.needs.Resident && s.recalling.Due(now) {
		s.recalling.Start(now, s.recall)
	}
	for i := range snap.Sessions {
		live := &snap.Sessions[i]
		addDoubt(live)
		mark := s.marks[live.ID]
		isRead := live.Attention == state.Finished && mark.Visited.Equal(live.AttentionAt)
		isDismissed := live.Dismissible() && mark.Dismissed.Equal(live.AttentionAt)
		if isRead || isDismissed {
			live.Need = state.Need{Says: live.Says}
		}
	}
}

func (s *Source) recall(context.Context) (func(), error) {
	var noted map[string]marks
	s.needs.Paths.Recall(note, &noted)
	return func() { s.marks = noted }, nil
}

// addDoubt turns a finished session into a doubtful one, if that is the verdict on its last turn.
func addDoubt(live *state.Session) {
	last := live.Review.Last
	if live.Attention != state.Finished || last == nil || last.Number != live.Turn.Number {
		return
	}
	at := slices.IndexFunc(last.Flags, func(flag state.Flag) bool { return flag.Kind.Doubtful() })
	if last.Verdict == state.VerdictDoubtful && at >= 0 {
		live.Attention = state.Doubtful
		live.Says = last.Flags[at].Text
	}
}

// mark changes a session's marks, and saves them. The owner may not call it.
func (s *Source) mark(id string, change func(*marks)) error {
	var saved map[string]marks
	now := s.host.Now()
	err := s.host.Do(func() {
		saved = map[string]marks{}
		maps.Copy(saved, s.marks)
		maps.DeleteFunc(saved, func(id string, m marks) bool {
			return s.needs.Sessions.Reader(id) == nil && now.Sub(m.At) > keptFor
		})
		mark := saved[id]
		mark.At = now
		change(&mark)
		saved[id] = mark
		s.marks = saved
	})
	if err == nil {
		s.needs.Paths.Remember(note, saved)
	}
	return err
}
