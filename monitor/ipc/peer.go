package ipc

import (
	"net"
)

// A Gatekeeper is a Backend that knows some processes to act for the user. Serve marks their Ops with
// state.AsUser, and never those of another process or of one that the OS does not name.
type Gatekeeper interface {
	ActsForUser(pid int) bool
}

// peerIs reports whether the other end is known, and passes the test.
func peerIs(conn net.Conn, passes func(pid int) bool) bool {
	pid, err := peerOf(conn)
	// A process in another pid namespace has the pid 0.
	return err == nil && pid > 0 && passes(pid)
}
