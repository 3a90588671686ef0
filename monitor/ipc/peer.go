package ipc

import (
	"errors"
	"net"
	"syscall"
)

// A Gatekeeper is a Backend that knows some processes to act for the user. Serve marks their Ops with
// state.AsUser, and never those of another process or of one that the OS does not name.
type Gatekeeper interface {
	ActsForUser(pid int) bool
}

var errUnknownPeer = errors.New("the process at the other end of the socket is unknown")

// peerOf asks the OS which process is at the other end of a connection.
func peerOf(conn net.Conn) (pid int, err error) {
	socket, isSocket := conn.(syscall.Conn)
	if !isSocket {
		return 0, errUnknownPeer
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return 0, err
	}
	var lookupErr error
	err = raw.Control(func(fd uintptr) { pid, lookupErr = peerPID(fd) })
	// A process in another pid namespace has the pid 0.
	if err != nil || lookupErr != nil || pid <= 0 {
		return 0, errors.Join(errUnknownPeer, err, lookupErr)
	}
	return pid, nil
}

// peerIs reports whether the other end is known, and passes the test.
func peerIs(conn net.Conn, passes func(pid int) bool) bool {
	pid, err := peerOf(conn)
	return err == nil && passes(pid)
}
