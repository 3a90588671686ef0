package monitor

import (
	"context"
	"errors"
	"log/slog"
	"reflect"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/bridge"
	"github.com/pitwall-tray/pitwall/monitor/repo"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// Lines that no tray renews vanish after their life, so that no countdown is left frozen.
	// Facts alone hold no countdown, and can be renewed rarely.
	bandLife, factsLife = 90 * time.Second, 10 * time.Minute
	renewAhead          = 20 * time.Second
)

// bandSource keeps the band and the facts of each connected session up to date, while either guard is on.
type bandSource struct {
	m      *Monitor
	folder bridge.Folder
	// shown is by session id.
	shown   map[string]state.SessionLines
	writing bool
}

func newBandSource(m *Monitor, b *bridgeSource) *bandSource {
	s := &bandSource{m: m, folder: b.folder, shown: map[string]state.SessionLines{}}
	handle(m, state.Lines, s.linesNow)
	if m.resident() {
		m.workers.Go(func() {
			<-m.life.Done()
			s.folder.HideAll()
		})
	}
	return s
}

func (s *bandSource) step(now time.Time, snap *state.Snapshot) (next time.Time) {
	guards := s.m.config().Guards
	if !s.m.resident() || s.writing || !guards.Band && !guards.Facts && len(s.shown) == 0 {
		return next
	}
	shown, changed := map[string]state.SessionLines{}, map[string]state.SessionLines{}
	for i := range snap.Sessions {
		session := &snap.Sessions[i]
		lines := bridge.Compose(snap, session, guards, now)
		if session.Link.Level != state.ConnectMod || lines.Facts == "" && lines.Rows == nil {
			continue
		}
		last := s.shown[session.ID]
		if lines.Until = last.Until; last.Until.Sub(now) < renewAhead || last.Until.Sub(now) > factsLife || !reflect.DeepEqual(lines, last) {
			if lines.Until = now.Add(factsLife); lines.Rows != nil {
				lines.Until = now.Add(bandLife)
			}
			changed[session.ID] = lines
		}
		shown[session.ID] = lines
	}
	var gone []string
	for id := range s.shown {
		if _, kept := shown[id]; !kept {
			gone = append(gone, id)
		}
	}
	if s.shown = shown; len(changed)+len(gone) > 0 {
		s.write(changed, gone)
	}
	return next
}

func (s *bandSource) write(changed map[string]state.SessionLines, gone []string) {
	s.writing = true
	s.m.background(func(context.Context) func() {
		for _, id := range gone {
			s.folder.Hide(id)
		}
		for id, lines := range changed {
			if err := s.folder.Show(id, lines); err != nil {
				slog.Warn("cannot write a session's band", "error", err)
			}
		}
		return func() { s.writing = false }
	})
}

// linesNow looks up for one session what only a tray keeps up with. It asks GitHub no more often than a tray would.
func (s *bandSource) linesNow(ctx context.Context, id string) (state.SessionLines, error) {
	snap, err := state.Status.Call(ctx, s.m, state.None{})
	if err != nil {
		return state.SessionLines{}, err
	}
	session := snap.Session(id)
	if session == nil {
		return state.SessionLines{}, errors.New("no live session has that id")
	}
	i := slices.IndexFunc(s.m.sources, func(one source) bool { _, is := one.(*repoSource); return is })
	report, err := s.m.sources[i].(*repoSource).report(ctx, session.Cwd, repo.Resting) //nolint:errcheck // It was just found to be one.
	if err != nil {
		return state.SessionLines{}, err
	}
	settings := s.m.config()
	session.Git = state.SessionGit{Known: true, Tree: report.Git}
	if report.Git.Root != "" {
		snap.Repos = []state.Repo{report.Repo}
	}
	if settings.Guards.Facts {
		if dir := repo.FindProject(session.Cwd, s.m.Home, settings.CI).Dir; dir != "" {
			if session.Git.Dev.Listeners, err = repo.Listeners(ctx, dir); err != nil {
				return state.SessionLines{}, err
			}
		}
	}
	now := s.m.Now()
	lines := bridge.Compose(snap, session, settings.Guards, now)
	lines.Until = now.Add(bandLife)
	return lines, nil
}
