package system

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	surveyEvery = 5 * time.Second
	ramEvery    = time.Minute
	// lookEvery is just under Recheck, so that the watch rides on steps that happen anyway.
	lookEvery = engine.Recheck - time.Second
	// windDown lets the children of a session that has ended go by themselves.
	windDown = 500 * time.Millisecond
	// endedKept bounds the memory of sessions that were seen to end.
	endedKept = 256
)

// Needs is what the Source is given.
type Needs struct {
	Settings *settings.Source
	Sessions *session.Source
	Clients  []client.Client
	Paths    config.Paths
	Home     string
	Demo     bool
}

// Source keeps the RAM and the leaks, and while the System tab shows, the whole machine. At rest it
// scans only when a session has ended, or its Watch has seen a change.
type Source struct {
	host  *engine.Host
	needs Needs

	// mu guards what scans use beside the owner.
	mu    sync.Mutex
	ended []EndedSession
	kept  []state.ProcessID
	// survivors outlived the TERM at termAt.
	survivors []state.ProcessID
	termAt    time.Time

	starters Starters
	names    endedNames
	// scans numbers the scans as they begin.
	scans atomic.Int64

	scanning, surveying, measuring, looking *engine.Job
	shown                                   state.System
	// watch belongs to the scan that the shown leaks come from. That had the number shownScan, and
	// was taken up at scannedAt.
	watch     *Watch
	shownScan int64
	scannedAt time.Time
	// lastCPU is the reading of the last survey, while the System tab shows.
	lastCPU *cpuReading
	// lastEndAt is when a session ended that no scan has yet looked after, or zero.
	lastEndAt time.Time
	// live holds the pid of each live session, or 0.
	live map[string]int
}

// NewSource has scanned nothing yet.
func NewSource(host *engine.Host, needs Needs) *Source {
	// A tray always knows the leaks. A command scans only if it is to show the whole Snapshot.
	watching := host.Watching()
	s := &Source{
		host: host, needs: needs, live: map[string]int{},
		scanning:  host.NewJob(engine.Schedule{AtStart: watching, Refreshed: !watching, Problem: systemProblem}),
		surveying: host.NewJob(engine.Schedule{Every: surveyEvery}),
		measuring: host.NewJob(engine.Schedule{Every: ramEvery, AtStart: true, Problem: systemProblem}),
		looking:   host.NewJob(engine.Schedule{Every: lookEvery}),
	}
	needs.Paths.Recall(keptNote, &s.kept)
	s.handleOps()
	return s
}

// Step gives the RAM and the leaks, and to each session the size of its processes.
func (s *Source) Step(now time.Time, snap *state.Snapshot) {
	if s.needs.Sessions.Ready() {
		s.noticeSessions(now, snap)
		s.stepLeaks(now)
	}
	s.stepMachine(now)
	if s.measuring.Due(now) {
		s.measuring.Start(now, s.measure)
	}

	snap.System = s.shown
	if machine := s.shown.Machine; machine != nil {
		for i, tree := range machine.Sessions {
			if live := snap.Session(tree.Session); live != nil {
				live.Process.Bytes = &machine.Sessions[i].TotalBytes
			}
		}
	}
}

// noticeSessions plans a scan when a session has ended, or a leak's session has been resumed.
func (s *Source) noticeSessions(now time.Time, snap *state.Snapshot) {
	for i := range snap.Sessions {
		live := &snap.Sessions[i]
		_, known := s.live[live.ID]
		if !known && slices.ContainsFunc(s.shown.Leaks, func(leak state.Leak) bool { return leak.Session == live.ID }) {
			s.rescan()
		}
		s.live[live.ID] = pidOf(live)
	}
	for id, pid := range s.live {
		if snap.Session(id) != nil {
			continue
		}
		delete(s.live, id)
		if s.lastEndAt.IsZero() {
			s.lastEndAt = now
		}
		s.mu.Lock()
		s.ended = append(s.ended[max(len(s.ended)-endedKept, 0):], EndedSession{ID: id, PID: pid, At: now})
		s.mu.Unlock()
	}
}

