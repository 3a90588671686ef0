package system

import (
	"cmp"
	"slices"
	"sync"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A leftover is a tree of processes that an ended session left running, less the branches that the
// user works in. With clients it is in use, and with none it is a leak.
type leftover struct {
	// all has the root first, and parents before their children.
	all     []*process
	clients []state.Client
	// doubt is the result of Scan.doubt, worked out once.
	doubt func() string
}

func (l *leftover) leaked() bool { return l != nil && len(l.clients) == 0 }

// abandoned reports whether an ended session left p, and p may be offered for killing. The prompt
// of a detached pane is left out: it ignores TERM, and holds next to nothing.
func (s *Scan) abandoned(p *process) bool {
	if p == nil {
		return false
	}
	from := s.originOf(p)
	if !from.abandoned() || s.refusal(p) != "" {
		return false
	}
	return !from.detached || !p.isPrompt()
}

// leftoverOf finds the leftover that p is part of, or nil.
func (s *Scan) leftoverOf(p *process) *leftover {
	if !s.abandoned(p) {
		return nil
	}
	root := p
	for s.abandoned(root.parent) {
		root = root.parent
	}
	found, known := s.leftovers[root]
	if !known {
		switch all := root.tree(s.abandoned); {
		case s.isKept(all):
			s.keptTrees = append(s.keptTrees, s.newLeftover(all))
		case !s.isWanted(all):
			found = s.newLeftover(all)
		}
		s.leftovers[root] = found
	}
	return found
}

func (s *Scan) newLeftover(all []*process) *leftover {
	found := &leftover{all: all, clients: s.clientsOf(all...)}
	found.doubt = sync.OnceValue(func() string { return s.doubt(found) })
	return found
}

// isKept reports whether the user has kept any of a tree.
func (s *Scan) isKept(all []*process) bool {
	return slices.ContainsFunc(all, func(p *process) bool { return slices.Contains(s.Kept, p.ProcessID) })
}

// isWanted reports whether an abandoned tree has a reason of its own to run.
func (s *Scan) isWanted(all []*process) bool {
	// A shell that only waits for the editor or the Pitwall that it opened belongs to that.
	onlyShells := !slices.ContainsFunc(all, func(p *process) bool { return !shells.has(p) })
	waits := onlyShells && len(childrenOutside(all)) > 0
	return waits || s.isUsersHelper(all)
}

// childrenOutside lists the children of the processes that are not among them.
func childrenOutside(all []*process) (children []*process) {
	for _, p := range all {
		children = append(children, p.children...)
	}
	return slices.DeleteFunc(children, func(child *process) bool { return slices.Contains(all, child) })
}

// allLeftovers lists them oldest first.
func (s *Scan) allLeftovers() (all []*leftover) {
	for _, p := range s.all {
		if found := s.leftoverOf(p); found != nil && found.all[0] == p {
			all = append(all, found)
		}
	}
	return all
}

// Leftovers lists what ended sessions left running, oldest first: the leaks, and apart from them
// the servers that have clients.
func (s *Scan) Leftovers() (leaks, inUse []state.Leak) {
	for _, found := range s.allLeftovers() {
		if found.leaked() {
			leaks = append(leaks, s.describeLeftover(found))
		} else {
			inUse = append(inUse, s.describeLeftover(found))
		}
	}
	return leaks, inUse
}

// KeptLeftovers lists what ended sessions left that the user has kept, oldest first.
func (s *Scan) KeptLeftovers() (kept []state.Leak) {
	s.allLeftovers() // It finds the kept trees too.
	for _, found := range s.keptTrees {
		kept = append(kept, s.describeLeftover(found))
	}
	slices.SortStableFunc(kept, func(a, b state.Leak) int { return a.StartedAt.Compare(b.StartedAt) })
	return kept
}

func (s *Scan) describeLeftover(found *leftover) state.Leak {
	ports := portsIn(s.network().sockets)
	main := s.mainProcess(found, ports)
	rest := slices.DeleteFunc(slices.Clone(found.all), func(p *process) bool { return p == main })
	from := s.originOf(main)
	return state.Leak{
		Processes: identities(append([]*process{main}, rest...)), Name: main.label(), Cwd: main.cwd(),
		Ports: ports.of(found.all...), Session: redact.Line(from.session, 64), SessionName: s.endedName(from),
		StartedAt: found.all[0].startedAt(), Bytes: totalBytes(found.all),
		Likely: from.likely, Doubt: found.doubt(), Clients: found.clients,
	}
}

// mainProcess picks the process that the user knows a leftover by: its server, and not the npm and the
// shells above that, nor the workers below it.
func (s *Scan) mainProcess(found *leftover, ports portMap) *process {
	weight := func(p *process) int {
		switch {
		case len(ports[p.PID]) > 0:
			return 4
		case len(s.network().unixPaths(p)) > 0:
			return 3
		case shells.has(p):
			return 0
		case plumbing.has(p):
			return 1
		default:
			return 2
		}
	}
	return slices.MaxFunc(found.all, func(a, b *process) int { return cmp.Compare(weight(a), weight(b)) })
}
