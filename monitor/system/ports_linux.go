package system

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/hex"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// sockets lists the listening sockets, and looks for their holders among these processes.
// gopsutil's Connections takes several times as long, and keeps one holder of a shared socket.
func sockets(_ context.Context, among []*process) (found []socket, err error) {
	v4, err := os.ReadFile("/proc/net/tcp")
	if err != nil {
		return nil, err
	}
	v6, _ := os.ReadFile("/proc/net/tcp6") // It is missing when IPv6 is off.
	listening := parseSockets(string(v4) + string(v6))
	if len(listening) == 0 {
		return nil, nil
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

// parseSockets reads the listening rows of /proc/net/tcp, by inode.
func parseSockets(table string) map[string]socket {
	listening := map[string]socket{}
	for line := range strings.Lines(table) {
		if !strings.Contains(line, " 0A ") {
			continue
		}
		fields := strings.Fields(line)
		if len(fields) < 10 || fields[3] != "0A" {
			continue
		}
		host, number, _ := strings.Cut(fields[1], ":")
		raw, _ := hex.DecodeString(host)
		for word := raw; len(word) >= 4; word = word[4:] { // Each word is printed as a native number.
			binary.NativeEndian.PutUint32(word, binary.BigEndian.Uint32(word))
		}
		address, valid := netip.AddrFromSlice(raw)
		if port, err := strconv.ParseUint(number, 16, 16); valid && err == nil {
			listening[fields[9]] = socket{port: int(port), address: address.Unmap().String()}
		}
	}
	return listening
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
