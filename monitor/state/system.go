package state

import (
	"slices"
	"time"
)

// TopicSystem is held while the System tab shows.
const TopicSystem Topic = "system"

// ProcessID names one process for good: a pid alone can be reused.
type ProcessID struct {
	PID   int    `json:"pid"`
	Start uint64 `json:"start"`
	// Machine is empty for a process of this one.
	Machine string `json:"machine,omitempty"`
}

// System is the machine's memory, processes and ports.
type System struct {
	RAM   RAM    `json:"ram"`
	Leaks []Leak `json:"leaks"`
	// Scanned is false until the first look for leaks has finished.
	Scanned bool `json:"scanned"`
	// Machine is set while TopicSystem is held.
	Machine *Machine `json:"machine,omitempty"`
	// Others has the same of each other machine that is in reach, by name.
	Others map[string]*Machine `json:"others,omitempty"`
}

// RAM is in bytes. A Total of 0 means unknown.
type RAM struct {
	Total uint64 `json:"total"`
	Used  uint64 `json:"used"`
}

// Machine is all that the System tab shows.
type Machine struct {
	Memory MachineRAM `json:"memory"`
	// Celsius is nil where there is no sensor.
	Celsius *float64 `json:"celsius"`
	// Sessions are the live ones that have a process here, oldest first.
	Sessions []SessionTree `json:"sessions"`
	Leaks    []Leak        `json:"leaks"`
	// InUse is what ended sessions left that has clients, and so is not leaked.
	InUse []Leak `json:"in_use"`
	// Kept is what ended sessions left that the user has chosen to keep.
	Kept      []Leak     `json:"kept"`
	Listeners []Listener `json:"listeners"`
	Biggest   []Process  `json:"biggest"`
}

// MachineRAM is the RAM as the OS's own monitor counts it.
type MachineRAM struct {
	RAM
	// Parts add up to Total: those in use, then those that are available.
	Parts []RAMPart `json:"parts"`
	Swap  RAM       `json:"swap"`
	// Pressure is macOS's verdict, and elsewhere goes by the share in use.
	Pressure Level `json:"pressure"`
}

// RAMPart is one kind of memory, under the OS's name for it.
type RAMPart struct {
	Name  string `json:"name"`
	Bytes uint64 `json:"bytes"`
	InUse bool   `json:"in_use"`
}

// Process is a running program.
type Process struct {
	ProcessID
	Name    string `json:"name"`
	Command string `json:"command"`
	// Cwd is a real path. Show it through words.Path.
	Cwd       string    `json:"cwd"`
	StartedAt time.Time `json:"started_at"`
	Bytes     uint64    `json:"bytes"`
	// Session is the one that started it, or that it is. SessionName is set while that is live.
	Session     string `json:"session"`
	SessionName string `json:"session_name"`
	// EndedName is the project and title of a Session that has ended, while it has a transcript.
	EndedName string `json:"ended_name"`
	// Claude is set for a session's own process.
	Claude bool `json:"claude"`
	Leaked bool `json:"leaked"`
	// Likely is set when Session is known only from where and when the process started.
	Likely bool `json:"likely"`
	// Refusal says why Kill is not offered, and is empty when it is.
	Refusal string `json:"refusal"`
}

// Listener is a process and a TCP port that it listens on. PID is 0 when the OS hides the process.
type Listener struct {
	Process
	Port      int      `json:"port"`
	Addresses []string `json:"addresses"`
	// Container is the one that the port is forwarded to.
	Container string `json:"container"`
	// Clients are connected to the server, on this port or another way. It is nil when unknown.
	Clients []Client `json:"clients"`
}

// Client is connected to a server, and is outside that server's own tree.
type Client struct {
	// PID is 0 and Name is empty for a client of another user or on another machine.
	PID  int    `json:"pid"`
	Name string `json:"name"`
	// Session is the live session that started the client, if one did.
	Session     string `json:"session"`
	SessionName string `json:"session_name"`
	// Address is set for a client on another machine.
	Address string `json:"address"`
}

// SessionTree is a session's own process, and the RAM and CPU of all that it has started.
type SessionTree struct {
	Process
	Children int `json:"children"`
	// TotalBytes includes the session's own.
	TotalBytes uint64 `json:"total_bytes"`
	// CPU is the share of one core that they have used lately, so 2.5 is two and a half cores. It is nil
	// until they have been read twice.
	CPU *float64 `json:"cpu"`
}

// Leak is what an ended session left running.
type Leak struct {
	// Processes are all that Kill would signal, the one that names the leak first.
	Processes []ProcessID `json:"processes"`
	Name      string      `json:"name"`
	Cwd       string      `json:"cwd"`
	Ports     []int       `json:"ports"`
	Session   string      `json:"session"`
	// SessionName is the session's project and title, while it has a transcript.
	SessionName string    `json:"session_name"`
	StartedAt   time.Time `json:"started_at"`
	Bytes       uint64    `json:"bytes"`
	// Likely is set when Session is known only from where and when the processes started.
	Likely bool `json:"likely"`
	// Doubt says why it may still be wanted. With a doubt, it is ended only after a question.
	Doubt string `json:"doubt"`
	// Clients is empty except in Machine.InUse and Machine.Kept.
	Clients []Client `json:"clients"`
}

