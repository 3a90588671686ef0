package monitor

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/system"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	surveyEvery = 5 * time.Second
	ramEvery    = time.Minute
	// lookEvery is just under recheck, so that the watch rides on steps that happen anyway.
	lookEvery = recheck - time.Second
	// windDown lets the children of a session that has ended go by themselves.
	windDown = 500 * time.Millisecond
	// endedKept bounds the memory of sessions that were seen to end.
	endedKept = 256
)

// systemSource keeps the RAM and the leaks, and while the System tab shows, the whole machine.
// At rest it scans only when a session has ended, or its system.Watch has seen a change.
type systemSource struct {
	m *Monitor

	// mu guards what Ops read beside the owner.
	mu    sync.Mutex
	ended []string
	// survivors outlived the TERM at termAt.
	survivors []state.ProcessID
	termAt    time.Time
	kept      func() *[]state.ProcessID

	starters system.Starters
	// scans numbers the scans as they begin.
	scans atomic.Int64

	shown   state.System
	problem error
	busy    bool
	// watch belongs to the scan that the shown leaks come from. That had the number shownScan, and
	// was taken up at scannedAt.
	watch     *system.Watch
	shownScan int64
	scannedAt time.Time
	// scanAt is when the next scan for leaks is due; zero is never.
	scanAt                                  time.Time
	surveyedAt, ramAt, verifiedAt, lookedAt time.Time
	// live holds the pid of each live session, or 0.
	live map[string]int
	// leaving holds the start of each process whose session has ended, until it has too.
	leaving map[int]string
}

func newSystemSource(m *Monitor) *systemSource {
	s := &systemSource{m: m, live: map[string]int{}, leaving: map[int]string{}, scanAt: m.Now()}
	s.kept = sync.OnceValue(func() *[]state.ProcessID {
		var kept []state.ProcessID
		m.recall(keptNote, &kept)
		return &kept
	})
	s.handleOps()
	return s
}

func (s *systemSource) step(now time.Time, snap *state.Snapshot) (next time.Time) {
	showing := s.m.showing(state.TopicSystem)
	if !showing {
		s.shown.Machine, s.surveyedAt = nil, time.Time{}
	}
	watching := s.m.sessions.ready()
	if watching && s.m.resident() {
		s.noticeSessions(now, snap)
		s.noticeProcesses(now)
	}
	ramDue := s.m.resident() && due(now, s.ramAt, ramEvery)
	planned := watching && !s.scanAt.IsZero() && (!now.Before(s.scanAt) || s.scanAt.Sub(now) > windDown)
	switch {
	case s.busy:
	case showing && (planned || due(now, s.surveyedAt, surveyEvery)):
		s.scanAt = time.Time{}
		s.surveyedAt, s.ramAt = now, now
		s.start(s.readMachine)
	case planned:
		s.scanAt = time.Time{}
		s.start(s.readLeaks)
	case s.ramAt.IsZero() || ramDue:
		s.ramAt = now
		s.start(s.readRAM)
	case showing:
		next = s.surveyedAt.Add(surveyEvery)
	}
	if watching && !s.busy {
		next = sooner(next, s.scanAt)
	}
	s.publish(snap)
	return next
}

func (s *systemSource) publish(snap *state.Snapshot) {
	snap.System = s.shown
	if s.problem != nil {
		snap.Problems = append(snap.Problems, words.SystemProblem(s.problem))
	}
	if machine := s.shown.Machine; machine != nil {
		for i, tree := range machine.Sessions {
			if session := snap.Session(tree.Session); session != nil {
				session.Process.Bytes = &machine.Sessions[i].TotalBytes
			}
		}
	}
}

