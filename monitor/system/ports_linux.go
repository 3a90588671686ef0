package system

import (
	"bytes"
	"context"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// readSockets lists the sockets, and looks for their holders among these processes. gopsutil's
// Connections takes several times as long, keeps one holder of a shared socket, and has no peers.
func readSockets(_ context.Context, among []*process, scope socketScope) ([]*socket, error) {
	all, err := socketTable(scope)
	if len(all) == 0 {
		return nil, err
	}
	var foreign []*socket
	if scope == allSockets && slices.ContainsFunc(all, func(one *socket) bool { return one.listening && !one.isTCP() }) {
		foreign = foreignConnections(among)
	}
	byInode := make(map[uint64]*socket, len(all))
	for _, one := range slices.Concat(all, foreign) {
		byInode[one.id] = one
	}
	held := make([][]uint64, len(among))
	inParallel(len(among), func(i int) { held[i], among[i].files = socketInodes(among[i].PID) })
	for i, inodes := range held {
		for _, inode := range inodes {
			if one := byInode[inode]; one != nil && !one.heldBy(among[i]) {
				one.pids = append(one.pids, among[i].PID)
			}
		}
	}
	// One that none of these processes holds belongs to a server inside its container.
	foreign = slices.DeleteFunc(foreign, func(one *socket) bool { return len(one.pids) == 0 })
	return append(all, foreign...), err
}

// socketInodes lists the sockets that a process has open, and counts all its open files.
func socketInodes(pid int) (inodes []uint64, files int) {
	dir, err := unix.Open(procPath(pid, "fd"), unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, notCounted
	}
	defer unix.Close(dir)
	var entries [4096]byte
	var link [32]byte
	for {
		size, err := unix.Getdents(dir, entries[:])
		if err != nil || size == 0 {
			return inodes, files
		}
		_, _, names := unix.ParseDirent(entries[:size], -1, nil)
		files += len(names)
		for _, name := range names {
			size, err := unix.Readlinkat(dir, name, link[:])
			if err != nil {
				continue
			}
			if digits, isSocket := bytes.CutPrefix(link[:size-1], []byte("socket:[")); isSocket {
				inode, _ := strconv.ParseUint(string(digits), 10, 64) // The kernel wrote it.
				inodes = append(inodes, inode)
			}
		}
	}
}

// countFiles counts the open files of a process.
func countFiles(pid int) int {
	names, _ := readNames(procPath(pid, "fd")) // One that has ended has none.
	return len(names)
}
