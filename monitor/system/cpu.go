package system

import (
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// shortestCPUSample is the least time between two readings. Linux counts in hundredths of a second,
// so this gives steps of 5%.
const shortestCPUSample = 200 * time.Millisecond

// cpuReading is the processor time that the processes of each live session had used at one moment.
// A share of a core takes two readings, which are made only for the System tab and for `pitwall system`.
type cpuReading struct {
	at time.Time
	// youngest is the Start of the machine's youngest process.
	youngest uint64
	// sessions is by the id of the session.
	sessions map[string]map[state.ProcessID]cpuUse
}

// cpuUse is the time that one process has used.
type cpuUse struct {
	time   time.Duration
	parent state.ProcessID
}

func (s *Scan) readCPU() *cpuReading {
	reading := &cpuReading{at: s.readAt, sessions: map[string]map[state.ProcessID]cpuUse{}}
	for session, members := range s.members() {
		uses := map[state.ProcessID]cpuUse{}
		for _, p := range members {
			use := cpuUse{time: p.cpuTime()}
			if p.parent != nil {
				use.parent = p.parent.ProcessID
			}
			uses[p.ProcessID] = use
		}
		reading.sessions[session.ID] = uses
	}
	if len(s.all) > 0 {
		reading.youngest = s.all[len(s.all)-1].Start
	}
	return reading
}

// withCPU gives the machine with what each session has used between two readings.
func withCPU(machine state.Machine, before, now *cpuReading) state.Machine {
	machine.Sessions = slices.Clone(machine.Sessions)
	for i, tree := range machine.Sessions {
		machine.Sessions[i].CPU = now.shareSince(before, tree.Session)
	}
	return machine
}

// shareSince is the share of one core that a session has used since an earlier reading, or nil if
// either reading lacks the session.
func (r *cpuReading) shareSince(before *cpuReading, session string) *float64 {
	was, is := before.sessions[session], r.sessions[session]
	elapsed := r.at.Sub(before.at)
	if was == nil || is == nil || elapsed <= 0 {
		return nil
	}
	var used time.Duration
	for id, use := range is {
		// An older process that has only now joined the session used its time long ago.
		if earlier, known := was[id]; known || id.Start >= before.youngest {
			used += use.time - earlier.time
		}
	}
	for id, use := range was {
		// All the time of a child that has ended is now its parent's too, and not only what is new.
		if _, runs := is[id]; !runs && countsReapedChildren && hasAncestorIn(is, was, id) {
			used -= use.time
		}
	}
	return new(max(used, 0).Seconds() / elapsed.Seconds())
}

// hasAncestorIn reports whether any of the ancestors that a process had in an earlier reading still runs.
func hasAncestorIn(is, was map[state.ProcessID]cpuUse, id state.ProcessID) bool {
	for use, known := was[id]; known; use, known = was[use.parent] {
		if _, runs := is[use.parent]; runs {
			return true
		}
	}
	return false
}
