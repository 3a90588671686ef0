package state

import (
	"encoding/json"
	"strings"
	"time"
)

// Reach is how the link to another machine stands.
type Reach string

// The states of a link.
const (
	Connecting Reach = "connecting"
	Connected  Reach = "connected"
	OutOfReach Reach = "out_of_reach"
)

// OtherMachine is one whose Pitwall this one talks to.
type OtherMachine struct {
	Name string `json:"name"`
	// Command is what `pitwall serve` is run through, such as ssh and the host's name.
	Command []string `json:"command"`
	Reach   Reach    `json:"reach"`
	// Since is when it was last connected or lost.
	Since time.Time `json:"since"`
	// Trouble says why it is out of reach, and Remedy what to do about it.
	Trouble string `json:"trouble"`
	Remedy  string `json:"remedy"`
	// Version is that of its Pitwall.
	Version string `json:"version"`
}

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
	if !found || len(machine) < 2 || strings.ContainsAny(machine, `/\`) {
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