func (s *Source) stepLeaks(now time.Time) {
	switch {
	case s.lastEndAt.IsZero():
	case engine.Elapsed(now, s.lastEndAt, windDown):
		s.lastEndAt = time.Time{}
		s.rescan()
	default:
		s.host.WakeAt(s.lastEndAt.Add(windDown))
	}
	if s.scanning.Due(now) {
		s.scanning.Start(now, func(ctx context.Context) (func(), error) {
			_, err := s.sharedScan(ctx)
			return nil, err
		})
	}
	if s.watch != nil && !s.scanning.Busy() && s.looking.Due(now) {
		s.looking.Start(now, s.look(now))
	}
}

// look asks for a scan if the watch finds the last one out of date.
func (s *Source) look(now time.Time) engine.Work {
	watch := s.watch
	scannedAt := s.scannedAt
	return func(context.Context) (func(), error) {
		if maxAge := watch.Look(); maxAge > 0 && engine.Elapsed(now, scannedAt, maxAge) {
			return s.scanning.WantNow, nil
		}
		return nil, nil
	}
}

// stepMachine surveys the whole machine while the System tab shows.
func (s *Source) stepMachine(now time.Time) {
	if !s.host.Showing(state.TopicSystem) {
		s.shown.Machine = nil
		s.lastCPU = nil
		s.surveying.Problem = nil
		s.surveying.WantNow() // For when it next shows.
		return
	}
	s.surveying.Problem = systemProblem
	if s.surveying.Due(now) {
		s.surveying.Start(now, s.surveyAfter(s.lastCPU))
	}
	if !s.surveying.Busy() {
		s.host.WakeAt(s.surveying.StartedAt().Add(surveyEvery))
	}
}

// surveyAfter reads the machine, with the CPU that was used since a reading. With no such reading, it
// shows the rest at once and the CPU a moment later.
func (s *Source) surveyAfter(before *cpuReading) engine.Work {
	return func(ctx context.Context) (func(), error) {
		machine, reading, err := s.readMachine(ctx)
		if err != nil {
			return nil, err
		}
		if before == nil {
			before = reading
			if err := s.host.Do(func() { s.showMachine(machine) }); err != nil {
				return nil, err
			}
		}
		if reading.at.Sub(before.at) < shortestCPUSample {
			if reading, err = s.readCPUAgain(ctx, before); err != nil {
				return nil, err
			}
		}
		return func() {
			s.showMachine(withCPU(machine, before, reading))
			s.lastCPU = reading
		}, nil
	}
}

func (s *Source) showMachine(machine state.Machine) {
	s.shown.RAM = rounded(machine.Memory.RAM)
	s.shown.Machine = &machine
}

// rescan has the leaks and the machine read again at the next step.
func (s *Source) rescan() {
	s.scanning.WantNow()
	s.surveying.WantNow()
}

func (s *Source) measure(ctx context.Context) (func(), error) {
	use, err := ReadRAM(ctx)
	if err != nil {
		return nil, err
	}
	return func() { s.shown.RAM = rounded(use.RAM) }, nil
}

// sharedScan scans, and makes the leaks that it finds the Snapshot's.
func (s *Source) sharedScan(ctx context.Context) (*Scan, error) {
	number := s.scans.Add(1)
	scan, err := s.scan(ctx)
	if err != nil {
		return nil, err
	}
	return scan, s.share(ctx, scan, number)
}

// share makes a scan's leaks the Snapshot's, unless a later scan's already are. So the tray never
// contradicts what a command has just printed.
func (s *Source) share(ctx context.Context, scan *Scan, number int64) error {
	leaks, _ := scan.Leftovers()
	watch := scan.Watch()
	if ctx.Err() != nil { // Some of its reads were cut short.
		return ctx.Err()
	}
	return s.host.Do(func() {
		if number < s.shownScan {
			return
		}
		s.shown.Leaks = leaks
		s.shown.Scanned = true
		s.shownScan = number
		s.scannedAt = s.host.Now()
		s.watch = watch
	})
}

func pidOf(live *state.Session) int {
	if live.PID == nil || live.Elsewhere != "" {
		return 0
	}
	return *live.PID
}

// rounded keeps the tenths of a gigabyte that the tray shows, so that the Snapshot seldom changes.
func rounded(ram state.RAM) state.RAM {
	const gigabyte = 1 << 30
	ram.Used = (ram.Used*10 + gigabyte/2) / gigabyte * gigabyte / 10
	return ram
}

// systemProblem reports that the machine could not be read.
func systemProblem(err error) state.Problem {
	return state.Problem{Source: state.SystemSource, Text: words.Capital(err.Error()), Remedy: "Pitwall must be allowed to see this user's processes; it tries again by itself."}
}
