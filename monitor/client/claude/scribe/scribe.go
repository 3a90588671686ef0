// Package scribe writes made-up sessions as Claude Code does, for the demo, tests and benchmarks.
package scribe

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Object is a JSON object.
type Object = map[string]any

// Thread is a session's main conversation or a subagent's. Its methods add lines at the time At
// and move that on; Flush writes them.
type Thread struct {
	Account, Session, Cwd, Branch string
	Version, Entrypoint           string
	Model, Effort                 string
	At                            time.Time
	// Step is how long a response or a tool call takes.
	Step time.Duration
	// Context is the size of the next prompt, which each response adds Growth to.
	Context, Growth int64
	Lifetime        time.Duration
	// Billed is the sum of this thread's responses.
	Billed state.Tokens

	path     string
	text     bytes.Buffer
	notes    map[string]Object
	count    int
	began    time.Time
	turnAt   time.Time
	cache    cache
	agent    *agent
	children []*Thread
}

type cache struct {
	tokens int64
	model  string
	until  time.Time
}

// New starts a terminal session on a subscription. The same name gives the same ids.
func New(account, cwd, name string, at time.Time) *Thread {
	t := &Thread{
		Account: account, Session: uuid(name), Cwd: cwd, Branch: "main", Version: claude.Newest, Entrypoint: "cli",
		Model: "claude-sonnet-5-5", Effort: "medium", At: at, began: at, Step: 2 * time.Second,
		Context: 14_000, Growth: 900, Lifetime: time.Hour, notes: map[string]Object{},
	}
	t.path = claude.MainPath(account, cwd, t.Session)
	return t
}

func uuid(seed string) string {
	sum := sha256.Sum256([]byte(seed))
	sum[6] = 0x40 | sum[6]&0x0f // Claude Code's ids are of version 4.
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

// Path is the thread's transcript.
func (t *Thread) Path() string { return t.path }

func (t *Thread) id() string {
	t.count++
	return uuid(t.Session + filepath.Base(t.path) + strconv.Itoa(t.count))
}

// Wait lets time pass.
func (t *Thread) Wait(d time.Duration) { t.At = t.At.Add(d) }

// Raw adds a line as it is.
func (t *Thread) Raw(line Object) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	kind := line["type"]
	rest := maps.Clone(line)
	first := kind != "assistant" && kind != nil && len(line) > 1 // As Claude Code orders the keys.
	if first {
		delete(rest, "type")
	}
	if err := encoder.Encode(rest); err != nil {
		panic(err) // A script has put something other than plain values in an Object.
	}
	if first {
		fmt.Fprintf(&t.text, `{"type":%q,`, kind)
		text.Next(1)
	}
	t.text.Write(text.Bytes())
}

// Record adds a conversation record: fields, and what all such records share.
func (t *Thread) Record(kind string, fields Object) {
	line := Object{
		"type": kind, "uuid": t.id(), "timestamp": t.stamp(), "sessionId": t.Session, "cwd": t.Cwd,
		"gitBranch": t.Branch, "version": t.Version, "entrypoint": t.Entrypoint, "isSidechain": t.agent != nil,
	}
	if t.agent != nil {
		line["agentId"] = t.agent.id
	}
	maps.Copy(line, fields)
	t.Raw(line)
}

func (t *Thread) stamp() string { return t.At.UTC().Format("2006-01-02T15:04:05.000Z") }

// Register puts the session in the live registry. start is the process's procStart, and status
// "busy", "waiting" or "idle".
func (t *Thread) Register(pid int, start, status string) {
	entry := Object{
		"pid": pid, "procStart": start, "sessionId": t.Session, "cwd": t.Cwd, "startedAt": t.began.UnixMilli(), "version": t.Version,
		"kind": "interactive", "entrypoint": t.Entrypoint, "status": status, "statusUpdatedAt": t.At.UnixMilli(),
	}
	if status == "waiting" {
		entry["waitingFor"] = "permission prompt"
	}
	t.notes[filepath.Join(claude.RegistryDir(t.Account), strconv.Itoa(pid)+".json")] = entry
}

// Flush writes what was added to this thread and to its agents, and dates each file by its thread.
func (t *Thread) Flush() error {
	var errs []error
	for _, child := range t.children {
		errs = append(errs, child.Flush())
	}
	if t.text.Len() > 0 {
		errs = append(errs, write(t.path, os.O_APPEND, t.text.Bytes()), os.Chtimes(t.path, t.At, t.At))
		t.text = bytes.Buffer{}
	}
	for path, note := range t.notes {
		text, err := json.Marshal(note)
		errs = append(errs, err, write(path, os.O_TRUNC, text))
	}
	clear(t.notes)
	return errors.Join(errs...)
}

func write(path string, mode int, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}
