package monitor

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/repo"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/system"
)

const (
	approvalsNote = "dev-approvals"
	// devStartup is how long a server is looked for each second after Start.
	devStartup = 30 * time.Second
	// devSettle is how long after a command a server that it started gets to open its port.
	devSettle = 5 * time.Second
	// With nothing showing them, port scans are kept to one part in scanShare of the time, or one each longestRest.
	scanShare   = 500
	longestRest = 20 * time.Second
)

// devServers knows what listens in each project, and runs the servers that the user starts.
type devServers struct {
	m *Monitor
	// projects is by folder.
	projects map[string]*devProject
	// approved has the Approval that the user last started, for each folder.
	approved map[string]string

	scanning bool
	// A scan that nobody waits for comes no sooner than rest after the last.
	scannedAt time.Time
	rest      time.Duration
	// starting lets one Start or Stop run at a time.
	starting sync.Mutex
}

type devProject struct {
	// used is set within a step by a session's use, and sessionless after a step without one.
	used, sessionless bool
	listeners         []state.DevListener
	// A scan is due until one has run after touchedAt has settled.
	touchedAt, scannedAt time.Time

	server    *repo.Server
	command   string
	startedAt time.Time
	running   bool
	exit      string
}

func newDevServers(m *Monitor) *devServers {
	d := &devServers{m: m, projects: map[string]*devProject{}, approved: map[string]string{}}
	if m.resident() {
		m.recall(approvalsNote, &d.approved)
	}
	handle(m, state.StartDev, d.start)
	handle(m, state.StopDev, d.stop)
	handle(m, state.DevOutput, func(_ context.Context, dir string) (string, error) {
		server, _, err := d.server(dir)
		if server == nil {
			return "", err
		}
		return server.Output(), nil
	})
	handle(m, state.StrayDev, func(context.Context, state.None) (strays []state.DevServer, err error) {
		err = m.do(func() {
			for _, dir := range slices.Sorted(maps.Keys(d.projects)) {
				if p := d.projects[dir]; p.running && p.sessionless {
					strays = append(strays, p.fill(state.DevServer{Dir: dir, Command: p.command}))
				}
			}
		})
		return strays, err
	})
	return d
}

func (d *devServers) project(dir string) *devProject {
	if d.projects[dir] == nil {
		d.projects[dir] = &devProject{}
	}
	return d.projects[dir]
}

// describe gives a project's dev server, and marks the project as in use for this step.
func (d *devServers) describe(found repo.Project) state.DevServer {
	if found.Dir == "" {
		return state.DevServer{}
	}
	p := d.project(found.Dir)
	p.used = true
	found.Approved = found.Approval != "" && d.approved[found.Dir] == found.Approval
	return p.fill(found.DevServer)
}

func (p *devProject) fill(dev state.DevServer) state.DevServer {
	dev.Running, dev.Exit, dev.HasOutput, dev.Listeners = p.running, p.exit, p.server != nil, p.listeners
	return dev
}

// touch says that a server may have started or ended in a project.
func (d *devServers) touch(dir string) {
	if dir != "" {
		d.project(dir).touchedAt = d.m.Now()
	}
}

// step scans the ports of the project that has waited longest, if any is due.
func (d *devServers) step(now time.Time) (next time.Time) {
	chosen := ""
	for dir, p := range d.projects {
		if p.sessionless, p.used = !p.used, false; p.sessionless && !p.running {
			delete(d.projects, dir)
			continue
		}
		switch due, wanted := d.due(p, now); {
		case !wanted || d.scanning:
		case !due.IsZero():
			next = sooner(next, due)
		case chosen == "" || p.scannedAt.Before(d.projects[chosen].scannedAt):
			chosen = dir
		}
	}
	if chosen != "" {
		d.scan(now, chosen)
	}
	return next
}

