package monitor

import (
	"context"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/system"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
)

const (
	// rollEvery is how often the registry is read with no hint, and projects are looked at for
	// sessions that keep no registry.
	rollEvery = 30 * time.Second
	// searchEvery is how often every project is listed for such sessions: an append to an old
	// transcript does not show on its folder.
	searchEvery = 5 * time.Minute
)

// roll is the roll-call of sessions.
type roll struct {
	finder session.Finder // In the hands of a job while busy.
	watch  *watch
	busy   bool
	// accounts are those that the last call covered.
	accounts                       []string
	takenAt, searchedAt, checkedAt time.Time
}

func (s *sessionSource) callRoll(now time.Time) {
	r, accounts := &s.roll, s.m.inUse()
	if due(now, r.checkedAt, recheck/2) {
		r.checkedAt = now
		s.drop(func(f *followed) bool { return f.entry.PID > 0 && f.elsewhere == "" && !alive(f.entry) })
	}
	timed := due(now, r.takenAt, rollEvery) || !slices.Equal(accounts, r.accounts)
	if r.busy || !r.watch.changed(now) && !timed {
		return
	}
	thorough := due(now, r.searchedAt, searchEvery)
	if r.busy, r.accounts = true, accounts; timed {
		if r.takenAt = now; thorough {
			r.searchedAt = now
		}
	}
	s.m.background(func(ctx context.Context) func() {
		registered := slices.DeleteFunc(r.finder.Registry(accounts), func(e session.Registered) bool {
			if system.Elsewhere(e.Account, e.Domain) == "" {
				return !alive(e.Entry)
			}
			main := e.Main()
			return now.Sub(e.StateSince) > session.Horizon && (main.Stat() != nil || now.Sub(main.Modified) > session.Horizon)
		})
		var unregistered []transcript.File
		if timed {
			unregistered = r.finder.Unregistered(ctx, accounts, now.Add(-session.Horizon), thorough)
		}
		return func() {
			r.busy, s.listed = false, true
			s.answer(registered, unregistered, now)
			var dirs []string
			for _, account := range accounts {
				dirs = append(dirs, transcript.RegistryDir(account))
			}
			r.watch.set(dirs...)
		}
	})
}

func alive(entry transcript.Entry) bool { return system.Alive(entry.PID, entry.Start, entry.StartedAt) }

func (s *sessionSource) answer(registered []session.Registered, unregistered []transcript.File, now time.Time) {
	present := map[string]bool{}
	for _, e := range registered {
		if !present[e.Session] { // Of two processes on one session, the newer speaks for it.
			present[e.Session] = true
			f := s.follow(e.Main())
			if f.entry != e.Entry {
				f.readAt = time.Time{}
			}
			f.entry, f.elsewhere = e.Entry, system.Elsewhere(e.Account, e.Domain)
		}
	}
	s.drop(func(f *followed) bool {
		if f.entry.PID > 0 {
			return !present[f.id]
		}
		return f.view != nil && (now.Sub(f.view.ActiveAt) > session.Horizon || !slices.Contains(s.roll.accounts, f.view.Account()))
	})
	for _, main := range unregistered {
		s.follow(main)
	}
}
