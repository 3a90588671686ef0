package review

import (
	"path"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/bash"
	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/lazy"
	"github.com/pitwall-tray/pitwall/monitor/session"
)

// maxAwaited is how many test runs can wait for their output to be read.
const maxAwaited = 8

// fileVerb is in the name of an MCP tool that edits files or runs commands.
var fileVerb = lazy.Regexp(`(?i)__\w*(write|edit|patch|replace|insert|rename|exec|bash|shell|terminal|(create|move|delete)\w*file)[^_]*(_[^_]+)*$`)

// A thread turns the calls of one session.Thread into effects.
type thread struct {
	*session.Thread
	place *place
	// visited is the folder that place was last told of.
	visited string
	awaited []awaited
	// scripts holds what the scripts that it has written would do, by their base names.
	scripts map[string][]bash.Act
}

// follow tells the place of the folders that the thread works in.
func (t *thread) follow(e *session.Event) {
	if e.Cwd != "" && e.Cwd != t.visited {
		t.visited = e.Cwd
		t.place.visit(bash.Slashed(e.Cwd))
	}
	for _, dir := range e.AddedDirs {
		t.place.allow(t.place.resolve(t.Dir, dir))
	}
}

// effects gives what a call that has ended did, and the name of the file that it read or wrote.
func (t *thread) effects(call *session.Call) (effects []effect, name string) {
	switch {
	case call.Kind == client.RunsShell || call.Kind == client.RunsOtherShell:
		effects = t.shellEffects(call)
	case call.Kind == client.RunsScript:
		effects = []effect{{kind: unseen}}
	case call.Result.IsError:
	case call.Kind == client.WritesFile && call.Input().Path != "":
		edit := t.editEffect(call)
		effects = []effect{edit}
		name = t.place.name(edit.path)
	case call.Kind == client.ReadsFile:
		file := t.place.resolve(t.Dir, call.Input().Path)
		name = t.place.name(file)
		if roleOf(name) != source {
			effects = []effect{{kind: saw, names: []string{path.Base(file)}}}
		}
	case call.Server != "" && fileVerb().MatchString(call.Name):
		effects = []effect{{kind: unseen}}
	}
	showsOutput := func(a awaited) bool { return a.by != call.ID && call.Mentions(a.source) }
	if at := slices.IndexFunc(t.awaited, showsOutput); at >= 0 {
		effects = append(effects, t.lateResult(at, call.Result.Text())...)
	}
	return effects, name
}
