package window

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// processFacts writes "pid 4312 · shop · cart tax fix".
func processFacts(p state.Process) string {
	return words.Join("pid "+strconv.Itoa(p.PID), words.Origin(p))
}

// listenerFacts writes a listener's row, less its port.
func listenerFacts(l state.Listener, now time.Time) (title, note string) {
	if l.PID == 0 {
		return "Unknown process", words.Join(reach(l.Addresses), l.Refusal)
	}
	title = words.Process(l.Name, nil, l.Cwd)
	if l.Container != "" {
		title = "Container " + l.Container
	}
	if l.Refusal == words.RefusedSessionPort {
		return words.Process("Claude Code", nil, l.Cwd), l.Refusal
	}
	pid := "pid " + strconv.Itoa(l.PID)
	if len(l.Clients) > 0 {
		return title, words.Join(words.InUse(l.Clients), pid, reach(l.Addresses), l.Refusal)
	}
	return title, words.Join(pid, "running "+words.Minutes(now.Sub(l.StartedAt)), reach(l.Addresses), l.Refusal)
}

// reach says who can connect to a listener.
func reach(addresses []string) string {
	open := slices.DeleteFunc(slices.Clone(addresses), func(address string) bool { return address == "::1" || strings.HasPrefix(address, "127.") })
	switch {
	case len(open) == 0:
		return "localhost"
	case slices.Contains(open, "0.0.0.0"), slices.Contains(open, "::"):
		return "all addresses"
	default:
		return strings.Join(open, ", ")
	}
}
