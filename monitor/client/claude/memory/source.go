package memory

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// stampEvery is how often the indexes are looked at, and locateEvery how often the settings that
	// can move them are read.
	stampEvery  = 2 * time.Second
	locateEvery = time.Minute
)

// Needs is what the Source is given.
type Needs struct {
	Settings *settings.Source
	// Client is Claude Code. The sessions of other clients have no such memory.
	Client *claude.Client
}

// Source keeps the fullness of the index that each live session loads.
type Source struct {
	host  *engine.Host
	needs Needs
	// locating finds each session's folder and reads its index. stamping only looks for a change.
	locating, stamping *engine.Job
	// readings is replaced, never changed. nearlyFull is the setting that they were graded by.
	readings   map[sessionPlace]reading
	nearlyFull float64
}

// sessionPlace is where a session runs, and on which version. One that is remote has files that may be slow to reach.
type sessionPlace struct {
	account, cwd, version string
	remote                bool
}

func placeOf(session *state.Session) sessionPlace {
	return sessionPlace{session.Account, session.Cwd, session.Version, session.Elsewhere != ""}
}

type reading struct {
	folder  Folder
	stamp   Stamp
	summary state.MemorySummary
	err     error
}

// NewSource has read nothing yet.
func NewSource(host *engine.Host, needs Needs) *Source {
	s := &Source{
		host: host, needs: needs,
		locating: host.NewJob(engine.Schedule{Every: locateEvery}), stamping: host.NewJob(engine.Schedule{Every: stampEvery}),
	}
	engine.Handle(host, state.MemoryProjects, func(ctx context.Context, _ state.None) ([]state.MemoryProject, error) {
		return Projects(ctx, needs.Client, s.accounts()), ctx.Err()
	})
	engine.Handle(host, state.MemoryText, func(_ context.Context, page state.MemoryPage) (string, error) {
		return Text(page)
	})
	engine.Handle(host, state.MemoryFor, s.describe)
	return s
}

func (s *Source) accounts() []string {
	return client.ByClient(s.needs.Settings.Current().InUse)[s.needs.Client]
}

// Step gives each index once, with the sessions that load it.
func (s *Source) Step(now time.Time, snap *state.Snapshot) {
	var places []sessionPlace
	accounts := s.accounts()
	for i := range snap.Sessions {
		session := &snap.Sessions[i]
		if !slices.Contains(accounts, session.Account) {
			continue
		}
		places = append(places, placeOf(session))
		if found, isRead := s.readings[placeOf(session)]; isRead {
			found.addTo(snap, session.ID)
		} else if !s.locating.Busy() {
			s.locating.Want()
		}
	}
	if len(places) == 0 {
		s.readings = nil
		return
	}
	nearlyFull := s.needs.Settings.Config().Memory.AlertPercent
	if nearlyFull != s.nearlyFull {
		s.locating.Want()
	}
	if s.locating.Due(now) {
		s.locating.Start(now, s.locate(places, nearlyFull))
	}
	if !s.locating.Busy() && s.stamping.Due(now) {
		s.stamping.Start(now, s.lookForChanges(s.readings))
	}
}

func (r reading) addTo(snap *state.Snapshot, session string) {
	at := slices.IndexFunc(snap.Memory, func(one state.MemorySummary) bool { return one.Dir == r.folder.Dir })
	switch {
	case r.err != nil:
		engine.AddProblem(snap, memoryProblem(r.err))
	case at >= 0:
		snap.Memory[at].Sessions = append(snap.Memory[at].Sessions, session)
	case !r.summary.Modified.IsZero():
		r.summary.Sessions = []string{session}
		snap.Memory = append(snap.Memory, r.summary)
	}
}

func (s *Source) lookForChanges(readings map[sessionPlace]reading) engine.Work {
	return func(context.Context) (func(), error) {
		for place, found := range readings {
			if !place.remote && found.folder.Stamp() != found.stamp {
				return s.locating.Want, nil
			}
		}
		return nil, nil
	}
}

// locate finds the folder for each place, and reads the indexes that have changed.
func (s *Source) locate(places []sessionPlace, nearlyFull float64) engine.Work {
	last := maps.Clone(s.readings)
	if nearlyFull != s.nearlyFull {
		clear(last)
	}
	s.nearlyFull = nearlyFull
	return func(context.Context) (func(), error) {
		readings := map[sessionPlace]reading{}
		for _, place := range places {
			folder := Locate(s.needs.Client.Home, place.account, place.cwd)
			folder.version = place.version
			found := last[place]
			if stamp := folder.Stamp(); found.folder != folder || found.stamp != stamp || found.err != nil {
				found = reading{folder: folder, stamp: stamp}
				found.summary, found.err = folder.Summary(nearlyFull)
			}
			readings[place] = found
		}
		return func() { s.readings = readings }, nil
	}
}

// describe reads a project's memory. Of several accounts it takes the one whose index changed last.
func (s *Source) describe(ctx context.Context, project state.MemoryProject) (state.Memory, error) {
	folders := s.foldersOf(project)
	if len(folders) == 0 {
		return state.Memory{}, errors.New("no config folder of Claude Code was found; `pitwall doctor` lists the places searched")
	}
	folder := slices.MaxFunc(folders, func(a, b Folder) int { return a.Stamp().Modified.Compare(b.Stamp().Modified) })
	folder.version = cmp.Or(s.liveVersion(folder), s.lastVersion(ctx, project))
	options := s.needs.Settings.Config().Memory
	return folder.Read(options.AlertPercent, options.Heading)
}

// liveVersion is that of the first live session that loads the folder, by which the Snapshot measures it.
func (s *Source) liveVersion(folder Folder) string {
	snap := s.host.Latest()
	if snap == nil {
		return ""
	}
	at := slices.IndexFunc(snap.Memory, func(one state.MemorySummary) bool { return one.Dir == folder.Dir })
	if at < 0 {
		return ""
	}
	return snap.Session(snap.Memory[at].Sessions[0]).Version
}

// lastVersion is the one that began the project's latest session.
func (s *Source) lastVersion(ctx context.Context, project state.MemoryProject) string {
	if project.Cwd == "" {
		return ""
	}
	var files []client.File
	for _, account := range s.accountsOf(project) {
		files = append(files, s.needs.Client.SessionsIn(ctx, account, claude.FindProject(account, project.Cwd))...)
	}
	if len(files) == 0 {
		return ""
	}
	latest := slices.MaxFunc(files, func(a, b client.File) int { return a.Modified.Compare(b.Modified) })
	return s.needs.Client.ReadHead(ctx, latest.Path).Version
}

func (s *Source) accountsOf(project state.MemoryProject) []string {
	if project.Account != "" {
		return []string{project.Account}
	}
	return s.accounts()
}

func (s *Source) foldersOf(project state.MemoryProject) (folders []Folder) {
	home := s.needs.Client.Home
	if project.Cwd == "" && project.Dir != "" {
		return []Folder{At(home, project.Dir, project.Name)}
	}
	for _, account := range s.accountsOf(project) {
		folders = append(folders, Locate(home, account, project.Cwd))
	}
	return folders
}
