// Package scribe writes rollouts as Codex does, for the demo, the tests and the benchmarks. Its lines
// have the real client's fields in the real order, and none of its prompts.
package scribe

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/pitwall-tray/pitwall/monitor/client/codex"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Legacy is a version that writes the older format: running totals, and no item for a command.
const Legacy = "0.145.0"

// Fields are the names and values of a JSON object, in turn and in order.
type Fields []any

// MarshalJSON keeps the order, on which a quick reader depends.
func (f Fields) MarshalJSON() ([]byte, error) { return f.appendTo(nil), nil }

func (f Fields) appendTo(text []byte) []byte {
	text = append(text, '{')
	for i, value := range f {
		if i > 0 {
			text = append(text, ",:"[i%2])
		}
		if inner, isObject := value.(Fields); isObject {
			text = inner.appendTo(text)
			continue
		}
		encoded, _ := json.Marshal(value) // The callers give only plain values.
		text = append(text, encoded...)
	}
	return append(text, '}')
}

// A Thread is a rollout that is being written. Each call moves At on by Step, and nothing is on disk
// before Flush. The fields may be changed between any two calls.
type Thread struct {
	Account, ID, Cwd, Path string
	Version, Branch        string
	Model, Effort, Tier    string
	// Approvals is the policy by which Codex asks the user.
	Approvals string
	At        time.Time
	Step      time.Duration
	// Context is the size of the next request, and grows by Growth.
	Context, Growth int64
	// Limits are reported with each response.
	Limits []Window
	// Billed sums the responses that this Thread has made itself.
	Billed   state.Tokens
	Requests int64

	session, turn string
	// origin has the fields of the first line that say where the thread came from.
	origin  Fields
	ordinal int
	begun   bool
	// total and last are the usage that the running totals give, and cached what the next request finds.
	total, last state.Tokens
	cached      int64
	// written is all the lines of a legacy thread, which a fork copies.
	written  []Fields
	pending  bytes.Buffer
	children []*Thread
}

// Window is a plan limit.
type Window struct {
	Minutes  int
	Used     float64
	ResetsAt time.Time
}

// New starts a terminal's thread. Its id follows from the name and the time.
func New(account, cwd, name string, at time.Time) *Thread {
	id := newID(name, at)
	return &Thread{
		Account: account, ID: id, Cwd: cwd, Path: codex.RolloutPath(account, id, at), Version: codex.Newest, Branch: "main",
		Model: "gpt-6.3-astra", Approvals: "on-request", At: at, Step: time.Second, Context: 10_000, Growth: 500,
		session: id, origin: Fields{"source", "vscode", "thread_source", "user"},
	}
}

// newID makes a UUID of version 7, which starts with its time.
func newID(name string, at time.Time) string {
	clock, random := fmt.Sprintf("%012x", at.UnixMilli()), fmt.Sprintf("%016x", xxhash.Sum64String(name))
	return clock[:8] + "-" + clock[8:] + "-7" + random[:3] + "-8" + random[1:4] + "-" + random[4:]
}

func (t *Thread) isLegacy() bool { return t.Version == Legacy }

// Line writes any line, after the thread's description if it is the first.
func (t *Thread) Line(kind string, payload Fields) {
	if !t.begun {
		t.begun = true
		meta := Fields{"session_id", t.session, "id", t.ID, "cwd", t.Cwd, "originator", "codex-tui", "cli_version", t.Version}
		meta = append(meta, t.origin...)
		t.Line("session_meta", append(meta, "base_instructions", Fields{"text", "Left out."}, "git", Fields{"branch", t.Branch}))
	}
	line := Fields{"timestamp", t.At.UTC().Format("2006-01-02T15:04:05.000Z"), "ordinal", t.ordinal}
	if t.isLegacy() {
		line = line[:2]
		t.written = append(t.written, Fields{kind, payload})
	}
	t.pending.Write(append(append(line, "type", kind, "payload", payload).appendTo(nil), '\n'))
	t.ordinal++
}

func (t *Thread) event(kind string, fields ...any) {
	t.Line("event_msg", append(Fields{"type", kind}, fields...))
}

func (t *Thread) item(kind string, fields ...any) {
	item := append(Fields{"type", kind}, fields...)
	t.event("item_completed", "thread_id", t.ID, "turn_id", t.turn, "item", item, "started_at_ms", t.At.Add(-t.Step).UnixMilli())
}

// Flush appends what is new to the rollouts of the thread, its forks and its subagents.
func (t *Thread) Flush() (err error) {
	if t.pending.Len() > 0 {
		err = appendTo(t.Path, t.pending.Bytes())
		t.pending.Reset()
	}
	for _, child := range t.children {
		err = errors.Join(err, child.Flush())
	}
	return err
}

func appendTo(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}

// Name gives the thread a title, at once.
func (t *Thread) Name(title string) error {
	return appendTo(codex.TitlesPath(t.Account), append(Fields{"id", t.ID, "thread_name", title}.appendTo(nil), '\n'))
}

// Fork starts a thread that carries this one's conversation on.
func (t *Thread) Fork(name string) *Thread {
	return t.branch(name, "", Fields{"forked_from_id", t.ID, "source", "vscode", "thread_source", "user"})
}

// Agent starts a subagent that has its parent's conversation, and gives it its task.
func (t *Thread) Agent(name, model string) *Thread {
	call := t.call("function_call", "spawn_agent", "arguments", string(Fields{"task_name", name}.appendTo(nil)))
	source := Fields{"subagent", Fields{"thread_spawn", Fields{"parent_thread_id", t.ID}}}
	agent := t.branch(name, t.session, Fields{"forked_from_id", t.ID, "parent_thread_id", t.ID, "source", source, "agent_path", "/root/" + name})
	if t.isLegacy() {
		t.event("sub_agent_activity", "event_id", call, "agent_thread_id", agent.ID, "kind", "started")
	} else {
		t.item("SubAgentActivity", "id", call, "kind", "started", "agent_thread_id", agent.ID)
	}
	t.output("function_call_output", call, "{}")

	agent.Model = model
	agent.startTurn()
	task := []Fields{{"type", "input_text", "text", "Message Type: NEW_TASK\nPayload:\n"}, {"type", "encrypted_content", "encrypted_content", "made-up"}}
	agent.Line("response_item", Fields{"type", "agent_message", "recipient", "/root/" + name, "content", task})
	return agent
}

// branch starts a thread from this one. The older format copies every line to it, under a new time.
func (t *Thread) branch(name, session string, origin Fields) *Thread {
	t.At = t.At.Add(t.Step)
	child := New(t.Account, t.Cwd, name, t.At)
	child.Version = t.Version
	child.Model = t.Model
	child.Step = t.Step
	child.Limits = t.Limits
	child.total = t.total
	child.last = t.last
	child.origin = origin
	if session != "" {
		child.session = session
	}
	for _, line := range t.written {
		kind, _ := line[0].(string)
		payload, _ := line[1].(Fields)
		child.Line(kind, payload)
	}
	t.children = append(t.children, child)
	return child
}

// Rewind goes back in the conversation, which Codex does by carrying the thread on in another file.
func (t *Thread) Rewind() error {
	err := t.Flush()
	t.At = t.At.Add(t.Step)
	t.Path = strings.TrimSuffix(codex.RolloutPath(t.Account, t.ID, t.At), ".jsonl") + "_" + newID("rewind", t.At) + ".jsonl"
	t.begun = false
	return err
}
