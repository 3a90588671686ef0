package system

import (
	"cmp"
	"context"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// abandoned reports whether an ended session left p, and p may be offered for killing.
func (s *Scan) abandoned(p *process) bool {
	from := s.originOf(p)
	return from.ended && !from.hosted && s.refusal(p) == ""
}

// leakAt lists the processes of the leak whose topmost one is top, or none if that is no leak.
func (s *Scan) leakAt(top *process) []*process {
	all := top.tree(s.abandoned)
	kept := slices.ContainsFunc(all, func(p *process) bool { return slices.Contains(s.Kept, p.ProcessID) })
	// A shell that only waits for the editor or the Pitwall that it opened belongs to that.
	waits := !slices.ContainsFunc(all, func(p *process) bool { return !shells.has(p) }) &&
		len(top.tree(func(*process) bool { return true })) > len(all)
	if kept || waits {
		return nil
	}
	return all
}

func (s *Scan) leaked(p *process) bool {
	if !s.abandoned(p) {
		return false
	}
	for p.parent != nil && s.abandoned(p.parent) {
		p = p.parent
	}
	return s.leakAt(p) != nil
}

// Leaks lists what ended sessions left running, oldest first.
func (s *Scan) Leaks(ctx context.Context) (leaks []state.Leak) {
	var groups [][]*process
	for _, p := range s.all {
		if s.abandoned(p) && (p.parent == nil || !s.abandoned(p.parent)) {
			if all := s.leakAt(p); all != nil {
				groups = append(groups, all)
			}
		}
	}
	ports := portsOf(ctx, slices.Concat(groups...))
	for _, all := range groups {
		// The user knows a leak by its server, not by the npm and the shells above that.
		face := slices.MaxFunc(all, func(a, b *process) int {
			return cmp.Or(cmp.Compare(weight(a, ports), weight(b, ports)), cmp.Compare(a.resident(), b.resident()))
		})
		rest := slices.DeleteFunc(slices.Clone(all), func(p *process) bool { return p == face })
		leaks = append(leaks, state.Leak{
			Processes: identities(append([]*process{face}, rest...)), Name: face.label(), Cwd: face.cwd(),
			Ports: ports.of(all...), Session: redact.Line(s.originOf(face).session, 64),
			StartedAt: all[0].startedAt(), Bytes: totalBytes(all),
		})
	}
	return leaks
}

func weight(p *process, ports portMap) int {
	switch {
	case len(ports[p.PID]) > 0:
		return 2
	case shells.has(p):
		return 0
	default:
		return 1
	}
}
