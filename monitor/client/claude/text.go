package claude

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// signedIn begins the answer to /login.
const signedIn = "Login successful"

var taskStates = map[string]state.AgentState{
	"completed": state.AgentDone,
	"failed":    state.AgentFailed,
	"killed":    state.AgentStopped,
	"stopped":   state.AgentStopped,
}

// modelSet matches the answer to /model, which is all that records a switch before the next request.
var modelSet = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^Set model to .*?\b([A-Za-z]+)[ -](\d(?:[.-]\d)?)\b`)
})

// limitText knows a plan limit's refusal in versions that record no more than its message.
var limitText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(hit|reached) your [\w -]*limit|(usage|hour|weekly|session) limit reached|out of extra usage`)
})

// readTagged fills r from text that Claude Code wraps in tags, and reports whether it was such.
func readTagged(r *client.Record, text string) bool {
	switch opening, _, _ := strings.Cut(text, ">"); opening {
	case "<task-notification":
		readTaskEnd(r, text)
	case "<command-name", "<command-message":
		readCommand(r, inside(text, "command-name"), inside(text, "command-args"))
	case "<local-command-stdout":
		readCommandOutput(r, inside(text, "local-command-stdout"))
	case "<local-command-stderr", "<local-command-caveat", "<bash-input", "<bash-stdout", "<bash-stderr":
	default:
		return false
	}
	return true
}

func readTaskEnd(r *client.Record, text string) {
	ended, known := taskStates[inside(text, "status")]
	if !known {
		return
	}
	r.Kind = client.TaskEnd
	r.Task = &client.Task{ID: strings.Clone(inside(text, "task-id")), State: ended, Result: cmp.Or(inside(text, "result"), inside(text, "summary"))}
}

func readCommand(r *client.Record, name, args string) {
	if dir := strings.TrimSpace(args); name == "/add-dir" && dir != "" {
		r.AddedDirs = []string{strings.Clone(dir)}
		return
	}
	r.Kind = client.Command
	r.Text = strings.TrimSpace(name + " " + args)
}

func readCommandOutput(r *client.Record, text string) {
	if strings.HasPrefix(text, signedIn) {
		r.Kind = client.SignIn
		return
	}
	model := modelSet().FindStringSubmatch(ansi.Strip(text))
	if model == nil {
		r.Kind = client.CommandOutput
		r.Text = text
		return
	}
	r.Kind = client.ModelSet
	r.Text = "claude-" + strings.ToLower(model[1]) + "-" + strings.ReplaceAll(model[2], ".", "-")
}

func inside(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	content, _, _ := strings.Cut(rest, "</"+tag+">")
	return content
}
