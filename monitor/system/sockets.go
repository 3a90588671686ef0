package system

import (
	"errors"
	"math"
	"net/netip"
	"slices"
)

// socket is a TCP or Unix socket that listens, or that is one end of a connection.
type socket struct {
	// pids are the processes that hold it. There are none if the OS hides them, or if it is a
	// connection that its server has yet to accept.
	pids      []int
	listening bool
	// local and remote are set for TCP.
	local, remote netip.AddrPort
	// path is the name of a Unix listener, which the connections that it accepted carry too.
	path string
	// id and peer are the kernel's numbers for a Unix socket and for its other end.
	id, peer uint64
}

// unknownPeer is the peer of a Unix socket whose other end the OS does not name.
const unknownPeer = math.MaxUint64

// errNoUnixSockets comes with a list that has only the TCP sockets.
var errNoUnixSockets = errors.New("cannot list the Unix sockets")

// socketScope says which sockets to read.
type socketScope int

const (
	tcpListeners socketScope = iota
	allSockets
)

// connection is a client's connection to a listener on this machine.
type connection struct {
	listener *socket
	// accepted is the server's end.
	accepted *socket
	// clients hold the other end. There are none if it is another user's or on another machine.
	clients []int
}

// network is the machine's sockets at one moment, with each connection joined to its listener.
type network struct {
	sockets     []*socket
	connections []connection
	// unix holds the Unix sockets by id.
	unix map[uint64]*socket
	// err is set if some sockets could not be read, so that a server may have clients that do not show.
	err error
}

// network reads the sockets when they are first needed, since that takes a look at every open file.
func (s *Scan) network() *network {
	if s.sockets == nil {
		all, err := readSockets(s.ctx, s.all, allSockets)
		s.sockets = joinSockets(all)
		s.sockets.err = err
	}
	return s.sockets
}

func joinSockets(all []*socket) *network {
	n := &network{sockets: all, unix: map[uint64]*socket{}}
	type name struct {
		port uint16
		path string
	}
	listeners := map[name][]*socket{}
	tcp := map[[2]netip.AddrPort]*socket{}
	for _, one := range all {
		switch {
		case one.listening:
			key := name{one.local.Port(), one.path}
			listeners[key] = append(listeners[key], one)
		case one.isTCP():
			tcp[[2]netip.AddrPort{one.local, one.remote}] = one
		default:
			n.unix[one.id] = one
		}
	}
	for _, one := range all {
		if one.listening {
			continue
		}
		other := tcp[[2]netip.AddrPort{one.remote, one.local}]
		if !one.isTCP() {
			if one.peer == 0 { // The client has gone.
				continue
			}
			other = n.unix[one.peer]
		}
		for _, listener := range listeners[name{one.local.Port(), one.path}] {
			if !listener.takes(one.local.Addr()) {
				continue
			}
			joined := connection{listener: listener, accepted: one}
			if other != nil {
				joined.clients = other.pids
			}
			n.connections = append(n.connections, joined)
		}
	}
	return n
}

func (one *socket) isTCP() bool { return one.local.IsValid() }

// takes reports whether a listener takes connections that are made to that address.
func (one *socket) takes(address netip.Addr) bool {
	return one.local.Addr() == address || one.local.Addr().IsUnspecified()
}

func (one *socket) heldBy(all ...*process) bool {
	return slices.ContainsFunc(all, func(p *process) bool { return slices.Contains(one.pids, p.PID) })
}

// unixPaths lists the names of the Unix sockets that the processes listen on.
func (n *network) unixPaths(all ...*process) (paths []string) {
	for _, one := range n.sockets {
		if one.listening && one.path != "" && one.heldBy(all...) {
			paths = append(paths, one.path)
		}
	}
	return paths
}

// hasConnections reports whether anything is connected to a listener of p's.
func (n *network) hasConnections(p *process) bool {
	return slices.ContainsFunc(n.connections, func(c connection) bool { return c.listener.heldBy(p) })
}

// pairedWith lists the processes with which p shares a socket pair. A pair has no name to connect
// to, so its two ends come from one ancestor.
func (n *network) pairedWith(p *process) (pids []int) {
	for _, one := range n.sockets {
		other := n.unix[one.peer]
		isPair := one.peer != 0 && other != nil && one.path == "" && other.path == ""
		if isPair && one.heldBy(p) {
			pids = append(pids, other.pids...)
		}
	}
	return pids
}

// portMap holds the TCP ports that each pid listens on.
type portMap map[int][]int

func portsIn(all []*socket) portMap {
	ports := portMap{}
	for _, one := range all {
		if one.listening && one.isTCP() {
			for _, pid := range one.pids {
				ports[pid] = append(ports[pid], int(one.local.Port()))
			}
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