// Machine is where the leak is, and is empty for this one.
func (l Leak) Machine() string { return l.Processes[0].Machine }

// SessionUsage is what a session and its children take of the machine.
type SessionUsage struct {
	// Bytes is nil unless TopicSystem is held.
	Bytes *uint64 `json:"bytes"`
}

// KillTarget is what the user pointed at: a port, a pid or known processes.
type KillTarget struct {
	Port, PID int
	// Machine is where the Port or the PID is, and is empty for this one.
	Machine   string
	Processes []ProcessID
}

// ConcernKind is a kind of reason to ask before a kill.
type ConcernKind string

// The kinds of Concern.
const (
	// ConcernClients is for a process that has clients.
	ConcernClients ConcernKind = "clients"
	// ConcernSession is for a live session, or what it started.
	ConcernSession ConcernKind = "session"
	// ConcernDoubt is for a process that Pitwall cannot place.
	ConcernDoubt ConcernKind = "doubt"
)

// Concern is something that the user has to be told before a kill.
type Concern struct {
	Kind ConcernKind
	Text string
}

// KillStep says how far a kill has got, and so which answer given in advance applies to a question.
type KillStep string

// The steps of a kill.
const (
	// KillStepTerm asks to send TERM to the target.
	KillStepTerm KillStep = "term"
	// KillStepForce asks to send KILL to what is left of the target.
	KillStepForce KillStep = "force"
	// KillStepSupervisor asks to send either signal to a supervisor that restarted the target. The
	// user did not name that process, so no answer given in advance applies.
	KillStepSupervisor KillStep = "supervisor"
)

// KillQuestion is one question of a kill, ready to show. A kill is a chain of them: AskKill gives
// the first, a yes sends its Order to Kill, and the KillResult may hold the next. A surface shows
// the texts and sends the Order unchanged; it decides nothing about what follows.
type KillQuestion struct {
	Step KillStep
	// Reason says what came of the previous order. It is empty when a kill begins.
	Reason string
	// Lines describe each process that a yes may signal.
	Lines []string
	// Warning tells of the concerns that a yes accepts.
	Warning string
	// Text is the question itself, and Label is the text of the button that answers yes.
	Text  string
	Label string
	Order KillOrder
}

// KillOrder names the processes that the user agreed to end.
type KillOrder struct {
	Processes []ProcessID
	// Force sends KILL in place of TERM.
	Force bool
	// Supervisor is set when the processes restarted the target, and are not the target itself.
	Supervisor bool
	// Accepted are the concerns of the question that the user answered. With none, the order ends
	// only a leak that Pitwall is sure of.
	Accepted []Concern
}

// Accepts reports whether the user was told of a concern of this kind. It goes by kind, since the
// clients of a busy server change between any question and its answer. Whoever would cut clients
// off has also accepted any lesser doubt.
func (o KillOrder) Accepts(concern Concern) bool {
	return slices.ContainsFunc(o.Accepted, func(accepted Concern) bool {
		lesser := accepted.Kind == ConcernClients && concern.Kind == ConcernDoubt
		return lesser || accepted.Kind == concern.Kind
	})
}

// KillResult is what came of a KillOrder.
type KillResult struct {
	// Text says what happened, and whether the ports are really free.
	Text string
	// Done is set when all have ended for good and their ports are free.
	Done bool
	// Next is the question that follows. A result that is not Done and has none is a failure that
	// Pitwall can do no more about.
	Next *KillQuestion
}

// Terminal is what a session's machine knows of the terminal that shows it.
type Terminal struct {
	Session Session
	// SSHPort is the port from which the ssh connection that shows it was made, or 0.
	SSHPort int
	// TmuxSocket is that of the tmux that it runs in, if any.
	TmuxSocket string
}

// FindTerminal tells another machine where a session's terminal is, having had tmux select its pane.
const FindTerminal Op[SessionRef, Terminal] = "find-terminal"

// Queries about processes.
const (
	// Survey and Ports take the name of another machine, or nothing for this one.
	Survey Op[string, Machine]    = "machine"
	Ports  Op[string, []Listener] = "ports"
	// AskKill fails, with the reason, for a target that is never offered.
	AskKill Op[KillTarget, KillQuestion] = "ask-kill"
)

// Actions on processes.
const (
	Kill Op[KillOrder, KillResult] = "kill"
	// Keep stops these processes from showing as leaked.
	Keep Op[[]ProcessID, None] = "keep"
	// StopKeeping undoes Keep.
	StopKeeping Op[[]ProcessID, None] = "stop-keeping"
)
