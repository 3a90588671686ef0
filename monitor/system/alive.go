package system

import (
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

// clockSlack allows for a clock that was corrected after a process started.
const clockSlack = time.Minute

// Alive reports whether the process that a registry entry names still runs here.
func Alive(entry client.Entry) bool {
	if Elsewhere(entry) != "" {
		return false
	}
	p, runs := lookup(entry.PID)
	switch {
	case entry.Locked: // The lock was held a moment ago, by this process if by any that is known.
		return runs || entry.PID == 0
	case !runs:
		return false
	case entry.Start == startToken(p):
		return true
	case entry.Start != "" && runtime.GOOS == "linux":
		return false
	default: // On other systems procStart has had several formats, but a pid's next holder starts after the session did.
		return entry.StartedAt.IsZero() || p.startedAt().Before(entry.StartedAt.Add(clockSlack))
	}
}

// StartToken is the procStart that Claude Code would record for a process, or empty if it has ended.
func StartToken(pid int) string {
	if p, runs := lookup(pid); runs {
		return startToken(p)
	}
	return ""
}

// distributions reads the output of `wsl --list --quiet`, less Docker's own, which hold no user.
func distributions(list []byte) []string {
	text, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(list) // Bad units are replaced.
	return slices.DeleteFunc(strings.Fields(string(text)), func(name string) bool { return strings.HasPrefix(name, "docker-desktop") })
}
