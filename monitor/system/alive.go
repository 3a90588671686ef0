// Package system reads the machine's processes, ports and memory, and ends processes on request.
package system

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"time"
)

// Alive reports whether the process that a registry entry names still runs. start is the entry's
// procStart, which may be empty, and startedAt the time at which the session began.
func Alive(pid int, start string, _ time.Time) bool {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return false
	}
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	return len(fields) > 19 && fields[0] != "Z" && (start == "" || fields[19] == start)
}

// Elsewhere names the place of a session whose pids are not this machine's, "container" or "WSL",
// from its config folder and its entry's pidDomain. It is empty for a local session.
func Elsewhere(_, domain string) string {
	own, err := os.Readlink("/proc/self/ns/pid")
	if domain == "" || err != nil || strings.HasSuffix(domain, own) {
		return ""
	}
	return "container"
}

// OtherHomes lists more home folders to search for config folders: those of running WSL distributions.
func OtherHomes() []string { return nil }
