package ipc

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// getPeerPID is SIO_AF_UNIX_GETPEERPID in afunix.h.
const getPeerPID = windows.IOC_OUT | windows.IOC_VENDOR | 256

func peerPID(fd uintptr) (int, error) {
	var pid, returned uint32
	err := windows.WSAIoctl(windows.Handle(fd), getPeerPID, nil, 0, (*byte)(unsafe.Pointer(&pid)), uint32(unsafe.Sizeof(pid)), &returned, nil, 0)
	return int(pid), err
}
