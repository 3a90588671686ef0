package session

import (
	"context"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/engine"
)

const (
	// listEvery is how often the registry is read with no hint, and projects are looked at for
	// sessions that keep no registry.
	listEvery = 30 * time.Second
	// searchEvery is how often every project is listed for such sessions: an append to an old
	// transcript does not show on its folder.
	searchEvery = 5 * time.Minute
	// exitsEvery is how often the sessions' processes are checked. A killed one leaves its entry behind.
	exitsEvery = engine.Recheck / 2
)

// discovery finds out which sessions are live.
type discovery struct {
	registered, unregistered, exits *engine.Job
	// Each of these is in the hands of its job while that runs.
	entries, transcripts registries
	// accounts are those that the last runs covered.
	accounts   []client.Account
	searchedAt time.Time
}

// registries has one for each client.
type registries map[client.Client]client.Registry

func (r registries) of(c client.Client) client.Registry {
	if r[c] == nil {
		r[c] = c.NewRegistry()
	}
	return r[c]
}

func newDiscovery(host *engine.Host) discovery {
	listing := engine.Schedule{Every: listEvery, AtStart: true, Refreshed: true, Awaited: true, Essential: true}
	return discovery{
		registered: host.NewJob(listing), unregistered: host.NewJob(listing), exits: host.NewJob(engine.Schedule{Every: exitsEvery}),
		entries: registries{}, transcripts: registries{},
	}
}

func (s *Source) discover(now time.Time, accounts []client.Account) {
	d := &s.discovery
	if !slices.Equal(accounts, d.accounts) {
		d.accounts = accounts
		d.registered.WantNow()
		d.unregistered.WantNow()
	}
	if d.registered.Due(now) {
		d.registered.Start(now, s.listRegistered(accounts, now))
	}
	if d.unregistered.Due(now) {
		d.unregistered.Start(now, s.listUnregistered(accounts, now))
	}
	if len(s.followed) > 0 && d.exits.Due(now) {
		d.exits.Start(now, s.checkExits())
	}
}

func (s *Source) listRegistered(accounts []client.Account, now time.Time) engine.Work {
	return func(context.Context) (func(), error) {
		var live []client.Entry
		var dirs []string
		for c, folders := range client.ByClient(accounts) {
			registry := s.discovery.entries.of(c)
			live = append(live, registry.Entries(folders)...)
			dirs = append(dirs, registry.Dirs(folders)...)
		}
		live = slices.DeleteFunc(live, func(entry client.Entry) bool { return !s.mayBeLive(entry, now) })
		return func() {
			s.takeEntries(live)
			s.discovery.registered.Watch(dirs...)
		}, nil
	}
}

// mayBeLive goes by an entry's process, or where that cannot be seen by how long it has been silent.
func (s *Source) mayBeLive(entry client.Entry, now time.Time) bool {
	if s.needs.Elsewhere(entry) == "" {
		return s.needs.Alive(entry)
	}
	if now.Sub(entry.StateSince) <= horizon {
		return true
	}
	return entry.Main.Stat() == nil && now.Sub(entry.Main.Modified) <= horizon
}

// takeEntries is given the live entries, newest first.
func (s *Source) takeEntries(entries []client.Entry) {
	present := map[string]bool{}
	for _, entry := range entries {
		if present[entry.Main.Session] { // Of two processes on one session, the newer speaks for it.
			continue
		}
		present[entry.Main.Session] = true
		f := s.follow(entry.Main)
		if f.entry != entry {
			f.job.WantNow()
		}
		f.entry = entry
		f.elsewhere = s.needs.Elsewhere(entry)
	}
	s.drop(func(id string, f *followed) bool { return f.entry.Exists() && !present[id] })
}

func (s *Source) listUnregistered(accounts []client.Account, now time.Time) engine.Work {
	thorough := engine.Elapsed(now, s.discovery.searchedAt, searchEvery)
	if thorough {
		s.discovery.searchedAt = now
	}
	return func(ctx context.Context) (func(), error) {
		var found []client.File
		for c, folders := range client.ByClient(accounts) {
			found = append(found, s.discovery.transcripts.of(c).Unregistered(ctx, folders, now.Add(-horizon), thorough)...)
		}
		return func() {
			s.drop(func(_ string, f *followed) bool {
				if f.entry.Exists() || f.view == nil {
					return false
				}
				return now.Sub(f.view.activeAt) > horizon || !slices.Contains(client.Dirs(accounts), f.view.Main.Account)
			})
			for _, main := range found {
				s.follow(main)
			}
		}, nil
	}
}

// checkExits has the registry read at once when a session's process has gone.
func (s *Source) checkExits() engine.Work {
	var entries []client.Entry
	for _, f := range s.followed {
		if f.hasProcess() {
			entries = append(entries, f.entry)
		}
	}
	return func(context.Context) (func(), error) {
		for _, entry := range entries {
			if !s.needs.Alive(entry) {
				return s.discovery.registered.WantNow, nil
			}
		}
		return nil, nil
	}
}
