package words

import (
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
	return "RAM " + oneDecimal(float64(ram.Used)/(1<<30)) + " / " + oneDecimal(float64(ram.Total)/(1<<30)) + " GB"
}

// Leak writes a leak's row: "Leaked: node on :4321 in ~/blog, 2h".
func Leak(leak state.Leak, now time.Time) string {
	age, _, _ := strings.Cut(Minutes(now.Sub(leak.StartedAt)), " ")
	return Capital(Leaked(leak.Likely)) + ": " + Process(leak.Name, leak.Ports, leak.Cwd) + ", " + age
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
	session := p.SessionName
	if session == "" && p.Session != "" {
		session = "session " + ShortID(p.Session)
	}
	if p.Leaked {
		session = "left by " + session
	}
	if p.Likely {
		return "likely " + session
	}
	return session
}

// SystemNumber is the System tab's one number: the leaks if there are any, else the RAM in use.
func SystemNumber(system state.System) string {
	switch {
	case len(system.Leaks) > 0:
		return Plural(len(system.Leaks), "leak")
	case system.RAM.Total == 0:
		return ""
	default:
		return Percent(100 * float64(system.RAM.Used) / float64(system.RAM.Total))
	}
}

// LeakFacts writes "left by session 3f2a91c0 · running 2h 5m · 3 processes", or for a server with
// clients "in use by psql · left by session 3f2a91c0".
func LeakFacts(leak state.Leak, now time.Time) string {
	origin := Origin(state.Process{Session: leak.Session, Leaked: true, Likely: leak.Likely})
	if len(leak.Clients) > 0 {
		return Join(InUse(leak.Clients), origin)
	}
	return Join(origin, "running "+Minutes(now.Sub(leak.StartedAt)), Plural(len(leak.Processes), "process"))
}

// SessionTree writes "itself 210 MB · 3 more processes 1.2 GB".
func SessionTree(tree state.SessionTree) string {
	if tree.Children == 0 {
		return "no other processes"
	}
	return Join("itself "+Bytes(tree.Bytes), Plural(tree.Children, "more process")+" "+Bytes(tree.TotalBytes-tree.Bytes))
}

// ProcessFacts writes "pid 4312 · shop · cart tax fix".
func ProcessFacts(p state.Process) string { return Join("pid "+strconv.Itoa(p.PID), Origin(p)) }

// Listener writes a listener's row, less its port.
func Listener(l state.Listener, now time.Time) (title, note string) {
	if l.PID == 0 {
		return "Unknown process", Join(reach(l.Addresses), l.Refusal)
	}
	title = Process(l.Name, nil, l.Cwd)
	if l.Container != "" {
		title = "Container " + l.Container
	}
	if l.Refusal == RefusedSessionPort {
		return Process("Claude Code", nil, l.Cwd), l.Refusal
	}
	pid := "pid " + strconv.Itoa(l.PID)
	if len(l.Clients) > 0 {
		return title, Join(InUse(l.Clients), pid, reach(l.Addresses), l.Refusal)
	}
	return title, Join(pid, "running "+Minutes(now.Sub(l.StartedAt)), reach(l.Addresses), l.Refusal)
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

// SystemSource names the problems of the System tab.
const SystemSource = "system"

// SystemProblem reports that the machine could not be read.
func SystemProblem(err error) state.Problem {
	return state.Problem{Source: SystemSource, Text: Capital(err.Error()), Remedy: "Pitwall must be allowed to see this user's processes; it tries again by itself."}
}

// ShowInDemo is what Show says in a demo.
const ShowInDemo = "The demo's sessions are made up, so they have no terminal."

// ShowEnded is why Show fails for a session that has ended.
func ShowEnded(s *state.Session) string {
	return "that session has ended; `pitwall session " + ShortID(s.ID) + "` gives the command that resumes it"
}

// Whereabouts says where to look for a session whose window cannot be raised.
func Whereabouts(s *state.Session, app, tty string) string {
	text := "The session runs"
	switch {
	case s.Elsewhere == "container":
		text += " in a container,"
	case s.Elsewhere != "":
		text += " in " + s.Elsewhere + ","
	case app != "":
		text += " in " + app + ","
	}
	if tty != "" {
		text += " on " + tty + ","
	}
	return text + " in " + Path(s.Cwd) + "."
}

// Detached says how to reach a pane of a tmux that no terminal shows.
func Detached(command string) string { return "Its tmux is detached: run `" + command + "`." }