// due says whether a project wants a scan, and when: zero is now.
func (d *devServers) due(p *devProject, now time.Time) (at time.Time, wanted bool) {
	switch {
	case p.running && len(p.listeners) == 0 && now.Sub(p.startedAt) < devStartup:
		return notBefore(p.scannedAt, time.Second, now), true
	case p.scannedAt.IsZero():
		return at, true
	case d.m.showing(state.TopicCI):
		return notBefore(p.scannedAt, shownRefresh, now), true
	case slices.ContainsFunc(p.listeners, listenerGone):
		p.touchedAt = now // It may be restarting.
		return notBefore(p.scannedAt, time.Second, now), true
	case p.scannedAt.Sub(p.touchedAt) < devSettle:
		if at = notBefore(d.scannedAt, d.rest, now); at.IsZero() {
			at = notBefore(p.scannedAt, devSettle, now)
		}
		return at, true
	default:
		return at, false
	}
}

func listenerGone(l state.DevListener) bool { return system.StartToken(l.Process.PID) == "" }

func (d *devServers) scan(now time.Time, dir string) {
	p := d.projects[dir]
	d.scanning, d.scannedAt, p.scannedAt = true, now, now
	d.m.background(func(ctx context.Context) func() {
		began := time.Now()
		listeners, err := repo.Listeners(ctx, dir)
		took := time.Since(began)
		return func() {
			d.scanning, d.rest = false, min(took*scanShare, longestRest)
			if err == nil {
				p.listeners = listeners
			}
		}
	})
}

func (d *devServers) server(dir string) (server *repo.Server, running bool, err error) {
	err = d.m.do(func() {
		if p := d.projects[dir]; p != nil {
			server, running = p.server, p.running
		}
	})
	return server, running, err
}

func (d *devServers) start(_ context.Context, order state.DevOrder) (none state.None, err error) {
	d.starting.Lock()
	defer d.starting.Unlock()
	var inUse bool
	if err := d.m.do(func() { inUse = d.projects[order.Dir] != nil }); err != nil {
		return none, err
	}
	found := repo.FindProject(order.Dir, d.m.Home, d.m.config().CI)
	_, running, err := d.server(order.Dir)
	switch {
	case err != nil:
		return none, err
	case !inUse:
		return none, errors.New("no live session works in that project")
	case running:
		return none, errors.New("the dev server is already running")
	case found.Approval == "" || found.Approval != order.Approval:
		return none, errors.New("the dev command has changed since it was shown: read it, and start it again")
	}
	server, err := found.Start()
	if err != nil {
		return none, err
	}
	var approved map[string]string
	err = d.m.do(func() {
		p := d.project(found.Dir)
		p.server, p.command, p.running, p.exit, p.startedAt = server, found.Command, true, "", d.m.Now()
		d.approved[found.Dir] = found.Approval
		approved = maps.Clone(d.approved)
		d.m.workers.Go(func() { d.attend(p, server) })
	})
	if err != nil {
		return none, errors.Join(err, server.Stop(context.WithoutCancel(d.m.life)))
	}
	d.m.remember(approvalsNote, approved)
	return none, nil
}

// attend reports a server's end, and ends it with the Monitor so that it is never left behind.
func (d *devServers) attend(p *devProject, server *repo.Server) {
	select {
	case <-d.m.life.Done():
		if err := server.Stop(context.WithoutCancel(d.m.life)); err != nil {
			slog.Warn("cannot stop a dev server", "error", err)
		}
	case <-server.Ended():
		d.m.post(func() {
			if p.server == server && p.running {
				p.running, p.exit, p.scannedAt = false, server.Exit(), time.Time{}
			}
		})
	}
}

func (d *devServers) stop(ctx context.Context, dir string) (none state.None, err error) {
	d.starting.Lock()
	defer d.starting.Unlock()
	server, running, err := d.server(dir)
	if err != nil {
		return none, err
	} else if !running {
		return none, errors.New("no dev server that Pitwall started runs there")
	}
	if err := server.Stop(context.WithoutCancel(ctx)); err != nil {
		return none, err
	}
	return none, d.m.do(func() {
		p := d.project(dir)
		p.running, p.exit, p.listeners, p.scannedAt = false, "", nil, time.Time{}
	})
}
