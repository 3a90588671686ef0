package state

import "time"

// TopicSystem is held while the System tab shows.
const TopicSystem Topic = "system"

// ProcessID names one process for good: a pid alone can be reused.
type ProcessID struct {
	PID   int    `json:"pid"`
	Start uint64 `json:"start"`
}

// System is the machine's memory, processes and ports.
type System struct {
	RAM   RAM    `json:"ram"`
	Leaks []Leak `json:"leaks"`
}

// RAM is in bytes. A Total of 0 means unknown.
type RAM struct {
	Total uint64 `json:"total"`
	Used  uint64 `json:"used"`
}

// Leak is what an ended session left running.
type Leak struct {
	// Processes are all that Kill would signal, the one that names the leak first.
	Processes []ProcessID `json:"processes"`
	Name      string      `json:"name"`
	Cwd       string      `json:"cwd"`
	Ports     []int       `json:"ports"`
	Session   string      `json:"session"`
	StartedAt time.Time   `json:"started_at"`
	Bytes     uint64      `json:"bytes"`
}

// SessionUsage is what a session and its children take of the machine.
type SessionUsage struct {
	// Bytes is nil until the processes have been scanned.
	Bytes *uint64 `json:"bytes"`
}

// KillOrder names the processes that the user agreed to end.
type KillOrder struct {
	Processes []ProcessID
	// Force sends KILL in place of TERM.
	Force bool
}

// KillResult is what came of a KillOrder.
type KillResult struct {
	// Text says what happened, and whether the ports are really free.
	Text string
	// Survivors outlived the wait; ask again before forcing them.
	Survivors []ProcessID
	// Supervisor restarted what was killed, and can be offered next.
	Supervisor *ProcessID
}

// Actions on processes.
const (
	Kill Op[KillOrder, KillResult] = "kill"
	// Keep stops these processes from showing as leaked.
	Keep Op[[]ProcessID, None] = "keep"
	// Show brings forward the terminal of the session with that id. Where it cannot, the
	// result says where to look; otherwise it is empty.
	Show Op[string, string] = "show"
)
