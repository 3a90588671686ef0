package system

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// process is a row of the process table. Its text is raw. What costs a call of its own is read on
// demand, by the methods in the file for each OS.
type process struct {
	state.ProcessID
	ppid  int
	uid   int //nolint:unused,nolintlint // Only macOS lists it with the table.
	name  string
	bytes uint64
	// cpu is the processor time that it has used, where the table lists that. Use cpuTime.
	cpu time.Duration
	// sid is the leader of its POSIX session, which only Linux lists with the table. Use leader.
	sid int //nolint:unused,nolintlint // Other systems do not use it.
	// hasTerminal is set when it has a controlling terminal.
	hasTerminal bool
	// files counts its open files, once the sockets have been read on Linux.
	files int

	// clients are those whose programs and marks it is compared with.
	clients  []client.Client
	parent   *process
	children []*process
	marks    *marks
	origin   *origin
}

// table is the machine's processes at one moment. One goroutine at a time may use it.
type table struct {
	// all is oldest first, so a parent comes before its children.
	all    []*process
	readAt time.Time
	byPID  map[int]*process
}

func readTable() (*table, error) {
	all, err := snapshot()
	if err != nil {
		return nil, fmt.Errorf("cannot list the processes: %w", err)
	}
	all = oldestFirst(all)
	t := &table{all: all, readAt: time.Now(), byPID: make(map[int]*process, len(all))}
	for _, p := range all {
		t.byPID[p.PID] = p
	}
	for _, p := range all {
		// Windows keeps the pid of a parent that has ended, and a younger process may have it now.
		if parent := t.byPID[p.ppid]; parent != nil && parent.Start <= p.Start && !parent.under(p) {
			p.parent = parent
			parent.children = append(parent.children, p)
		}
	}
	return t, nil
}

// find returns the process with that identity, or nil.
func (t *table) find(id state.ProcessID) *process {
	if p := t.byPID[id.PID]; p != nil && p.ProcessID == id {
		return p
	}
	return nil
}

// oldestFirst orders processes, each once, so that a parent comes before its children.
func oldestFirst(all []*process) []*process {
	return slices.Compact(slices.SortedFunc(slices.Values(all), func(a, b *process) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.PID, b.PID))
	}))
}

// leadsTerminal reports whether p is the process that a terminal or a pane was opened to run.
func (p *process) leadsTerminal() bool { return p.hasTerminal && p.leader() == p.PID }

// Runs reports whether this very process still runs.
func Runs(id state.ProcessID) bool {
	p, runs := lookup(id.PID)
	return runs && p.Start == id.Start
}

// lineage yields p and then its ancestors.
func (p *process) lineage() iter.Seq[*process] {
	return func(yield func(*process) bool) {
		for at := p; at != nil && yield(at); {
			at = at.parent
		}
	}
}

// under reports whether p is top or one of its descendants.
func (p *process) under(top *process) bool {
	for at := range p.lineage() {
		if at == top {
			return true
		}
	}
	return false
}

// tree lists p and its descendants, parents first. It leaves out the branches that fail keep.
func (p *process) tree(keep func(*process) bool) []*process {
	all := []*process{p}
	for i := 0; i < len(all); i++ {
		for _, child := range all[i].children {
			if keep(child) {
				all = append(all, child)
			}
		}
	}
	return all
}

func identities(all []*process) []state.ProcessID {
	ids := make([]state.ProcessID, len(all))
	for i, p := range all {
		ids[i] = p.ProcessID
	}
	return ids
}

// title is the name to show. The kernel's is cut at 15 or 16 bytes, is that of the main thread in
// Node 24 and later, and is a version number for Claude Code's native build.
func (p *process) title() string {
	if len(p.name) < 15 && p.name != "MainThread" && strings.Trim(p.name, "0123456789.") != "" {
		return p.name
	}
	if args := p.args(); len(args) > 0 {
		if whole := filepath.Base(args[0]); len(p.name) < 15 || p.name == "node-MainThread" || strings.HasPrefix(whole, p.name) {
			return whole
		}
	}
	return p.name
}

// splitList reads strings that each end in a zero byte.
func splitList(list []byte) []string {
	if list = bytes.TrimRight(list, "\x00"); len(list) == 0 {
		return nil
	}
	return strings.Split(string(list), "\x00")
}

// parseProcArgs reads macOS's kern.procargs2: a count, the program, padding, arguments, variables.
func parseProcArgs(raw []byte) (program string, args, environ []string) {
	if len(raw) < 4 {
		return "", nil, nil
	}
	path, rest, _ := bytes.Cut(raw[4:], []byte{0})
	list := splitList(bytes.TrimLeft(rest, "\x00"))
	count := min(uint64(binary.LittleEndian.Uint32(raw)), uint64(len(list)))
	return string(path), list[:count], list[count:]
}