// noticeSessions plans a scan when a session has ended, or a leak's session has been resumed.
func (s *systemSource) noticeSessions(now time.Time, snap *state.Snapshot) {
	for i := range snap.Sessions {
		session := &snap.Sessions[i]
		if _, known := s.live[session.ID]; !known &&
			slices.ContainsFunc(s.shown.Leaks, func(leak state.Leak) bool { return leak.Session == session.ID }) {
			s.scanAt = now
		}
		s.live[session.ID] = pidOf(session)
	}
	if len(s.live) == len(snap.Sessions) {
		return
	}
	for id, pid := range s.live {
		if snap.Session(id) != nil {
			continue
		}
		delete(s.live, id)
		s.scanAt = sooner(s.scanAt, now.Add(windDown))
		if start := system.StartToken(pid); start != "" {
			s.leaving[pid] = start
		}
		s.mu.Lock()
		s.ended = append(s.ended[max(len(s.ended)-endedKept, 0):], id)
		s.mu.Unlock()
	}
}

// noticeProcesses plans a scan when a leak has ended, or a process that outlasted its session, and
// when the watch finds the last scan out of date.
func (s *systemSource) noticeProcesses(now time.Time) {
	if !due(now, s.verifiedAt, time.Second) {
		return
	}
	s.verifiedAt = now
	for pid, start := range s.leaving {
		if system.StartToken(pid) != start {
			delete(s.leaving, pid)
			s.scanAt = sooner(s.scanAt, now.Add(windDown))
		}
	}
	if !s.busy && slices.ContainsFunc(s.shown.Leaks, func(leak state.Leak) bool { return !system.Runs(leak.Processes[0]) }) {
		s.scanAt = now
	}
	if s.watch != nil && !s.busy && due(now, s.lookedAt, lookEvery) {
		s.lookedAt = now
		if maxAge := s.watch.Look(); maxAge > 0 && due(now, s.scannedAt, maxAge) {
			s.scanAt = now
		}
	}
}

func pidOf(session *state.Session) int {
	if session.PID == nil || session.Elsewhere != "" {
		return 0
	}
	return *session.PID
}

// start runs one reading beside the owner. What it returns is applied if it did not fail.
func (s *systemSource) start(read func(context.Context) (apply func(), err error)) {
	s.busy = true
	s.m.background(func(ctx context.Context) func() {
		apply, err := read(ctx)
		return func() {
			s.busy, s.problem = false, err
			if err == nil {
				apply()
			}
		}
	})
}

func (s *systemSource) readRAM(ctx context.Context) (func(), error) {
	memory, err := system.Memory(ctx)
	return func() { s.shown.RAM = rounded(memory.RAM) }, err
}

func (s *systemSource) readLeaks(ctx context.Context) (func(), error) {
	_, err := s.sharedScan(ctx)
	return func() {}, err
}

func (s *systemSource) readMachine(ctx context.Context) (func(), error) {
	machine, err := s.survey(ctx, state.None{})
	return func() { s.shown.RAM, s.shown.Machine = rounded(machine.Memory.RAM), &machine }, err
}

// sharedScan scans, and makes the leaks that it finds the Snapshot's.
func (s *systemSource) sharedScan(ctx context.Context) (*system.Scan, error) {
	number := s.scans.Add(1)
	scan, err := s.scan(ctx)
	if err != nil {
		return nil, err
	}
	return scan, s.share(ctx, scan, number)
}

// share makes a scan's leaks the Snapshot's, unless a later scan's already are. So the tray never
// contradicts what a command has just printed.
func (s *systemSource) share(ctx context.Context, scan *system.Scan, number int64) error {
	leaks, _ := scan.Leftovers()
	var watch *system.Watch
	if s.m.resident() {
		watch = scan.Watch()
	}
	if ctx.Err() != nil { // Some of its reads were cut short.
		return ctx.Err()
	}
	return s.m.do(func() {
		if number > s.shownScan {
			s.shown.Leaks, s.shown.Scanned = leaks, true
			s.shownScan, s.scannedAt = number, s.m.Now()
			s.watch = watch
		}
	})
}

// rounded keeps the tenths of a gigabyte that the tray shows, so that the Snapshot seldom changes.
func rounded(ram state.RAM) state.RAM {
	const gigabyte = 1 << 30
	ram.Used = (ram.Used*10 + gigabyte/2) / gigabyte * gigabyte / 10
	return ram
}
