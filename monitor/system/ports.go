package system

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// socket is a listening TCP socket in one process. pid is 0 when its holder was not found.
type socket struct {
	pid, port int
	address   string
}

// portMap holds the ports that each pid listens on.
type portMap map[int][]int

// portsOf looks only at these processes. Ports that cannot be listed are left out.
func portsOf(ctx context.Context, all []*process) portMap {
	ports := portMap{}
	if len(all) > 0 {
		found, _ := sockets(ctx, all)
		for _, one := range found {
			ports[one.pid] = append(ports[one.pid], one.port)
		}
	}
	return ports
}

// of lists the ports of the processes in order, each once.
func (m portMap) of(all ...*process) (ports []int) {
	for _, p := range all {
		ports = append(ports, m[p.PID]...)
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}

// Listeners lists every TCP listener, one row for each process and port, by port.
func (s *Scan) Listeners(ctx context.Context) ([]state.Listener, error) {
	rows, err := s.listeners(ctx, slices.DeleteFunc(slices.Clone(s.all), func(p *process) bool { return !s.visible(p) }), !s.Demo)
	s.nameContainers(ctx, rows)
	return rows, err
}

// listeners lists the ports of these processes, and with hidden those whose holder is unknown.
func (s *Scan) listeners(ctx context.Context, among []*process, hidden bool) (rows []state.Listener, err error) {
	found, err := sockets(ctx, among)
	if err != nil {
		return nil, fmt.Errorf("cannot list the ports: %w", err)
	}
	slices.SortFunc(found, func(a, b socket) int {
		return cmp.Or(cmp.Compare(a.port, b.port), cmp.Compare(a.pid, b.pid), cmp.Compare(a.address, b.address))
	})
	described := map[int]state.Process{}
	for _, p := range among {
		if slices.ContainsFunc(found, func(one socket) bool { return one.pid == p.PID }) {
			described[p.PID] = s.describe(p)
		}
	}
	if hidden {
		described[0] = state.Process{Refusal: words.RefusedHidden}
	}
	for _, one := range slices.Compact(found) {
		holder, wanted := described[one.pid]
		if last := len(rows) - 1; last >= 0 && rows[last].Port == one.port && rows[last].PID == one.pid {
			rows[last].Addresses = append(rows[last].Addresses, one.address)
		} else if wanted {
			rows = append(rows, state.Listener{Process: holder, Port: one.port, Addresses: []string{one.address}})
		}
	}
	return rows, nil
}

// ListenersUnder lists the servers that run in dir or below it. An editor or a Claude Code that
// listens there is not one.
func ListenersUnder(ctx context.Context, dir string) ([]state.Listener, error) {
	s, err := World{}.Scan()
	if err != nil {
		return nil, err
	}
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		dir = target
	}
	among := slices.DeleteFunc(slices.Clone(s.all), func(p *process) bool {
		rest, err := filepath.Rel(dir, p.cwd())
		return err != nil || !filepath.IsLocal(rest) || p.isHost() || p.isClaude() || p.isForwarder()
	})
	if len(among) == 0 {
		return nil, nil
	}
	return s.listeners(ctx, among, false)
}

// parseLsof reads the output of `lsof -Fptn`, which is how macOS lists sockets.
func parseLsof(out string) (found []socket) {
	pid, wildcard := 0, ""
	for line := range strings.FieldsSeq(out) {
		switch value := line[1:]; line[0] {
		case 'p':
			pid, _ = strconv.Atoi(value)
		case 't':
			if wildcard = "0.0.0.0"; value == "IPv6" {
				wildcard = "::"
			}
		case 'n':
			host, number, _ := net.SplitHostPort(value)
			if port, err := strconv.Atoi(number); err == nil {
				found = append(found, socket{pid: pid, port: port, address: strings.Replace(host, "*", wildcard, 1)})
			}
		}
	}
	return found
}
