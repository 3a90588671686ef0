package devserver

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/system"
)

const (
	approvalsNote = "dev-approvals"
	// compareEvery is how often manifests and listening processes are checked for a change.
	compareEvery = 5 * time.Second
	// shownEvery is how often ports are scanned while the CI tab shows.
	shownEvery = 5 * time.Second
	// startupTime is how long a server is looked for each second after Start.
	startupTime = 30 * time.Second
	// settleTime is how long after a command a server that it started gets to open its port.
	settleTime = 5 * time.Second
	// With nothing showing them, port scans are kept to one part in scanShare of the time, or one each longestRest.
	scanShare   = 500
	longestRest = 20 * time.Second
)

// Needs is what the Source is given.
type Needs struct {
	Settings *settings.Source
	Sessions *session.Source
	Clients  []client.Client
	Paths    config.Paths
	Home     string
}

// Source gives each live session the dev server of its project. Ports are scanned for one project at a
// time, and only when a server may have come or gone. For a single command of the command line,
// it scans only when asked.
type Source struct {
	host  *engine.Host
	needs Needs
	// sessions is by session id, and folders by the project's folder.
	sessions map[string]*sessionProject
	folders  map[string]*folder
	// approved has the Approval that the user last started, for each folder.
	approved map[string]string

	scanning, comparing *engine.Job
	// rest is how long after the last scan one that nobody waits for may come.
	rest time.Duration
	// starting lets one Start or Stop run at a time.
	starting sync.Mutex
}

// sessionProject is the Project that one session works in.
type sessionProject struct {
	finding *engine.Job
	// foundFor is what the project was found for. It is found again when that changes.
	foundFor sessionWork
	project  Project
	// changes is the session's count of commands and edits, as of the last step.
	changes int
}

type sessionWork struct {
	cwd       string
	turnEnded time.Time
	config    *config.Config
}

// folder is what listens and runs in one project.
type folder struct {
	// hasSession is set when a live session works in it.
	hasSession bool
	listeners  []state.DevListener
	// lostListener is set when the process of one of them has ended.
	lostListener bool
	// A scan is due until one has run after touchedAt has settled.
	touchedAt, scannedAt time.Time

	server    *Server
	command   string
	startedAt time.Time
	running   bool
	exit      string
}

// NewSource follows no project yet.
func NewSource(host *engine.Host, needs Needs) *Source {
	s := &Source{
		host: host, needs: needs, sessions: map[string]*sessionProject{}, folders: map[string]*folder{}, approved: map[string]string{},
		scanning: host.NewJob(engine.Schedule{}), comparing: host.NewJob(engine.Schedule{Every: compareEvery}),
	}
	needs.Paths.Recall(approvalsNote, &s.approved)
	engine.Handle(host, state.StartDev, s.start)
	engine.Handle(host, state.StopDev, s.stop)
	engine.Handle(host, state.DevOutput, s.output)
	engine.Handle(host, state.StrayDev, s.strays)
	return s
}

// Step gives each session its dev server.
func (s *Source) Step(now time.Time, snap *state.Snapshot) {
	if !s.host.Watching() {
		return
	}
	for _, f := range s.folders {
		f.hasSession = false
	}
	for id, one := range s.sessions {
		if snap.Session(id) == nil {
			one.finding.Stop()
			delete(s.sessions, id)
		}
	}
	for i := range snap.Sessions {
		s.stepSession(now, &snap.Sessions[i])
	}
	for dir, f := range s.folders {
		if !f.hasSession && !f.running {
			delete(s.folders, dir)
		}
	}
	s.scanIfDue(now)
	if len(s.sessions)+len(s.folders) > 0 && s.comparing.Due(now) {
		s.comparing.Start(now, s.compare())
	}
}

func (s *Source) stepSession(now time.Time, live *state.Session) {
	one := s.sessions[live.ID]
	if one == nil {
		one = &sessionProject{finding: s.host.NewJob(engine.Schedule{Gap: time.Second})}
		s.sessions[live.ID] = one
	}
	work := sessionWork{live.Cwd, live.Turn.EndedAt, s.needs.Settings.Config()}
	if work != one.foundFor {
		one.finding.Want()
	}
	if one.finding.Due(now) {
		one.foundFor = work
		one.finding.Start(now, s.find(one, work))
	}

	dev := one.project.DevServer
	if dev.Dir == "" {
		return
	}
	f := s.folder(dev.Dir)
	f.hasSession = true
	if changes := s.needs.Sessions.View(live.ID).Changes; changes != one.changes {
		one.changes = changes
		f.touchedAt = now // A command may have started or ended a server.
	}
	dev.Approved = dev.Approval != "" && s.approved[dev.Dir] == dev.Approval
	live.Git.Dev = f.describe(dev)
}

