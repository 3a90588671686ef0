package monitor

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/system"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	keptNote     = "kept"
	biggestShown = 8
)

func (s *systemSource) handleOps() {
	handle(s.m, state.Survey, s.survey)
	handle(s.m, state.Keep, s.keep)
	handle(s.m, state.ShowNamed, s.show)
	handle(s.m, state.Show, func(ctx context.Context, id string) (string, error) { return s.show(ctx, state.SessionRef{Name: id}) })
	handle(s.m, state.Ports, s.ports)
	handle(s.m, state.AskKill, s.askKill)
	handle(s.m, state.Kill, s.kill)
}

// ports looks for all the leaks only if its rows contradict the tray, since that takes half as long again.
func (s *systemSource) ports(ctx context.Context, _ state.None) ([]state.Listener, error) {
	number := s.scans.Add(1)
	scan, err := s.scan(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := scan.Listeners()
	if err != nil || !s.m.resident() {
		return rows, err
	}
	if snap := s.m.latest.Load().snap; snap != nil && system.Agree(rows, snap.System.Leaks) {
		return rows, nil
	}
	return rows, s.share(ctx, scan, number)
}

func (s *systemSource) askKill(ctx context.Context, target state.KillTarget) (state.KillQuestion, error) {
	scan, err := s.scan(ctx)
	if err != nil {
		return state.KillQuestion{}, err
	}
	return scan.Ask(target)
}

func (s *systemSource) rescan() {
	s.m.post(func() { s.scanAt, s.surveyedAt = s.m.Now(), time.Time{} })
}

// scan reads the registries itself, so that `ports` need not wait for any transcript.
func (s *systemSource) scan(ctx context.Context) (*system.Scan, error) {
	accounts := s.m.accounts()
	world := system.World{Accounts: accounts, Starters: &s.starters, Home: s.m.Home, Demo: s.m.Demo}
	s.mu.Lock()
	world.Kept = slices.Clone(*s.kept())
	ended := slices.Clone(s.ended)
	if !due(s.m.Now(), s.termAt, time.Minute) { // After that, a Kill starts again with TERM.
		world.Survivors = s.survivors
	}
	s.mu.Unlock()

	var entries []transcript.Entry
	for _, account := range accounts {
		paths, _ := transcript.RegistryFiles(account) // The sessions' source reports what cannot be read.
		for _, path := range paths {
			switch entry, err := transcript.ReadEntry(path); {
			case err != nil:
			case system.Elsewhere(account, entry.Domain) != "":
				entry.PID = 0
				entries = append(entries, entry)
			case system.Alive(entry.PID, entry.Start, entry.StartedAt):
				entries = append(entries, entry)
			default:
				ended = append(ended, entry.Session)
			}
		}
	}
	world.Live = liveSessions(entries, s.m.latest.Load().snap)
	answers := map[string]bool{}
	world.Watched = func(id string) bool {
		if _, asked := answers[id]; !asked {
			answers[id] = slices.Contains(ended, id) || hasTranscript(accounts, id)
		}
		return answers[id]
	}
	return world.Scan(ctx)
}

// liveSessions joins the live entries with the Snapshot, which may be nil or a moment old. That has
// the titles, and the sessions of versions that keep no registry.
func liveSessions(entries []transcript.Entry, snap *state.Snapshot) (live []system.Session) {
	if snap == nil {
		snap = &state.Snapshot{}
	}
	slices.SortStableFunc(entries, func(a, b transcript.Entry) int { return a.StartedAt.Compare(b.StartedAt) })
	for _, entry := range entries {
		session := snap.Session(entry.Session)
		if session == nil {
			session = &state.Session{Project: words.Project(entry.Cwd), Title: redact.Line(entry.Name, 80)}
		}
		live = append(live, system.Session{ID: entry.Session, Name: words.SessionName(session), Cwd: entry.Cwd, PID: entry.PID})
	}
	for i := range snap.Sessions {
		session := &snap.Sessions[i]
		pid := pidOf(session)
		listed := slices.ContainsFunc(live, func(one system.Session) bool { return one.ID == session.ID || (pid != 0 && one.PID == pid) })
		if !listed && (pid == 0 || system.StartToken(pid) != "") {
			live = append(live, system.Session{ID: session.ID, Name: words.SessionName(session), Cwd: session.Cwd, PID: pid})
		}
	}
	return live
}

func hasTranscript(accounts []string, id string) bool {
	return filepath.Base(id) == id && slices.ContainsFunc(accounts, func(account string) bool {
		projects, _ := transcript.Projects(account) // What cannot be read proves nothing.
		return slices.ContainsFunc(projects, func(project string) bool {
			_, err := os.Stat(filepath.Join(project, id+".jsonl"))
			return err == nil
		})
	})
}

func (s *systemSource) survey(ctx context.Context, _ state.None) (machine state.Machine, err error) {
	scan, err := s.sharedScan(ctx)
	if err != nil {
		return machine, err
	}
	if machine.Memory, err = system.Memory(ctx); err != nil {
		return machine, err
	}
	machine.Celsius = system.Celsius(ctx)
	machine.Sessions = scan.Sessions()
	machine.Leaks, machine.InUse = scan.Leftovers()
	machine.Biggest = scan.Biggest(biggestShown)
	machine.Listeners, err = scan.Listeners()
	return machine, err
}

func (s *systemSource) kill(ctx context.Context, order state.KillOrder) (state.KillResult, error) {
	scan, err := s.scan(ctx)
	if err != nil {
		return state.KillResult{}, err
	}
	result, err := scan.Kill(order)
	if result.Question == nil {
		s.mu.Lock()
		s.survivors, s.termAt = result.Survivors, s.m.Now()
		s.mu.Unlock()
	}
	s.rescan()
	return result, err
}

func (s *systemSource) keep(_ context.Context, ids []state.ProcessID) (state.None, error) {
	s.mu.Lock()
	kept := s.kept()
	*kept = slices.DeleteFunc(append(*kept, ids...), func(id state.ProcessID) bool { return !system.Runs(id) })
	s.m.remember(keptNote, *kept)
	s.mu.Unlock()
	s.rescan()
	return state.None{}, nil
}

func (s *systemSource) show(ctx context.Context, ref state.SessionRef) (string, error) {
	session, err := s.m.find(ctx, ref)
	switch {
	case err != nil:
		return "", err
	case session.State == state.Ended:
		return "", errors.New(words.ShowEnded(session))
	case s.m.Demo:
		return words.ShowInDemo, nil
	case pidOf(session) == 0:
		return words.Whereabouts(session, "", ""), nil
	default:
		return system.Show(ctx, session)
	}
}
