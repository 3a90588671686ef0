package system

import (
	"bytes"
	"context"
	"slices"

	"golang.org/x/sys/unix"
)

// sockets lists the listening sockets, and looks for their holders among these processes.
// gopsutil's Connections takes several times as long, and keeps one holder of a shared socket.
func sockets(_ context.Context, among []*process) (found []socket, err error) {
	listening, err := socketTable()
	if len(listening) == 0 {
		return nil, err
	}
	held := make([][]string, len(among))
	inParallel(len(among), func(i int) { held[i] = heldBy(among[i].PID, listening) })
	for i, inodes := range held {
		for _, inode := range inodes {
			one := listening[inode]
			one.pid = among[i].PID
			found = append(found, one)
		}
	}
	for _, inode := range slices.Concat(held...) {
		delete(listening, inode)
	}
	for _, one := range listening {
		found = append(found, one)
	}
	return found, nil
}

// heldBy lists the inodes in listening that a process has open.
func heldBy(pid int, listening map[string]socket) (inodes []string) {
	dir, err := unix.Open(procPath(pid, "fd"), unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(dir)
	var entries [4096]byte
	var link [32]byte
	for {
		size, err := unix.Getdents(dir, entries[:])
		if err != nil || size == 0 {
			return inodes
		}
		_, _, names := unix.ParseDirent(entries[:size], -1, nil)
		for _, name := range names {
			if size, err := unix.Readlinkat(dir, name, link[:]); err == nil {
				if inode, isSocket := bytes.CutPrefix(link[:size-1], []byte("socket:[")); isSocket && listening[string(inode)].port != 0 {
					inodes = append(inodes, string(inode))
				}
			}
		}
	}
}
