package system

import (
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// clientsOf lists who is connected to the servers from outside their own trees: first the
// processes of this user, oldest first, and then those that cannot be named. It is never nil.
func (s *Scan) clientsOf(servers ...*process) []state.Client {
	var named []*process
	var unnamed []state.Client
	for _, c := range s.network().connections {
		if !s.serves(c, servers) {
			continue
		}
		holders := s.withPIDs(c.clients)
		if len(holders) == 0 {
			unnamed = append(unnamed, state.Client{Address: c.remoteAddress()})
		}
		for _, holder := range holders {
			if !s.belongsTo(holder, servers) {
				named = append(named, holder)
			}
		}
	}
	clients := []state.Client{}
	for _, p := range oldestFirst(named) {
		client := state.Client{PID: p.PID, Name: p.label()}
		if live := s.originOf(p).live; live != nil {
			client.Session = live.ID
			client.SessionName = live.Name
		}
		clients = append(clients, client)
	}
	slices.SortFunc(unnamed, func(a, b state.Client) int { return strings.Compare(a.Address, b.Address) })
	return append(clients, slices.Compact(unnamed)...)
}

// serves reports whether one of the servers holds the connection, or listens for the forked worker
// that does. Two servers can listen under one name, so the listener alone does not tell.
func (s *Scan) serves(c connection, servers []*process) bool {
	if c.accepted.heldBy(servers...) {
		return true
	}
	if !c.listener.heldBy(servers...) {
		return false
	}
	workers := s.withPIDs(c.accepted.pids)
	return len(workers) == 0 || slices.ContainsFunc(workers, func(worker *process) bool { return slices.ContainsFunc(servers, worker.under) })
}

// belongsTo reports whether p is in the tree of one of the servers. A browser that a dev server
// opened is the user's, although it is a descendant.
func (s *Scan) belongsTo(p *process, servers []*process) bool {
	for above := range p.lineage() {
		if slices.Contains(servers, above) {
			return true
		}
		if s.isWorkedIn(above) {
			return false
		}
	}
	return false
}

// workersOf lists the descendants of the servers that hold a connection for them, as Postgres's do.
func (s *Scan) workersOf(servers []*process) []*process {
	var workers []*process
	for _, c := range s.network().connections {
		if c.listener.heldBy(servers...) {
			workers = append(workers, s.withPIDs(c.accepted.pids)...)
		}
	}
	return slices.DeleteFunc(oldestFirst(workers), func(p *process) bool {
		return slices.Contains(servers, p) || !s.belongsTo(p, servers) || s.refusal(p) != ""
	})
}

// withPIDs finds the processes that have these pids and that may be shown.
func (s *Scan) withPIDs(pids []int) (all []*process) {
	for _, pid := range pids {
		if p := s.byPID[pid]; p != nil && s.visible(p) {
			all = append(all, p)
		}
	}
	return all
}

// remoteAddress is where a client connects from, or empty for one on this machine.
func (c connection) remoteAddress() string {
	from := c.accepted.remote.Addr()
	if !from.IsValid() || from.IsLoopback() || from == c.accepted.local.Addr() {
		return ""
	}
	return from.String()
}
