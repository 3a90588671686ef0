package window

import (
	"fmt"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// devLine is "dev server on :4321" or "no dev server".
func devLine(d state.DevServer) string {
	if len(d.Listeners) == 0 {
		return "no dev server"
	}
	ports := make([]string, len(d.Listeners))
	for i, l := range d.Listeners {
		ports[i] = fmt.Sprint(":", l.Port)
	}
	return "dev server on " + strings.Join(ports, ", ")
}

// devState is "Listening: node", "Not running", or how the one that Pitwall started stands.
func devState(d state.DevServer) string {
	switch {
	case len(d.Listeners) > 0:
		return "Listening: " + d.Listeners[0].Name
	case d.Running:
		return "Started, not listening yet"
	case d.Exit != "":
		return "Ended with " + d.Exit
	default:
		return "Not running"
	}
}

// devHint gives the command that starts it, or says why there is none.
func devHint(d state.DevServer) string {
	switch {
	case d.Trouble != "":
		return d.Trouble
	case d.Command != "":
		return words.Excerpt(d.Command, 120)
	case d.Dir == "":
		return "This folder is not a project."
	default:
		return "No dev script in package.json. Set a command in Settings."
	}
}

// lastLines is the end of a text, at most that many lines of it.
func lastLines(text string, count int) string {
	lines := strings.SplitAfter(strings.TrimSuffix(text, "\n"), "\n")
	if len(lines) <= count {
		return text
	}
	return strings.Join(lines[len(lines)-count:], "")
}
