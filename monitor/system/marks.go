package system

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

// varDemo holds the pid of the demo that started a process.
const varDemo = "PITWALL_DEMO_PID"

// DemoMark is the variable that makes a process the demo's own, even when it is no descendant.
func DemoMark() string { return varDemo + "=" + strconv.Itoa(os.Getpid()) }

// marks are the few variables of a process that say where it came from. Environments hold
// secrets, so nothing else of them is kept.
type marks struct {
	session      string
	claude, demo int
	// neverToldPID is set when the session's client gives none of its children its pid.
	neverToldPID bool
	// other holds the session of a second client, when one has run under the other.
	other *marks
	// tmux is the server and socket that it runs under, editor the VS Code, window the X11 terminal.
	tmux, editor int
	tmuxSocket   string
	window       uint32
	// wiped is set when the process lacks variables that every login has, so that the absence of
	// a session's marks proves nothing.
	wiped bool
}

func (p *process) marked() *marks {
	if p.marks == nil {
		p.marks = parseMarks(p.environ(), p.clients)
	}
	return p.marks
}

// sessionMarks finds each client's session among the variables.
func sessionMarks(environ []string, clients []client.Client) *marks {
	found := &marks{}
	for _, c := range slices.Backward(clients) {
		names := c.Marks()
		m := marks{neverToldPID: names.PID == ""}
		for _, variable := range environ {
			switch name, value, _ := strings.Cut(variable, "="); name {
			case "":
			case names.Session:
				m.session = strings.Clone(value)
			case names.PID:
				m.claude, _ = strconv.Atoi(value)
			}
		}
		if found.session != "" {
			m.other = found
		}
		if m.session != "" || (m.claude != 0 && m.other == nil) {
			found = new(m)
		}
	}
	return found
}

// parseMarks takes a number that does not parse for none.
func parseMarks(environ []string, clients []client.Client) *marks {
	m := sessionMarks(environ, clients)
	var hasPath, hasHome bool
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		switch name {
		case "PATH", "Path":
			hasPath = true
		case "HOME", "USERPROFILE":
			hasHome = true
		case varDemo:
			m.demo, _ = strconv.Atoi(value)
		case "VSCODE_PID":
			m.editor, _ = strconv.Atoi(value)
		case "WINDOWID":
			window, _ := strconv.ParseUint(value, 10, 32)
			m.window = uint32(window)
		case "TMUX": // socket,pid,session
			if parts := strings.Split(value, ","); len(parts) >= 3 {
				m.tmuxSocket = strings.Clone(strings.Join(parts[:len(parts)-2], ","))
				m.tmux, _ = strconv.Atoi(parts[len(parts)-2])
			}
		}
	}
	m.wiped = !hasPath || !hasHome
	return m
}

// Variables gives those of a running process that have one of the names, and keeps no other.
func Variables(pid int, names ...string) map[string]string {
	p, runs := lookup(pid)
	if !runs {
		return nil
	}
	values := map[string]string{}
	for _, variable := range p.environ() {
		if name, value, _ := strings.Cut(variable, "="); slices.Contains(names, name) {
			values[strings.Clone(name)] = strings.Clone(value)
		}
	}
	return values
}
