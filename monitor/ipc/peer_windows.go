package ipc

import (
	"net"

	"golang.org/x/sys/windows"
)

// peerOf asks the OS which process is at the other end of a connection.
func peerOf(conn net.Conn) (int, error) {
	pipe := handleOf(conn)
	var flags uint32
	if err := windows.GetNamedPipeInfo(pipe, &flags, nil, nil, nil); err != nil {
		return 0, err
	}
	otherEnd := windows.GetNamedPipeServerProcessId
	if flags&windows.PIPE_SERVER_END != 0 {
		otherEnd = windows.GetNamedPipeClientProcessId
	}
	var pid uint32
	err := otherEnd(pipe, &pid)
	return int(pid), err
}
