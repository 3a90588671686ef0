package system

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// Listeners lists every TCP listener with its clients, one row for each process and port, by port.
func (s *Scan) Listeners() ([]state.Listener, error) {
	n := s.network()
	if n.err != nil && !errors.Is(n.err, errNoUnixSockets) {
		return nil, portsError(n.err)
	}
	rows := s.listenerRows(n.sockets, s.visible, !s.Demo)
	for i := range rows {
		row := &rows[i]
		p := s.byPID[row.PID]
		switch {
		case p == nil:
		case row.Claude:
			// Claude Code serves the tools that a mod registers to itself, over loopback.
			row.Refusal = cmp.Or(row.Refusal, words.RefusedSessionPort)
		case s.leftoverOf(p) != nil:
			row.Clients = s.leftoverOf(p).clients
		default:
			row.Clients = s.clientsOf(p)
		}
	}
	s.nameContainers(rows)
	return rows, nil
}

// Agree reports whether the leaked rows and the leaks have the same processes on the same ports.
func Agree(rows []state.Listener, leaks []state.Leak) bool {
	holds := func(leak state.Leak, row state.Listener) bool {
		return slices.Contains(leak.Processes, row.ProcessID) && slices.Contains(leak.Ports, row.Port)
	}
	for _, row := range rows {
		if row.Leaked != slices.ContainsFunc(leaks, func(leak state.Leak) bool { return holds(leak, row) }) {
			return false
		}
	}
	for _, leak := range leaks {
		for _, port := range leak.Ports {
			if !slices.ContainsFunc(rows, func(row state.Listener) bool { return row.Port == port && holds(leak, row) }) {
				return false
			}
		}
	}
	return true
}

func portsError(err error) error { return fmt.Errorf("cannot list the ports: %w", err) }

// listenerRows describes the TCP listeners of the wanted processes, and with hidden also those
// whose holder is unknown.
func (s *Scan) listenerRows(all []*socket, wanted func(*process) bool, hidden bool) (rows []state.Listener) {
	type place struct{ port, pid int }
	addresses := map[place][]string{}
	for _, one := range all {
		if !one.listening || !one.isTCP() {
			continue
		}
		pids := one.pids
		if len(pids) == 0 {
			pids = []int{0}
		}
		for _, pid := range pids {
			at := place{int(one.local.Port()), pid}
			addresses[at] = append(addresses[at], one.local.Addr().String())
		}
	}
	for at, list := range addresses {
		slices.Sort(list)
		row := state.Listener{Port: at.port, Addresses: slices.Compact(list)}
		switch p := s.byPID[at.pid]; {
		case p != nil && wanted(p):
			row.Process = s.describe(p)
		case at.pid == 0 && hidden:
			row.Refusal = words.RefusedHidden
		default:
			continue
		}
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b state.Listener) int { return cmp.Or(cmp.Compare(a.Port, b.Port), cmp.Compare(a.PID, b.PID)) })
	return rows
}

// ListenersUnder lists the servers that run in dir or below it. An editor or one of the clients
// that listens there is not one.
func ListenersUnder(ctx context.Context, dir string, clients ...client.Client) ([]state.Listener, error) {
	s, err := World{Clients: clients}.Scan(ctx)
	if err != nil {
		return nil, err
	}
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		dir = target
	}
	among := slices.DeleteFunc(slices.Clone(s.all), func(p *process) bool {
		return !isInside(p.cwd(), dir) || p.isHost() || p.isClaude() || p.isForwarder()
	})
	if len(among) == 0 {
		return nil, nil
	}
	all, err := readSockets(ctx, among, tcpListeners)
	if err != nil {
		return nil, portsError(err)
	}
	return s.listenerRows(all, func(p *process) bool { return slices.Contains(among, p) }, false), nil
}

// isInside reports whether path is dir or lies below it.
func isInside(path, dir string) bool {
	rest, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rest)
}
