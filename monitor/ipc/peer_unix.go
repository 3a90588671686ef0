//go:build unix

package ipc

import (
	"errors"
	"net"
	"syscall"
)

// peerOf asks the OS which process is at the other end of a connection.
func peerOf(conn net.Conn) (pid int, err error) {
	socket, isSocket := conn.(syscall.Conn)
	if !isSocket {
		return 0, errors.ErrUnsupported
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return 0, err
	}
	var lookupErr error
	err = raw.Control(func(fd uintptr) { pid, lookupErr = peerPID(fd) })
	return pid, errors.Join(err, lookupErr)
}
