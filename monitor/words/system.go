package words

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// RAM writes "RAM 13.1 / 16 GB", or nothing while that is unknown.
func RAM(ram state.RAM) string {
	if ram.Total == 0 {
		return ""
	}
	return "RAM " + OneDecimal(float64(ram.Used)/(1<<30)) + " / " + OneDecimal(float64(ram.Total)/(1<<30)) + " GB"
}

// Leaked writes "leaked", or "likely leaked" for a process whose session is not certain.
func Leaked(likely bool) string {
	if likely {
		return "likely leaked"
	}
	return "leaked"
}

// InUse writes "in use by psql (shop · cart tax) and a client at 10.0.0.7", or nothing with no clients.
func InUse(clients []state.Client) string {
	const mostNamed = 3
	var names []string
	for _, client := range clients {
		if name := clientName(client); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) > mostNamed {
		names = append(names[:mostNamed-1], Plural(len(names)-mostNamed+1, "other"))
	}
	switch last := len(names) - 1; last {
	case -1:
		return ""
	case 0:
		return "in use by " + names[0]
	default:
		return "in use by " + strings.Join(names[:last], ", ") + " and " + names[last]
	}
}

func clientName(client state.Client) string {
	switch {
	case client.SessionName != "":
		return client.Name + " (" + client.SessionName + ")"
	case client.PID != 0:
		return client.Name
	case client.Address != "":
		return "a client at " + client.Address
	default:
		return "a process that is not visible to this user"
	}
}

// Process names a process by what its user knows of it: "node on :4321 in ~/blog".
func Process(name string, ports []int, cwd string) string {
	if len(ports) > 0 {
		name += " on " + Ports(ports)
	}
	if cwd != "" {
		name += " in " + Path(cwd)
	}
	return name
}

// Ports writes ":3000, :9229".
func Ports(ports []int) string {
	names := make([]string, len(ports))
	for i, port := range ports {
		names[i] = ":" + strconv.Itoa(port)
	}
	return strings.Join(names, ", ")
}

// RAMUse writes "13.1 GB of 16 GB".
func RAMUse(ram state.RAM) string { return Bytes(ram.Used) + " of " + Bytes(ram.Total) }

// Swap writes "1.2 GB of 4 GB", or "none".
func Swap(swap state.RAM) string {
	if swap.Total == 0 {
		return "none"
	}
	return RAMUse(swap)
}

// Pressure names a level of memory pressure.
func Pressure(level state.Level) string {
	return map[state.Level]string{state.Fine: "normal", state.Caution: "high", state.Critical: "critical"}[level]
}

// Celsius writes "54 °C".
func Celsius(degrees float64) string { return strconv.FormatFloat(degrees, 'f', 0, 64) + " °C" }

// Origin says which session a process is or came from, and nothing if none.
func Origin(p state.Process) string {
	session := cmp.Or(p.SessionName, p.EndedName)
	if session == "" && p.Session != "" {
		session = "session " + ShortID(p.Session)
	}
	if p.Leaked || p.EndedName != "" {
		session = "left by " + session
	}
	if p.Likely {
		return "likely " + session
	}
	return session
}

// LeakFacts writes "left by blog · dark mode · running 2h 5m · 3 processes", or for a server with
// clients "in use by psql · left by blog · dark mode". A session with no transcript goes by its id.
func LeakFacts(leak state.Leak, now time.Time) string {
	origin := Origin(state.Process{Session: leak.Session, EndedName: leak.SessionName, Leaked: true, Likely: leak.Likely})
	if len(leak.Clients) > 0 {
		return Join(InUse(leak.Clients), origin)
	}
	return Join(origin, "running "+Minutes(now.Sub(leak.StartedAt)), Plural(len(leak.Processes), "process"))
}

// SessionTree writes "210 MB itself, and 1.2 GB in 3 processes that it started".
func SessionTree(tree state.SessionTree) string {
	if tree.Children == 0 {
		return "runs no other process"
	}
	return Bytes(tree.Bytes) + " itself, and " + Bytes(tree.TotalBytes-tree.Bytes) + " in " + Plural(tree.Children, "process") + " that it started"
}

// CPU writes a share of one core as "140%".
func CPU(share *float64) string {
	if share == nil {
		return Unknown
	}
	return strconv.FormatFloat(*share*100, 'f', 0, 64) + "%"
}
