package monitor

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/memory"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	// memoryStampEvery is how often the indexes are looked at, and memoryLocateEvery how often the
	// settings that can move them are read.
	memoryStampEvery  = 2 * time.Second
	memoryLocateEvery = time.Minute
)

// memorySource keeps the fullness of the index that each live session loads.
type memorySource struct {
	m *Monitor

	readings             map[memoryPlace]memoryReading
	nearlyFull           float64
	busy                 bool
	stampedAt, locatedAt time.Time
}

// memoryPlace is where a session runs. One that is remote has files that may be slow to reach.
type memoryPlace struct {
	account, cwd string
	remote       bool
}

type memoryReading struct {
	folder  memory.Folder
	stamp   memory.Stamp
	summary state.MemorySummary
	err     error
}

func newMemorySource(m *Monitor) *memorySource {
	handle(m, state.MemoryProjects, func(ctx context.Context, _ state.None) ([]state.MemoryProject, error) {
		return memory.Projects(ctx, m.Home, m.inUse()), ctx.Err()
	})
	handle(m, state.MemoryText, func(_ context.Context, page state.MemoryPage) ([]state.Passage, error) { return memory.Text(page) })
	s := &memorySource{m: m}
	handle(m, state.MemoryFor, s.describe)
	return s
}

func memoryPlaceOf(session *state.Session) memoryPlace {
	return memoryPlace{session.Account, session.Cwd, session.Elsewhere != ""}
}

func (s *memorySource) step(now time.Time, snap *state.Snapshot) (next time.Time) {
	unread := false
	for i := range snap.Sessions {
		session := &snap.Sessions[i]
		reading, read := s.readings[memoryPlaceOf(session)]
		switch at := slices.IndexFunc(snap.Memory, func(one state.MemorySummary) bool { return one.Dir == reading.folder.Dir }); {
		case !read:
			unread = true
		case reading.err != nil:
			if problem := words.MemoryProblem(reading.err); !slices.Contains(snap.Problems, problem) {
				snap.Problems = append(snap.Problems, problem)
			}
		case at >= 0:
			snap.Memory[at].Sessions = append(snap.Memory[at].Sessions, session.ID)
		case !reading.summary.Modified.IsZero():
			reading.summary.Sessions = []string{session.ID}
			snap.Memory = append(snap.Memory, reading.summary)
		}
	}
	if !s.busy && (unread || s.m.resident() && s.stale(now)) {
		s.refresh(now, snap.Sessions)
	}
	return next
}

func (s *memorySource) stale(now time.Time) bool {
	if len(s.readings) == 0 || !due(now, s.stampedAt, memoryStampEvery) {
		return false
	}
	s.stampedAt = now
	for place, reading := range s.readings {
		if !place.remote && reading.folder.Stamp() != reading.stamp {
			return true
		}
	}
	return due(now, s.locatedAt, memoryLocateEvery) || s.nearlyFull != s.m.config().Memory.AlertPercent
}

// refresh finds each session's folder, and reads the indexes that have changed.
func (s *memorySource) refresh(now time.Time, sessions []state.Session) {
	last, nearlyFull := s.readings, s.m.config().Memory.AlertPercent
	if nearlyFull != s.nearlyFull {
		last = nil
	}
	readings := map[memoryPlace]memoryReading{}
	for i := range sessions {
		readings[memoryPlaceOf(&sessions[i])] = memoryReading{}
	}
	s.busy, s.locatedAt, s.nearlyFull = true, now, nearlyFull
	s.m.background(func(context.Context) func() {
		for place := range readings {
			folder := memory.Locate(s.m.Home, place.account, place.cwd)
			reading := last[place]
			if stamp := folder.Stamp(); reading.folder != folder || reading.stamp != stamp || reading.err != nil {
				reading = memoryReading{folder: folder, stamp: stamp}
				reading.summary, reading.err = folder.Summary(nearlyFull)
			}
			readings[place] = reading
		}
		return func() { s.busy, s.readings = false, readings }
	})
}

// describe reads a project's memory. Of several accounts it takes the one whose index changed last.
func (s *memorySource) describe(_ context.Context, project state.MemoryProject) (state.Memory, error) {
	accounts := s.m.inUse()
	if project.Account != "" {
		accounts = []string{project.Account}
	}
	var folders []memory.Folder
	if project.Cwd == "" && project.Dir != "" {
		folders, accounts = []memory.Folder{memory.At(s.m.Home, project.Dir, project.Name)}, nil
	}
	for _, account := range accounts {
		folders = append(folders, memory.Locate(s.m.Home, account, project.Cwd))
	}
	if len(folders) == 0 {
		return state.Memory{}, errors.New("no config folder of Claude Code was found; `pitwall doctor` lists the places searched")
	}
	folder := slices.MaxFunc(folders, func(a, b memory.Folder) int { return a.Stamp().Modified.Compare(b.Stamp().Modified) })
	settings := s.m.config().Memory
	return folder.Read(settings.AlertPercent, settings.Heading)
}
