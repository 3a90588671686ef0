// Package band writes what Pitwall has to say inside a session of Claude Code: the band above the
// prompt, and the facts for Claude.
package band

import (
	"context"
	"errors"
	"log/slog"
	"reflect"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/bridge"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// Lines that no tray renews vanish after their life, so that no countdown is left frozen.
	// Facts alone hold no countdown, and can be renewed rarely.
	bandLife, factsLife = 90 * time.Second, 10 * time.Minute
	renewAhead          = 20 * time.Second
)

// Needs is what the Source is given.
type Needs struct {
	Settings *settings.Source
	Folder   bridge.Folder
	// Repo and Listeners look up for one folder what only a tray keeps in the Snapshot.
	Repo      func(ctx context.Context, dir string) (state.RepoReport, error)
	Listeners func(ctx context.Context, dir string) ([]state.DevListener, error)
}

// Source keeps the lines of each connected session up to date, while the band or the facts guard is on.
type Source struct {
	host    *engine.Host
	needs   Needs
	writing *engine.Job
	// written is by session id.
	written map[string]state.SessionLines
}

// NewSource has written nothing yet.
func NewSource(host *engine.Host, needs Needs) *Source {
	s := &Source{host: host, needs: needs, writing: host.NewJob(engine.Schedule{})}
	engine.Handle(host, state.Lines, s.linesNow)
	host.OnClose(func() {
		for id := range s.written {
			needs.Folder.Hide(id)
		}
	})
	return s
}

// Step writes the lines that have changed or are about to vanish.
func (s *Source) Step(now time.Time, snap *state.Snapshot) {
	guards := s.needs.Settings.Config().Guards
	hasWork := guards.Band || guards.Facts || len(s.written) > 0
	if !hasWork || !s.host.Watching() {
		return
	}
	wanted := map[string]state.SessionLines{}
	for i := range snap.Sessions {
		session := &snap.Sessions[i]
		lines := compose(snap, session, guards, now)
		if session.Link.Level == state.ConnectMod && (lines.Facts != "" || lines.Rows != nil) {
			wanted[session.ID] = dated(lines, s.written[session.ID], now)
		}
	}
	if len(wanted)+len(s.written) > 0 && !reflect.DeepEqual(wanted, s.written) {
		s.writing.Want()
	}
	if s.writing.Due(now) {
		s.writing.Start(now, s.write(s.written, wanted))
		s.written = wanted
	}
}

// dated gives lines their life. They keep that of the last if they say the same, and it has some time left.
func dated(lines, last state.SessionLines, now time.Time) state.SessionLines {
	lines.Until = last.Until
	left := last.Until.Sub(now)
	switch {
	case left >= renewAhead && left <= factsLife && reflect.DeepEqual(lines, last):
	case lines.Rows != nil:
		lines.Until = now.Add(bandLife)
	default:
		lines.Until = now.Add(factsLife)
	}
	return lines
}

func (s *Source) write(before, after map[string]state.SessionLines) engine.Work {
	return func(context.Context) (func(), error) {
		for id := range before {
			if _, kept := after[id]; !kept {
				s.needs.Folder.Hide(id)
			}
		}
		for id, lines := range after {
			if reflect.DeepEqual(lines, before[id]) {
				continue
			}
			if err := s.needs.Folder.Show(id, lines); err != nil {
				slog.Warn("cannot write a session's band", "error", err)
			}
		}
		return nil, nil
	}
}

// linesNow composes one session's lines for a mod whose tray is closed.
func (s *Source) linesNow(ctx context.Context, id string) (state.SessionLines, error) {
	// Through the Op it is a copy, which can be added to.
	snap, err := state.Status.Call(ctx, s.host.Backend(), state.None{})
	if err != nil {
		return state.SessionLines{}, err
	}
	session := snap.Session(id)
	if session == nil {
		return state.SessionLines{}, errors.New("no live session has that id")
	}
	report, err := s.needs.Repo(ctx, session.Cwd)
	if err != nil {
		return state.SessionLines{}, err
	}
	session.Git = state.SessionGit{Known: true, Tree: report.Git}
	if report.Git.Root != "" {
		snap.Repos = []state.Repo{report.Repo}
	}
	guards := s.needs.Settings.Config().Guards
	if guards.Facts {
		session.Git.Dev.Listeners, err = s.needs.Listeners(ctx, session.Cwd)
		if err != nil {
			return state.SessionLines{}, err
		}
	}
	now := s.host.Now()
	lines := compose(snap, session, guards, now)
	lines.Until = now.Add(bandLife)
	return lines, nil
}
