package system

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// lsofFields asks for the pid, and for each file its descriptor, type, kernel address, name and
// TCP state.
const lsofFields = "-FpftdnT"

// lsofFile is one open socket of one process, as lsof describes it.
type lsofFile struct {
	pid                        int
	kind, address, name, state string
}

// parseLsof reads the output of lsof with lsofFields, which is how macOS lists sockets.
func parseLsof(out string) (all []*socket) {
	// Processes that share a socket each list it.
	shared := map[lsofFile]*socket{}
	for _, file := range lsofFiles(out) {
		pid := file.pid
		file.pid = 0
		if _, known := shared[file]; !known {
			shared[file] = file.socket()
			if shared[file] != nil {
				all = append(all, shared[file])
			}
		}
		if one := shared[file]; one != nil && !slices.Contains(one.pids, pid) {
			one.pids = append(one.pids, pid)
		}
	}
	// A Unix socket shows either its path or its peer, and no state. One with a path is an accepted
	// connection if another points at it. Of the rest, the first with a path is its listener, and
	// the others are connections whose clients are another user's.
	pointsAt := map[uint64]uint64{}
	for _, one := range all {
		if one.peer != 0 {
			pointsAt[one.peer] = one.id
		}
	}
	hasListener := map[string]bool{}
	for _, one := range all {
		switch {
		case one.path == "":
		case pointsAt[one.id] != 0:
			one.peer = pointsAt[one.id]
		case hasListener[one.path]:
			one.peer = unknownPeer
		default:
			one.listening = true
			hasListener[one.path] = true
		}
	}
	return all
}

func lsofFiles(out string) (files []lsofFile) {
	pid := 0
	file := &lsofFile{}
	for line := range strings.FieldsFuncSeq(out, func(r rune) bool { return r == '\n' }) {
		switch value := line[1:]; line[0] {
		case 'p':
			pid, _ = strconv.Atoi(value)
		case 'f':
			files = append(files, lsofFile{pid: pid})
			file = &files[len(files)-1]
		case 't':
			file.kind = value
		case 'd':
			file.address = value
		case 'n':
			file.name = value
		case 'T':
			if state, isState := strings.CutPrefix(value, "ST="); isState {
				file.state = state
			}
		}
	}
	return files
}

// socket is nil for a TCP socket that neither listens nor is connected.
func (f lsofFile) socket() *socket {
	local, remote, connected := strings.Cut(f.name, "->")
	if f.kind == "unix" {
		one := &socket{}
		one.id, _ = strconv.ParseUint(f.address, 0, 64)
		if connected {
			one.peer, _ = strconv.ParseUint(remote, 0, 64) // It is "(none)" once the peer has gone.
		} else {
			one.path = f.name
		}
		return one
	}
	one := &socket{listening: f.state == "LISTEN", local: f.endpoint(local), remote: f.endpoint(remote)}
	if one.isTCP() && (one.listening || f.state == "ESTABLISHED") {
		return one
	}
	return nil
}

// endpoint reads "127.0.0.1:80", "[::1]:80" or "*:80". For anything else its result is not valid.
func (f lsofFile) endpoint(text string) netip.AddrPort {
	wildcard := "0.0.0.0"
	if f.kind == "IPv6" {
		wildcard = "[::]"
	}
	parsed, _ := netip.ParseAddrPort(strings.Replace(text, "*", wildcard, 1))
	return netip.AddrPortFrom(parsed.Addr().Unmap(), parsed.Port())
}
