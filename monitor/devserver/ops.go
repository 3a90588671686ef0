package devserver

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// look gives a copy of what is known of a project's folder, and whether anything is.
func (s *Source) look(dir string) (known folder, found bool, err error) {
	err = s.host.Do(func() {
		if f := s.folders[dir]; f != nil {
			known = *f
			found = true
		}
	})
	return known, found, err
}

func (s *Source) output(_ context.Context, dir string) (string, error) {
	known, _, err := s.look(dir)
	if known.server == nil {
		return "", err
	}
	return known.server.Output(), nil
}

// strays lists the servers that still run where no session works any more.
func (s *Source) strays(context.Context, state.None) (strays []state.DevServer, err error) {
	err = s.host.Do(func() {
		for _, dir := range slices.Sorted(maps.Keys(s.folders)) {
			if f := s.folders[dir]; f.running && !f.hasSession {
				strays = append(strays, f.describe(state.DevServer{Dir: dir, Command: f.command}))
			}
		}
	})
	return strays, err
}

func (s *Source) start(ctx context.Context, order state.DevOrder) (none state.None, err error) {
	s.starting.Lock()
	defer s.starting.Unlock()
	project := FindProject(order.Dir, s.needs.Home, s.needs.Settings.Config().CI)
	known, inUse, err := s.look(order.Dir)
	switch {
	case err != nil:
		return none, err
	case !inUse:
		return none, errors.New("no live session works in that project")
	case known.running:
		return none, errors.New("the dev server is already running")
	case project.Approval == "" || project.Approval != order.Approval:
		return none, errors.New("the dev command has changed since it was shown: read it, and start it again")
	}
	server, err := project.Start()
	if err != nil {
		return none, err
	}
	var approved map[string]string
	err = s.host.Do(func() {
		s.adopt(project, server)
		approved = maps.Clone(s.approved)
	})
	if err != nil {
		return none, errors.Join(err, server.Stop(context.WithoutCancel(ctx)))
	}
	s.needs.Paths.Remember(approvalsNote, approved)
	return none, nil
}

// adopt takes in a server that has just been started. It reports the server's end, and ends it with
// the monitor so that it is never left behind.
func (s *Source) adopt(project Project, server *Server) {
	s.approved[project.Dir] = project.Approval
	f := s.folder(project.Dir)
	f.server = server
	f.command = project.Command
	f.running = true
	f.exit = ""
	f.startedAt = s.host.Now()
	s.host.Go(func(ctx context.Context) {
		select {
		case <-ctx.Done():
			if err := server.Stop(context.WithoutCancel(ctx)); err != nil {
				slog.Warn("cannot stop a dev server", "error", err)
			}
		case <-server.Ended():
			s.host.Post(func() {
				if f.server == server && f.running {
					f.noteEnd(server.Exit())
				}
			})
		}
	})
}

func (f *folder) noteEnd(exit string) {
	f.running = false
	f.exit = exit
	f.scannedAt = time.Time{}
}

func (s *Source) stop(ctx context.Context, dir string) (none state.None, err error) {
	s.starting.Lock()
	defer s.starting.Unlock()
	known, _, err := s.look(dir)
	switch {
	case err != nil:
		return none, err
	case !known.running:
		return none, errors.New("no dev server that Pitwall started runs there")
	}
	if err := known.server.Stop(context.WithoutCancel(ctx)); err != nil {
		return none, err
	}
	return none, s.host.Do(func() {
		f := s.folder(dir)
		f.noteEnd("")
		f.listeners = nil
	})
}
