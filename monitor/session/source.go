package session

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/project"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	// reread is how often a session's files are looked at with no hint that they changed.
	reread = 30 * time.Second
	// settingsEvery is how often the client's settings are read for the size of a session's window.
	settingsEvery = time.Minute
)

// Needs is what the Source is given.
type Needs struct {
	Settings *settings.Source
	Home     string
	Projects *project.Finder
	// Alive reports whether an entry's process runs. Elsewhere names the place of one whose pids are
	// not this machine's, and is otherwise empty.
	Alive     func(client.Entry) bool
	Elsewhere func(client.Entry) string
	// Variables gives those of a process that have one of the names.
	Variables func(pid int, names ...string) map[string]string
	// Reported gives what a connected client says of the session whose process started then. It is called on the owner.
	Reported func(id string, startedAt time.Time) client.Reported
	// OutlinesFile is where the titles of past sessions are kept between runs, if anywhere.
	OutlinesFile string
	// Observers make what else observes each live session, so that its files are read once for all.
	Observers []func() Observer
}

// Source keeps the Snapshot's live sessions.
//
// It learns which sessions there are from each client's registry, and for old versions from recent
// transcripts. Each then has a Reader and a Job of its own, so a large one holds up no other. A
// session is read from its start, so a restart forgets nothing.
type Source struct {
	host      *engine.Host
	needs     Needs
	discovery discovery
	followed  map[string]*followed
	projects  *project.Finder
	outlines  Outlines
}

// followed is a session that is, or may be, live.
type followed struct {
	reader *Reader
	job    *engine.Job
	// view is nil until it has been read.
	view *View
	// entry is zero for a session of a version that keeps no registry.
	entry       client.Entry
	elsewhere   string
	projectRoot string
	// windowCap is as the settings had it at cappedAt.
	windowCap int64
	cappedAt  time.Time
}

// hasProcess reports whether the session lives exactly as long as a process or a lock of this machine.
func (f *followed) hasProcess() bool { return f.entry.Exists() && f.elsewhere == "" }

// NewSource follows no session yet.
func NewSource(host *engine.Host, needs Needs) *Source {
	s := &Source{host: host, needs: needs, discovery: newDiscovery(host), followed: map[string]*followed{}, projects: needs.Projects}
	s.outlines.File = needs.OutlinesFile
	host.OnClose(s.outlines.Save)
	engine.Handle(host, state.Recent, s.recent)
	engine.Handle(host, state.Work, s.agentWork)
	engine.Handle(host, state.Models, s.models)
	return s
}

// Step gives the live sessions, oldest first.
func (s *Source) Step(now time.Time, snap *state.Snapshot) {
	current := s.needs.Settings.Current()
	s.discover(now, current.InUse)
	snap.Sessions = slices.Grow(snap.Sessions, len(s.followed))
	for id, f := range s.followed {
		if f.job.Due(now) {
			f.job.Start(now, s.read(f, now))
		}
		if f.view == nil {
			continue
		}
		if !f.hasProcess() {
			until := f.view.liveUntil(f.entry)
			if !now.Before(until) {
				continue
			}
			s.host.WakeAt(until)
		}
		live, changesAt := f.view.Present(Inputs{
			Live: true, Entry: f.entry, Elsewhere: f.elsewhere, Reported: s.needs.Reported(id, f.view.startedAt(f.entry)),
			ProjectRoot: f.projectRoot, WindowCap: f.windowCap, Settings: current.Config, Prices: current.Prices(),
		}, now)
		snap.Sessions = append(snap.Sessions, live)
		s.host.WakeAt(changesAt)
	}
	slices.SortFunc(snap.Sessions, func(a, b state.Session) int {
		return cmp.Or(a.StartedAt.Compare(b.StartedAt), cmp.Compare(a.ID, b.ID))
	})
}

// read takes in what is new in a session's files, and now and then its settings.
func (s *Source) read(f *followed, now time.Time) engine.Work {
	windowCap, entry := f.windowCap, f.entry
	if !f.hasProcess() {
		entry.PID = 0
	}
	settingsDue := engine.Elapsed(now, f.cappedAt, settingsEvery)
	if settingsDue {
		f.cappedAt = now
	}
	return func(ctx context.Context) (func(), error) {
		view, err := f.reader.Read(ctx)
		if settingsDue {
			windowCap = s.windowCap(view, entry)
		}
		root := s.projects.Of(cmp.Or(entry.Cwd, view.session.Cwd)).Root
		return func() {
			f.view = view
			f.projectRoot = root
			f.windowCap = windowCap
			f.job.Watch(view.watched...)
		}, err
	}
}

func (s *Source) windowCap(view *View, entry client.Entry) int64 {
	variables := func(names ...string) map[string]string { return s.needs.Variables(entry.PID, names...) }
	return view.Main.Client.WindowCap(view.Main.Account, cmp.Or(entry.Cwd, view.session.Cwd), variables)
}

// follow returns the session with that transcript, and starts on it if it is new.
func (s *Source) follow(main client.File) *followed {
	if f := s.followed[main.Session]; f != nil {
		return f
	}
	var observers []Observer
	for _, newObserver := range s.needs.Observers {
		observers = append(observers, newObserver())
	}
	f := &followed{reader: NewReader(main, observers...)}
	f.job = s.host.NewJob(engine.Schedule{
		Every: reread, AtStart: true, Refreshed: true, Awaited: true,
		Problem: func(err error) state.Problem { return words.Unreadable(err.Error()) },
	})
	s.followed[main.Session] = f
	return f
}

// drop lets go of the sessions that have ended.
func (s *Source) drop(ended func(id string, f *followed) bool) {
	for id, f := range s.followed {
		if ended(id, f) {
			f.job.Stop()
			delete(s.followed, id)
		}
	}
}

// View is what the files of a session in the Snapshot say. Only the owner may call it.
func (s *Source) View(id string) *View { return s.followed[id].view }

// Reader is that of a live session, or nil. Only the owner may call it.
func (s *Source) Reader(id string) *Reader {
	if f := s.followed[id]; f != nil {
		return f.reader
	}
	return nil
}

// Ready reports whether the Snapshot holds every session that is known to be live. Only the owner may call it.
func (s *Source) Ready() bool {
	for _, f := range s.followed {
		if !f.job.Ran() {
			return false
		}
	}
	return s.discovery.registered.Ran() && s.discovery.unregistered.Ran()
}