func (s *Source) find(one *sessionProject, work sessionWork) engine.Work {
	return func(context.Context) (func(), error) {
		project := FindProject(work.cwd, s.needs.Home, work.config.CI)
		return func() {
			one.project = project
			if project.Dir != "" { // What the session has just done may have started or ended a server.
				s.folder(project.Dir).touchedAt = s.host.Now()
			}
		}, nil
	}
}

func (s *Source) folder(dir string) *folder {
	if s.folders[dir] == nil {
		s.folders[dir] = &folder{}
	}
	return s.folders[dir]
}

func (f *folder) describe(dev state.DevServer) state.DevServer {
	dev.Running = f.running
	dev.Exit = f.exit
	dev.HasOutput = f.server != nil
	dev.Listeners = f.listeners
	return dev
}

// compare looks for manifests that have changed, and for listeners whose processes have ended.
func (s *Source) compare() engine.Work {
	projects := map[*engine.Job]Project{}
	for _, one := range s.sessions {
		projects[one.finding] = one.project
	}
	listeners := map[*folder][]state.DevListener{}
	for _, f := range s.folders {
		listeners[f] = f.listeners
	}
	return func(context.Context) (func(), error) {
		var changes []func()
		for finding, project := range projects {
			if project.Stamp.Stale() {
				changes = append(changes, finding.Want)
			}
		}
		for f, known := range listeners {
			if slices.ContainsFunc(known, func(l state.DevListener) bool { return !system.Runs(l.Process) }) {
				changes = append(changes, func() { f.lostListener = true })
			}
		}
		if len(changes) == 0 {
			return nil, nil
		}
		return func() {
			for _, apply := range changes {
				apply()
			}
		}, nil
	}
}

// scanIfDue scans the ports of the folder that has waited longest, of those that are due.
func (s *Source) scanIfDue(now time.Time) {
	if s.scanning.Busy() {
		return
	}
	chosen := ""
	for dir, f := range s.folders {
		at, wanted := s.nextScan(f, now)
		clockWasSetBack := now.Before(f.scannedAt)
		switch {
		case !wanted:
		case now.Before(at) && !clockWasSetBack:
			s.host.WakeAt(at)
		case chosen == "" || f.scannedAt.Before(s.folders[chosen].scannedAt):
			chosen = dir
		}
	}
	if chosen == "" {
		return
	}
	s.scanning.Want()
	if s.scanning.Due(now) {
		s.scanning.Start(now, s.scan(now, chosen))
	}
}

// nextScan says whether a folder wants a scan, and when.
func (s *Source) nextScan(f *folder, now time.Time) (at time.Time, wanted bool) {
	isStarting := f.running && len(f.listeners) == 0 && now.Sub(f.startedAt) < startupTime
	switch {
	case f.scannedAt.IsZero():
		return now, true
	case isStarting, f.lostListener:
		return f.scannedAt.Add(time.Second), true
	case s.host.Showing(state.TopicCI):
		return f.scannedAt.Add(shownEvery), true
	case f.scannedAt.Sub(f.touchedAt) < settleTime:
		times := []time.Time{s.scanning.StartedAt().Add(s.rest), f.scannedAt.Add(settleTime)}
		return slices.MaxFunc(times, time.Time.Compare), true
	default:
		return at, false
	}
}

func (s *Source) scan(now time.Time, dir string) engine.Work {
	f := s.folders[dir]
	f.scannedAt = now
	if f.lostListener { // It may be restarting.
		f.lostListener = false
		f.touchedAt = now
	}
	return func(ctx context.Context) (func(), error) {
		began := time.Now()
		listeners, err := Listeners(ctx, dir, s.needs.Clients...)
		took := time.Since(began)
		return func() {
			s.rest = min(took*scanShare, longestRest)
			if err == nil {
				f.listeners = listeners
			}
		}, err
	}
}

// Listeners scans the project that holds dir, if there is one. The owner may not call it.
func (s *Source) Listeners(ctx context.Context, dir string) ([]state.DevListener, error) {
	project := FindProject(dir, s.needs.Home, s.needs.Settings.Config().CI)
	if project.Dir == "" {
		return nil, nil
	}
	return Listeners(ctx, project.Dir, s.needs.Clients...)
}
