package monitor

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
)

// reread is how often a session's files are looked at with no hint that they changed.
const reread = 30 * time.Second

// reported is what Claude Code itself says of a live session.
type reported = session.Reported

// sessionSource follows the live sessions, each beside the others.
type sessionSource struct {
	m        *Monitor
	roll     roll
	followed map[string]*followed
	// listed is set once the sessions that were live at the start have been looked for.
	listed bool
}

// followed is a session that is, or may be, live.
type followed struct {
	id     string
	reader *session.Reader // In the hands of a job while busy.
	view   *session.View
	err    error
	watch  *watch
	busy   bool
	readAt time.Time

	// entry is zero for a session of a version that keeps no registry.
	entry     transcript.Entry
	elsewhere string
	reported  reported
}

func newSessionSource(m *Monitor) *sessionSource {
	return &sessionSource{m: m, roll: roll{watch: m.newWatch()}, followed: map[string]*followed{}}
}

// hurry has the next step look at everything, for a caller who cannot wait for a hint.
func (s *sessionSource) hurry() {
	if s.m.resident() {
		s.roll.takenAt = time.Time{}
		for _, f := range s.followed {
			f.readAt = time.Time{}
		}
	}
}

// settled reports whether all that was noticed has been read.
func (s *sessionSource) settled() bool {
	for _, f := range s.followed {
		if f.busy {
			return false
		}
	}
	return s.listed && !s.roll.busy
}

func (s *sessionSource) step(now time.Time, snap *state.Snapshot) (next time.Time) {
	s.callRoll(now)
	settings, prices := s.m.config(), s.m.prices()
	snap.Sessions = slices.Grow(snap.Sessions, len(s.followed))
	for _, f := range s.followed {
		if !f.busy && (f.watch.changed(now) || due(now, f.readAt, reread)) {
			s.read(f, now)
		}
		if f.watch.blind {
			next = sooner(next, now.Add(blindPoll))
		}
		if f.view == nil {
			continue
		}
		if f.entry.PID == 0 || f.elsewhere != "" {
			until := f.view.LiveUntil(f.entry)
			if !now.Before(until) {
				continue
			}
			next = sooner(next, until)
		}
		live, changes := f.view.Present(session.Circumstances{
			Live: true, Entry: f.entry, Elsewhere: f.elsewhere, Reported: f.reported, Settings: settings, Prices: prices,
		}, now)
		snap.Sessions, next = append(snap.Sessions, live), sooner(next, changes)
		if f.err != nil {
			snap.Problems = append(snap.Problems, unreadable(f.err.Error()))
		}
	}
	slices.SortFunc(snap.Sessions, func(a, b state.Session) int { return cmp.Or(a.StartedAt.Compare(b.StartedAt), cmp.Compare(a.ID, b.ID)) })
	slices.SortStableFunc(snap.Problems, func(a, b state.Problem) int { return cmp.Compare(a.Text, b.Text) })
	return next
}

func unreadable(reason string) state.Problem {
	return state.Problem{Source: "transcripts", Text: redact.Line(reason, 400), Remedy: "Its usage is left out until it can be read."}
}

func (s *sessionSource) read(f *followed, now time.Time) {
	f.busy, f.readAt = true, now
	s.m.background(func(ctx context.Context) func() {
		view, err := f.reader.Read(ctx)
		return func() {
			f.view, f.err, f.busy = view, err, false
			if s.followed[f.id] == f {
				f.watch.set(view.Paths...)
			}
		}
	})
}

// follow returns the session with that transcript, and starts on it if it is new.
func (s *sessionSource) follow(main transcript.File) *followed {
	f := s.followed[main.Session]
	if f == nil {
		f = &followed{id: main.Session, reader: session.NewReader(main), watch: s.m.newWatch()}
		s.followed[f.id] = f
	}
	return f
}

// drop lets go of the sessions that have ended, once the ledger is set to read their last lines.
func (s *sessionSource) drop(ended func(*followed) bool) {
	maps.DeleteFunc(s.followed, func(_ string, f *followed) bool {
		if !ended(f) {
			return false
		}
		f.watch.set()
		s.m.history.sweepSoon()
		return true
	})
}

// report refines a live session. Only the owner may call it.
func (s *sessionSource) report(id string, r reported) {
	f := s.followed[id]
	if f == nil {
		return
	}
	cost := func(r reported) float64 { return *cmp.Or(r.OwnCostUSD, new(float64)) }
	if cost(r) == cost(f.reported) {
		r.OwnCostUSD = cmp.Or(f.reported.OwnCostUSD, r.OwnCostUSD)
	}
	if r.At.Equal(f.reported.At) {
		r.At = f.reported.At
	}
	if r != f.reported {
		f.reported, s.m.again = r, true
	}
}

// work tells how many Bash calls and edits a live session and its agents have finished, and in
// which folders they ran commands or changed files. Only the owner may call it.
func (s *sessionSource) work(id string) (calls int, dirs []string) {
	if f := s.followed[id]; f != nil && f.view != nil {
		return f.view.Changes, f.view.Dirs
	}
	return 0, nil
}

// ready reports whether the Snapshot holds every session that is known to be live.
func (s *sessionSource) ready() bool {
	for _, f := range s.followed {
		if f.view == nil {
			return false
		}
	}
	return s.listed
}
