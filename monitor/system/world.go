package system

import (
	"context"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// forceWithin is how long after a TERM its survivors are offered KILL. Later, a kill starts again with TERM.
const forceWithin = time.Minute

// scan reads the registries itself, so that `ports` need not wait for any transcript.
func (s *Source) scan(ctx context.Context) (*Scan, error) {
	accounts := s.needs.Settings.Current().InUse
	world := World{Clients: s.needs.Clients, Accounts: accounts, Starters: &s.starters, Home: s.needs.Home, Demo: s.needs.Demo}
	s.mu.Lock()
	world.Kept = slices.Clone(s.kept)
	world.Ended = slices.Clone(s.ended)
	if !engine.Elapsed(s.host.Now(), s.termAt, forceWithin) {
		world.Survivors = s.survivors
	}
	s.mu.Unlock()

	listed := map[string]bool{}
	for _, ended := range world.Ended {
		listed[ended.ID] = true
	}
	var live []client.Entry
	for c, dirs := range client.ByClient(accounts) {
		for _, entry := range c.NewRegistry().Entries(dirs) {
			listed[entry.Main.Session] = true
			switch {
			case Elsewhere(entry) != "":
				entry.PID = 0
				live = append(live, entry)
			case Alive(entry):
				live = append(live, entry)
			}
		}
	}
	world.Live = liveSessions(live, s.host.Latest().Here())
	watched := map[string]bool{}
	world.Watched = func(id string) bool {
		if _, known := watched[id]; known {
			return watched[id]
		}
		watched[id] = listed[id]
		if main, found := findTranscript(accounts, id); found {
			watched[id] = !main.Client.MayRun(main)
		}
		return watched[id]
	}
	names := map[string]string{}
	world.NameOf = func(id string) string {
		if _, known := names[id]; !known {
			names[id] = s.names.of(ctx, accounts, id)
		}
		return names[id]
	}
	return world.Scan(ctx)
}

// liveSessions joins the live entries with the Snapshot, which may be nil or a moment old. That has
// the titles, and the sessions of versions that keep no registry.
func liveSessions(entries []client.Entry, snap *state.Snapshot) (live []Session) {
	if snap == nil {
		snap = &state.Snapshot{}
	}
	slices.SortStableFunc(entries, func(a, b client.Entry) int { return a.StartedAt.Compare(b.StartedAt) })
	for _, entry := range entries {
		shown := snap.Session(entry.Main.Session)
		if shown == nil {
			shown = &state.Session{Project: words.Project(entry.Cwd), Title: redact.Line(entry.Name, 80)}
		}
		live = append(live, Session{ID: entry.Main.Session, Name: words.SessionName(shown), Cwd: entry.Cwd, Transcript: entry.Main.Path, PID: entry.OwnPID()})
	}
	for i := range snap.Sessions {
		shown := &snap.Sessions[i]
		pid := pidOf(shown)
		listed := slices.ContainsFunc(live, func(one Session) bool { return one.ID == shown.ID || (pid != 0 && one.PID == pid) })
		if !listed && (pid == 0 || StartToken(pid) != "") {
			live = append(live, Session{ID: shown.ID, Name: words.SessionName(shown), Cwd: shown.Cwd, Transcript: shown.Transcript, PID: pid})
		}
	}
	return live
}

// findTranscript looks for a session's main transcript in each account.
func findTranscript(accounts []client.Account, id string) (client.File, bool) {
	for _, account := range accounts {
		if main, found := account.Client.Find(account.Dir, id); found {
			return main, true
		}
	}
	return client.File{}, false
}
