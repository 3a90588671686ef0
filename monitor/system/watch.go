package system

import (
	"slices"
	"time"
)

// How old a Scan may get after each kind of change.
const (
	// afterLikelyLeak is for a change that often makes or ends a leak.
	afterLikelyLeak = 4 * time.Second
	// afterTraffic is for the clients of a server in use, which may come and go all day.
	afterTraffic = 15 * time.Second
	// afterAnyChange is for any other process of the user's that starts or ends.
	afterAnyChange = time.Minute
	// whenUnseen is for leftovers on an OS that has no cheap way to show that a client has come.
	whenUnseen = 5 * time.Minute
)

// A Watch tells when a Scan's leftovers may have gone out of date, for a small part of the cost of
// another Scan. It lists the pids, reads only those that are new, and counts the open files of the
// leftovers, which change when a client comes or goes. One goroutine at a time may use it.
type Watch struct {
	// pids holds every pid seen, with true for the user's own processes.
	pids map[int]bool
	// counter is the processCounter at the last look.
	counter string
	// adopters are the processes under which an orphan or a detached pane appears.
	adopters map[int]bool
	watched  map[int]watched
	maxAge   time.Duration
}

// watched is a process whose end, children and open files matter.
type watched struct {
	// files is the count at the Scan, or notCounted.
	files  int
	maxAge time.Duration
}

// notCounted stands for the number of open files where it is unknown or does not matter.
const notCounted = 0

// Watch starts from what this Scan found.
func (s *Scan) Watch() *Watch {
	w := &Watch{pids: map[int]bool{}, adopters: map[int]bool{1: true}, watched: map[int]watched{}}
	for _, p := range s.all {
		w.pids[p.PID] = p.mine()
		aboveSelf := p != s.self && s.self.under(p) // A subreaper has no mark, but Pitwall often has the same one.
		if aboveSelf || p.isDesktop() || multiplexers.has(p) {
			w.adopters[p.PID] = true
		}
		// The end of a Claude Code in a folder that is not watched shows nowhere else.
		if claude := s.byPID[p.marked().claude]; claude != nil && s.sessions[claude] == nil {
			w.watched[claude.PID] = watched{files: notCounted, maxAge: afterLikelyLeak}
		}
	}
	// What a session's process still holds after the session has ended is left behind when it goes.
	for _, ended := range s.Ended {
		if p := s.byPID[ended.PID]; p != nil && s.sessions[p] == nil && p.startedAt().Before(ended.At) {
			w.watched[p.PID] = watched{files: notCounted, maxAge: windDown}
		}
	}
	for _, found := range s.allLeftovers() {
		maxAge := afterTraffic
		if found.leaked() {
			maxAge = afterLikelyLeak
		}
		all := found.all
		for above := range all[0].lineage() {
			if multiplexers.has(above) { // It gains a client when a terminal is attached.
				all = append(slices.Clip(all), above)
			}
		}
		for _, p := range all {
			w.watched[p.PID] = watched{files: p.files, maxAge: maxAge}
			if p.files == notCounted {
				w.shorten(whenUnseen)
			}
		}
	}
	return w
}

// Look checks for changes, and says how old the Scan may get. Zero means that it still holds.
func (w *Watch) Look() (maxAge time.Duration) {
	if counter := processCounter(); counter == "" || counter != w.counter {
		w.counter = counter
		w.comparePIDs()
	}
	for pid, was := range w.watched {
		_, runs := lookup(pid)
		filesChanged := was.files != notCounted && countFiles(pid) != was.files
		if !runs || filesChanged {
			w.shorten(was.maxAge)
		}
	}
	return w.maxAge
}

// comparePIDs takes note of the processes that have started or ended.
func (w *Watch) comparePIDs() {
	pids, err := listPIDs()
	if err != nil {
		w.shorten(afterAnyChange) // The next Scan reports it.
		return
	}
	slices.Sort(pids)
	runs := func(pid int) bool {
		_, found := slices.BinarySearch(pids, pid)
		return found
	}
	for _, pid := range pids {
		if _, known := w.pids[pid]; known {
			continue
		}
		p, isProcess := lookupWithParent(pid)
		w.pids[pid] = isProcess && p.mine()
		if !w.pids[pid] {
			continue
		}
		w.shorten(afterAnyChange)
		if w.adopters[p.ppid] || !runs(p.ppid) {
			w.shorten(afterLikelyLeak)
		} else if parent := w.watched[p.ppid]; parent.files != notCounted {
			w.shorten(parent.maxAge)
		}
	}
	for pid, mine := range w.pids {
		if !runs(pid) {
			delete(w.pids, pid)
			if mine {
				w.shorten(afterAnyChange)
			}
		}
	}
}

func (w *Watch) shorten(maxAge time.Duration) {
	if w.maxAge == 0 || maxAge < w.maxAge {
		w.maxAge = maxAge
	}
}
