package system

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// foreignConnections lists the server's ends of the Unix connections that were made from other
// network namespaces, as from a container into which a socket is mounted. The kernel files such an
// end under the client's namespace, so netlink does not list it in ours.
func foreignConnections(all []*process) (found []*socket) {
	// The table of each namespace has an inode of its own, which every user may see.
	tableOf := func(pid int) uint64 {
		var info unix.Stat_t
		_ = unix.Stat(procPath(pid, "net/unix"), &info) // It stays 0 for a process that has ended.
		return info.Ino
	}
	tables := make([]uint64, len(all))
	inParallel(len(all), func(i int) { tables[i] = tableOf(all[i].PID) })
	read := map[uint64]bool{0: true, tableOf(os.Getpid()): true}
	for i, table := range tables {
		if !read[table] {
			read[table] = true
			text, _ := os.ReadFile(procPath(all[i].PID, "net/unix")) // It may have ended since.
			found = append(found, parseUnixConnections(string(text))...)
		}
	}
	return found
}

// parseUnixConnections reads the connected rows of /proc/net/unix that have a path.
func parseUnixConnections(table string) (found []*socket) {
	const connected = "03"
	for line := range strings.Lines(table) {
		fields := strings.Fields(line)
		if len(fields) < 8 || fields[5] != connected {
			continue
		}
		if inode, _ := strconv.ParseUint(fields[6], 10, 64); inode != 0 {
			found = append(found, &socket{id: inode, peer: unknownPeer, path: strings.Join(fields[7:], " ")})
		}
	}
	return found
}
