// Package session folds a session's records into what it is doing now.
package session

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	summaryLength = 160
	// maxPending bounds the calls that never got a result.
	maxPending = 64
)

// A thread is what the main conversation and each subagent have in common.
type thread struct {
	cursor transcript.Cursor
	// openedAt is the first record, and activeAt the last sign of work.
	openedAt, activeAt time.Time
	// last is the latest response with tokens, and lastAt when it ended.
	last        *transcript.Response
	lastAt      time.Time
	responses   int
	billedLines int
	refusal     *state.Reading
	// outcome is how the thread stands if nothing follows, or empty in mid-work.
	outcome state.AgentState
	pending []pendingCall

	tools, skills map[string]int
	spawns        map[string]*spawn
	shells        []state.Shell
	// ends holds what the thread was told of background tasks, by their ids.
	ends map[string]ending
	// changes counts finished commands and edits, and dirs is where they happened.
	changes int
	dirs    []string
}

type pendingCall struct {
	id  string
	use transcript.ToolUse
	at  time.Time
}

// A spawn is a call that started a subagent.
type spawn struct {
	agent, kind, task string
	prompt            uint64
	// end is set once the call has returned the agent's result.
	end ending
}

type ending struct {
	state state.AgentState
	at    time.Time
}

func newThread() thread {
	return thread{tools: map[string]int{}, skills: map[string]int{}, spawns: map[string]*spawn{}, ends: map[string]ending{}}
}

// take folds a record, and reports whether it opened a new response.
func (t *thread) take(r *transcript.Record) (answered bool) {
	if t.openedAt.IsZero() {
		t.openedAt = r.At
	}
	switch r.Kind {
	case transcript.Prompt, transcript.Request:
		t.activeAt, t.outcome = later(t.activeAt, r.At), ""
		if r.Kind == transcript.Prompt {
			t.pending = nil
		}
	case transcript.Reply:
		t.billedLines++
		return t.reply(r)
	case transcript.Results:
		for _, result := range r.Results {
			t.result(r, result)
		}
	case transcript.Interrupt:
		t.outcome, t.pending = state.AgentStopped, nil
	case transcript.Failure:
		t.outcome, t.pending = state.AgentFailed, nil
		t.refusal = cmp.Or(r.Limit, t.refusal)
	case transcript.TaskEnd:
		// The queue's record comes first; the prompt that repeats it can come after a resume.
		if _, told := t.ends[r.Task.ID]; !told || r.UUID == "" {
			t.ends[strings.Clone(r.Task.ID)] = ending{r.Task.State, r.At}
		}
	default:
	}
	return false
}

func (t *thread) reply(r *transcript.Record) (answered bool) {
	response := r.Response
	t.activeAt = later(t.activeAt, r.At)
	for _, use := range r.Uses {
		t.call(use, r.At)
	}
	// Old versions record no stop reason, so there a reply of text alone is taken as the end.
	if t.outcome = ""; response.Stop != "tool_use" && response.Stop != "pause_turn" && len(t.pending) == 0 && (response.Stop != "" || r.Text != "") {
		t.outcome = state.AgentDone
	}
	if response.Tokens.Prompt() == 0 {
		return false
	}
	if answered = t.last == nil || t.last.ID != response.ID || t.last.Tokens.Prompt() != response.Tokens.Prompt(); answered {
		t.responses++
	}
	t.last, t.lastAt = response, r.At
	return answered
}

func (t *thread) call(use transcript.ToolUse, at time.Time) {
	if slices.ContainsFunc(t.pending, func(p pendingCall) bool { return p.id == use.ID }) {
		return
	}
	t.pending = append(t.pending[max(len(t.pending)-maxPending, 0):], pendingCall{use.ID, use, at})
	t.tools[use.Name]++
	switch {
	case use.Name == "Skill":
		input := use.Input()
		t.skills[cmp.Or(input.Skill, input.Command)]++
	case use.StartsAgent():
		input := use.Input()
		t.spawns[use.ID] = &spawn{kind: input.SubagentType, task: input.Description, prompt: fingerprint(input.Prompt)}
	}
}

func (t *thread) result(r *transcript.Record, result transcript.ToolResult) {
	at := slices.IndexFunc(t.pending, func(p pendingCall) bool { return p.id == result.UseID })
	if at < 0 {
		return
	}
	call := t.pending[at]
	t.pending = slices.Delete(t.pending, at, at+1)
	switch use := call.use; {
	case use.StartsAgent():
		outcome, s := result.Outcome(), t.spawns[use.ID]
		if s.agent = outcome.AgentID; result.IsError {
			s.end = ending{state.AgentFailed, r.At}
		} else if !outcome.Launched() {
			s.end = ending{state.AgentDone, r.At}
		}
	case use.Name == "Bash":
		t.changed(r.Cwd)
		for _, dir := range writtenElsewhere(use.Input().Command, r.Cwd) {
			t.changed(dir)
		}
		if id := result.Outcome().ShellID; id != "" {
			t.shells = append(t.shells, state.Shell{ID: id, Command: summary(use), StartedAt: call.at})
		}
	case use.Writes() && !result.IsError:
		path := use.Input().Path()
		t.changed(path[:max(strings.LastIndexAny(path, `/\`), 0)])
	case use.Name == "TaskStop" || use.Name == "KillShell":
		if id := result.Outcome().StoppedID; id != "" {
			t.ends[id] = ending{state.AgentStopped, r.At}
		}
	}
}

func (t *thread) changed(dir string) {
	if t.changes++; dir != "" && !slices.Contains(t.dirs, dir) {
		t.dirs = append(t.dirs, dir)
	}
}

func (t *thread) running() (calls []state.ToolCall) {
	for _, p := range t.pending {
		calls = append(calls, describe(p.use, p.at))
	}
	return calls
}

// context is the size of the latest prompt.
func (t *thread) context() *int64 {
	if t.last == nil {
		return nil
	}
	return new(t.last.Tokens.Prompt())
}

func describe(use transcript.ToolUse, at time.Time) state.ToolCall {
	return state.ToolCall{Tool: name(use.Name), Summary: summary(use), StartedAt: at}
}

func summary(use transcript.ToolUse) string {
	input := use.Input()
	if input.Command == "" && input.Path() != "" {
		return words.Cut(words.Path(input.Path()), summaryLength)
	}
	return redact.Line(input.Subject(), summaryLength)
}

// name makes a short piece of outside text fit to keep and to show.
func name(text string) string { return redact.Line(text, 100) }

func fingerprint(text string) uint64 { return xxhash.Sum64String(strings.TrimSpace(text)) }

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
