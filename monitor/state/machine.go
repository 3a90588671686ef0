package state

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// Reach is how the link to another machine stands.
type Reach string

// The states of a link.
const (
	// NotLinked is what a command says with no tray, since only a monitor that keeps watching holds links.
	NotLinked  Reach = "not_linked"
	Connecting Reach = "connecting"
	Connected  Reach = "connected"
	OutOfReach Reach = "out_of_reach"
)

// OtherMachine is one whose Pitwall this one talks to.
type OtherMachine struct {
	Name string `json:"name"`
	// Command is what `pitwall serve` is run through, such as ssh and the host's name.
	Command string `json:"command"`
	Reach   Reach  `json:"reach"`
	// Since is when it was last connected or lost.
	Since time.Time `json:"since"`
	// Trouble says why it is out of reach, and Remedy what to do about it.
	Trouble string `json:"trouble"`
	Remedy  string `json:"remedy"`
	// Version is that of its Pitwall.
	Version string `json:"version"`
}

// OtherMachine returns the one of that name, or nil.
func (s *Snapshot) OtherMachine(name string) *OtherMachine {
	for i := range s.Machines {
		if s.Machines[i].Name == name {
			return &s.Machines[i]
		}
	}
	return nil
}

// Here gives the Snapshot less the sessions, repositories, memory and processes of other machines.
func (s *Snapshot) Here() *Snapshot {
	if s == nil || len(s.Machines) == 0 {
		return s
	}
	isMarked := func(text string) bool {
		machine, _ := SplitMachine(text)
		return machine != ""
	}
	here := *s
	here.Machines = nil
	here.Sessions = without(s.Sessions, func(one Session) bool { return one.Machine != "" })
	here.Repos = without(s.Repos, func(r Repo) bool { return isMarked(r.Root) })
	here.Memory = without(s.Memory, func(m MemorySummary) bool { return isMarked(m.Dir) })
	here.EndedDoubts = without(s.EndedDoubts, func(d EndedDoubts) bool { return isMarked(d.Session) })
	here.Problems = without(s.Problems, func(p Problem) bool { return isMarked(p.Source) })
	here.System.Leaks = without(s.System.Leaks, func(l Leak) bool { return l.Machine() != "" })
	here.System.Others = nil
	return &here
}

func without[T any](all []T, unwanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), unwanted)
}

// MachineOrder adds a machine.
type MachineOrder struct {
	Name string
	// Prefix is put before `pitwall serve`. With none it is ssh and the Name.
	Prefix []string
	// Install says yes to a MachineAdded's Offer.
	Install bool
}

// MachineAdded is what came of a MachineOrder. With an Offer, nothing has been added yet.
type MachineAdded struct {
	Text string
	// Offer asks whether to copy Pitwall to a machine that has none.
	Offer string
}

// Ops on other machines.
const (
	// AddMachine tries the link, and saves the machine if that works.
	AddMachine    Op[MachineOrder, MachineAdded] = "add-machine"
	RemoveMachine Op[string, string]             = "remove-machine"
	// TryMachines tries at once each link that is down, and says how all stand.
	TryMachines Op[None, []OtherMachine] = "try-machines"
	// NearbyMachines lists those that could be added with one click, such as WSL's distributions.
	NearbyMachines Op[None, []MachineOrder] = "nearby-machines"
	// OnlyHere performs another Op, and never passes it on to another machine.
	OnlyHere Op[Button, json.RawMessage] = "only-here"
)

// OnMachine marks a path as another machine's, as in "box:/home/dev/shop". With no machine it is the path itself.
func OnMachine(machine, path string) string {
	if machine == "" || path == "" {
		return path
	}
	return machine + ":" + path
}

// SplitMachine undoes OnMachine. A machine's name has at least two letters, so a drive is never taken for one.
func SplitMachine(marked string) (machine, path string) {
	machine, path, found := strings.Cut(marked, ":")
	if !found || len(machine) < 2 || strings.ContainsAny(machine, `/\ `) {
		return "", marked
	}
	return machine, path
}

// HistoryPage is a part of one machine's history, on its way into another's ledger.
type HistoryPage struct {
	// Entries is in the ledger's own terms.
	Entries json.RawMessage `json:"entries"`
	// Next is the position to ask from next time, and More says that it is worth asking at once.
	Next string `json:"next"`
	More bool   `json:"more"`
}

// HistorySince gives what this machine's own history has gained or changed since a position. The
// empty position is the start.
const HistorySince Op[string, HistoryPage] = "history-since"
