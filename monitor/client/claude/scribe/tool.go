package scribe

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
)

// Use adds a response that calls a tool, and returns the call's id.
func (t *Thread) Use(tool string, input Object) string {
	id := "toolu_" + t.id()[:8]
	t.Respond("tool_use", Object{"type": "tool_use", "id": id, "name": tool, "input": input})
	return id
}

// Result ends a call. outcome is Claude Code's own account of it.
func (t *Thread) Result(call, text string, outcome any, failed bool) {
	t.Wait(t.Step)
	t.Record("user", Object{"toolUseResult": outcome, "message": Object{"role": "user", "content": []Object{
		{"type": "tool_result", "tool_use_id": call, "content": text, "is_error": failed},
	}}})
}

// Call uses a tool that succeeds.
func (t *Thread) Call(tool string, input Object, text string) {
	t.Result(t.Use(tool, input), text, Object{}, false)
}

// Read reads a file of the project.
func (t *Thread) Read(path, text string) { t.Call("Read", Object{"file_path": t.abs(path)}, text) }

// Bash runs a command.
func (t *Thread) Bash(command, output string, exit int) {
	call := t.Use("Bash", Object{"command": command})
	if exit == 0 {
		t.Result(call, output, Object{"stdout": output, "stderr": ""}, false)
		return
	}
	output = fmt.Sprintf("Exit code %d\n%s", exit, output)
	t.Result(call, output, "Error: "+output, true)
}

// Background starts a command that carries on, and returns its task's id.
func (t *Thread) Background(command string) string {
	id := "b" + t.id()[:8]
	t.Result(t.Use("Bash", Object{"command": command, "run_in_background": true}), "Running in the background", Object{"backgroundTaskId": id}, false)
	return id
}

// Edit replaces whole lines of a file.
func (t *Thread) Edit(path, before, after string) {
	lines := strings.Split("-"+strings.ReplaceAll(before, "\n", "\n-")+"\n+"+strings.ReplaceAll(after, "\n", "\n+"), "\n")
	call := t.Use("Edit", Object{"file_path": t.abs(path), "old_string": before, "new_string": after})
	t.Result(call, "Updated", Object{"filePath": t.abs(path), "structuredPatch": []Object{{"oldStart": 1, "newStart": 1, "lines": lines}}}, false)
}

// Write makes a new file.
func (t *Thread) Write(path, content string) {
	call := t.Use("Write", Object{"file_path": t.abs(path), "content": content})
	t.Result(call, "Created", Object{"type": "create", "filePath": t.abs(path), "content": content, "structuredPatch": []Object{}}, false)
}

func (t *Thread) abs(path string) string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, "/") { // On Windows too, a session may be one of Linux.
		return path
	}
	return filepath.Join(t.Cwd, path)
}

// Notify tells the thread that a background task has "completed", "failed" or been "killed".
func (t *Thread) Notify(task, status string) {
	t.Raw(Object{
		"type": "queue-operation", "operation": "enqueue", "timestamp": t.stamp(), "sessionId": t.Session,
		"content": fmt.Sprintf("<task-notification>\n<task-id>%s</task-id>\n<status>%s</status>\n</task-notification>", task, status),
	})
}

type agent struct {
	id     string
	parent *Thread
	meta   Object
}

// Agent starts a subagent in the background.
func (t *Thread) Agent(kind, task, model string) *Thread {
	call := t.Use("Agent", Object{"subagent_type": kind, "description": task, "prompt": task + "."})
	child := New(t.Account, t.Cwd, "", t.At)
	child.Session = t.Session
	child.Branch = t.Branch
	child.Model = model
	child.Step = t.Step
	child.Growth = t.Growth
	child.Context = 7000
	child.Lifetime = 5 * time.Minute
	child.agent = &agent{id: "a" + strings.ReplaceAll(t.id(), "-", "")[:16], parent: t, meta: Object{"agentType": kind, "description": task, "toolUseId": call}}
	child.path = claude.AgentPath(claude.MainPath(t.Account, t.Cwd, t.Session), child.agent.id)
	child.notes[claude.MetaPath(child.path)] = child.agent.meta
	child.Prompt(task + ".")
	t.children = append(t.children, child)
	t.Result(call, "Agent launched", Object{"status": "async_launched", "agentId": child.agent.id}, false)
	return child
}

// ID is a subagent's id.
func (t *Thread) ID() string { return t.agent.id }

// End ends a subagent, with a status as for Notify.
func (t *Thread) End(status string) {
	if status == "completed" {
		t.agent.meta["finished"] = true
		t.notes[claude.MetaPath(t.path)] = t.agent.meta
	}
	parent := t.agent.parent
	if parent.At.Before(t.At) {
		parent.At = t.At
	}
	parent.Notify(t.agent.id, status)
}
