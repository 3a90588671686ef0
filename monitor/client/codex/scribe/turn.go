package scribe

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func (t *Thread) startTurn() {
	t.At = t.At.Add(t.Step)
	t.turn = newID(fmt.Sprint(t.ID, t.ordinal), t.At)
	t.event("thread_settings_applied", "thread_settings", Fields{"model", t.Model, "service_tier", cmp.Or(t.Tier, "default")})
	t.event("task_started", "turn_id", t.turn, "model_context_window", 258_400)
	t.Line("turn_context", Fields{"turn_id", t.turn, "cwd", t.Cwd, "approval_policy", t.Approvals, "model", t.Model, "effort", t.Effort})
}

// Prompt starts a turn.
func (t *Thread) Prompt(text string) {
	t.startTurn()
	t.Line("response_item", Fields{"type", "message", "role", "user", "content", []Fields{{"type", "input_text", "text", text}}})
	if t.isLegacy() {
		t.event("user_message", "message", text)
	} else {
		t.item("UserMessage", "content", []Fields{{"type", "text", "text", text}})
	}
}

func usage(tokens state.Tokens) Fields {
	return Fields{
		"input_tokens", tokens.Prompt(), "cached_input_tokens", tokens.CacheRead, "cache_write_input_tokens", tokens.CacheWrite5m,
		"output_tokens", tokens.Output, "reasoning_output_tokens", tokens.Output / 3, "total_tokens", tokens.Total(),
	}
}

// respond bills one response.
func (t *Thread) respond() {
	const uncached = 3
	read := max(min(t.cached, t.Context-uncached), 0)
	t.last = state.Tokens{Input: uncached, CacheRead: read, CacheWrite5m: t.Context - uncached - read, Output: int64(100 + t.ordinal%400)}
	t.total.Add(t.last, 1)
	t.Billed.Add(t.last, 1)
	t.Requests++
	t.cached = t.Context
	t.Context += t.Growth
	if !t.isLegacy() {
		t.Line("token_usage_record", Fields{
			"thread_id", t.ID, "turn_id", t.turn, "session_id", t.session, "root_turn_id", t.turn, "response_id", fmt.Sprint("resp_", t.ID, t.ordinal),
			"model", t.Model, "usage", usage(t.last), "turn_token_usage", usage(t.total), "thread_token_usage", usage(t.total),
		})
	}
}

// Count writes the running totals and the limits, as Codex does after each response and again on an interrupt.
func (t *Thread) Count() { t.count(usage(t.last)) }

func (t *Thread) count(last Fields) {
	limits := Fields{"limit_id", "codex"}
	for i, w := range t.Limits {
		limits = append(limits, []string{"primary", "secondary"}[i], Fields{"used_percent", w.Used, "window_minutes", w.Minutes, "resets_at", w.ResetsAt.Unix()})
	}
	t.event("token_count", "info", Fields{"total_token_usage", usage(t.total), "last_token_usage", last, "model_context_window", 258_400}, "rate_limits", limits)
}

func (t *Thread) call(kind, tool, key, arguments string) (id string) {
	t.At = t.At.Add(t.Step)
	id = fmt.Sprint("call_", t.ID, t.ordinal)
	t.Line("response_item", Fields{"type", kind, "call_id", id, "name", tool, key, arguments})
	t.respond()
	return id
}

func (t *Thread) output(kind, call string, told any) {
	t.Line("response_item", Fields{"type", kind, "call_id", call, "output", told})
	t.Count()
}

// Script calls the one tool of current models, and gives the id of the call.
func (t *Thread) Script(source string) string {
	return t.call("custom_tool_call", "exec", "input", source)
}

// Start begins a command, and gives the id of its call.
func (t *Thread) Start(command string) string {
	return t.Script(fmt.Sprintf("text(await tools.exec_command({cmd: %q}))", command))
}

// End gives the result of a command that has been started.
func (t *Thread) End(call, command, printed string, exit int) {
	t.Exit(command, printed, exit)
	told := string(Fields{"exit_code", exit, "output", printed}.appendTo(nil))
	t.output("custom_tool_call_output", call, []Fields{{"type", "input_text", "text", "Script completed\nOutput:\n"}, {"type", "input_text", "text", told}})
}

// Exit records that a command has ended, which for one in the background can be long after its turn.
func (t *Thread) Exit(command, printed string, exit int) {
	t.At = t.At.Add(t.Step)
	status := "completed"
	if exit != 0 {
		status = "failed"
	}
	if !t.isLegacy() {
		t.item("CommandExecution", "id", fmt.Sprint("exec-", t.ID, t.ordinal), "command", []string{"/bin/bash", "-lc", command},
			"cwd", "file:///"+strings.TrimPrefix(filepath.ToSlash(t.Cwd), "/"), "status", status, "aggregated_output", printed, "exit_code", exit)
	}
}

// Run runs a command.
func (t *Thread) Run(command, printed string, exit int) {
	t.End(t.Start(command), command, printed, exit)
}

// Edit changes one line of a file. With nothing before it adds the file, and with nothing after it deletes it.
func (t *Thread) Edit(name, before, after string) {
	call := t.Script("text(await tools.apply_patch(patch))")
	change := Fields{"type", "update", "unified_diff", "@@ -1 +1 @@\n-" + before + "\n+" + after + "\n"}
	switch {
	case before == "":
		change = Fields{"type", "add", "content", after + "\n"}
	case after == "":
		change = Fields{"type", "delete", "content", before + "\n"}
	}
	changes, id := Fields{filepath.Join(t.Cwd, name), change}, fmt.Sprint("exec-", t.ID, t.ordinal)
	t.At = t.At.Add(t.Step)
	if t.isLegacy() {
		t.event("patch_apply_end", "call_id", id, "success", true, "changes", changes)
	} else {
		t.item("FileChange", "id", id, "changes", changes, "status", "completed")
	}
	t.output("custom_tool_call_output", call, "{}")
}

// Say answers, and ends the turn.
func (t *Thread) Say(text string) {
	t.At = t.At.Add(t.Step)
	if t.isLegacy() {
		t.event("agent_message", "message", text)
	} else {
		t.item("AgentMessage", "content", []Fields{{"type", "Text", "text", text}})
	}
	t.respond()
	t.Count()
	t.event("task_complete", "turn_id", t.turn, "last_agent_message", text)
}

// Fail ends the turn with an error, whose code is "usage_limit_exceeded" at a limit.
func (t *Thread) Fail(code, message string) {
	t.At = t.At.Add(t.Step)
	t.Count()
	t.event("task_complete", "turn_id", t.turn, "error", Fields{"message", message, "codex_error_info", code})
}

// Interrupt is the user stopping the turn.
func (t *Thread) Interrupt() {
	t.At = t.At.Add(t.Step)
	t.Count()
	t.event("turn_aborted", "turn_id", t.turn, "reason", "interrupted")
}

// Compact is the command of that name. Its request is left out of the running totals, and its line holds the history.
func (t *Thread) Compact(to int64, history string) {
	t.startTurn()
	total := t.total
	t.respond()
	t.total = total
	t.Context = to
	t.Line("compacted", Fields{"message", history, "latest", Fields{"type", "token_usage_record", "usage", usage(t.last)}})
	t.count(Fields{"input_tokens", 0, "total_tokens", to})
	t.item("ContextCompaction")
	t.event("task_complete", "turn_id", t.turn)
}
