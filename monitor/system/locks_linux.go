package system

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

// Locks says who holds each file's flock. It asks the kernel's list, and neither opens nor locks a file.
// The list leaves out a holder in a container that this process cannot see into.
func Locks(paths ...string) []client.Lock {
	locks := make([]client.Lock, len(paths))
	list, err := os.ReadFile("/proc/locks")
	if err != nil {
		return locks
	}
	for i, path := range paths {
		locks[i] = lockOf(path, string(list))
	}
	return locks
}

// lockOf finds a file in lines such as "1: FLOCK ADVISORY WRITE 4021 fe:00:1835 0 EOF".
func lockOf(path, list string) client.Lock {
	var file unix.Stat_t
	if err := unix.Stat(path, &file); err != nil {
		return client.Lock{Free: os.IsNotExist(err)}
	}
	inode := ":" + strconv.FormatUint(file.Ino, 10)
	device := fmt.Sprintf("%02x:%02x", unix.Major(file.Dev), unix.Minor(file.Dev))
	for line := range strings.Lines(list) {
		fields := strings.Fields(line)
		if len(fields) < 6 || fields[1] != "FLOCK" || !strings.HasSuffix(fields[5], inode) {
			continue
		}
		pid, _ := strconv.Atoi(fields[4]) // 0 is unknown.
		// On btrfs and overlayfs, the list names another device than stat does.
		if fields[5] != device+inode && !hasOpen(pid, path) {
			continue
		}
		holder, runs := lookup(pid)
		if !runs { // It has passed the lock on to a child.
			return client.Lock{Held: true}
		}
		return client.Lock{Held: true, PID: pid, Args: holder.args(), StartedAt: holder.startedAt()}
	}
	return client.Lock{Free: true}
}

func hasOpen(pid int, path string) bool {
	links, _ := filepath.Glob("/proc/" + strconv.Itoa(pid) + "/fd/*") // The pattern is sound.
	return slices.ContainsFunc(links, func(link string) bool {
		target, _ := os.Readlink(link) // It may have been closed meanwhile.
		return target == path
	})
}
