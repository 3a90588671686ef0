package codex

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/tail"
)

const (
	// metaBytes is enough for all of a first line's fields that come before the system prompt.
	metaBytes = 4 << 10
	// headBytes bounds the search for the first prompt, and endBytes that for the last time.
	headBytes = 8 << 20
	endBytes  = 16 << 10
)

// meta is what the first line of a rollout says of its thread.
type meta struct {
	thread, session, parent, forkedFrom string
	cwd, branch, version                string
	// role, task and purpose describe a subagent.
	role, task, purpose string
	headless            bool
}

// parseMeta keeps nothing of the line, most of which is the system prompt.
func parseMeta(payload gjson.Result) (m meta) {
	text := func(paths ...string) (value string) {
		for _, path := range paths {
			if value == "" {
				value = payload.Get(path).Str
			}
		}
		return strings.Clone(value)
	}
	m = meta{
		thread: text("id"), session: text("session_id"), forkedFrom: text("forked_from_id"),
		parent: text("parent_thread_id", "source.subagent.thread_spawn.parent_thread_id"),
		cwd:    text("cwd"), branch: text("git.branch"), version: text("cli_version"),
		// A terminal's session gives "vscode" as its source, so only these values tell anything.
		headless: text("source") == "exec" || text("source") == "mcp" || payload.Get("source.subagent").Exists(),
	}
	if m.parent != "" {
		m.role = text("agent_role", "source.subagent.thread_spawn.agent_role")
		m.task = cmp.Or(taskName(text("agent_path")), text("agent_nickname"))
		if text("thread_source") == "guardian_review" {
			m.purpose = "approval review"
		}
	}
	return m
}

// taskName is "read cart" for the agent at "/root/read_cart".
func taskName(agentPath string) string {
	_, name := path.Split(agentPath)
	return strings.ReplaceAll(name, "_", " ")
}

// readMeta reads as little as it can of a rollout, and so leaves out the branch. The thread is empty
// until the first line is there.
func readMeta(ctx context.Context, path string) (m meta) {
	take := func(line []byte) {
		if record := gjson.ParseBytes(line); record.Get("type").Str == "session_meta" {
			m = parseMeta(record.Get("payload"))
		}
	}
	if start := readAt(path, 0, metaBytes); bytes.Contains(start, []byte(`,"base_instructions":`)) {
		take(start)
		return m
	}
	read := false
	follower := tail.Follower{Keep: longestLine, Full: func() bool { return read }, Line: func(line []byte, _ int64) error {
		read = true
		take(line)
		return nil
	}}
	_, _ = follower.Follow(ctx, path, tail.Cursor{}) // The history reports a file that cannot be read.
	return m
}

// readAt gives what it can of a stretch of a file, and nothing of a compressed one.
func readAt(path string, offset, length int64) []byte {
	if tail.IsCompressed(path) {
		return nil
	}
	file, err := tail.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	text := make([]byte, length)
	n, _ := io.ReadFull(io.NewSectionReader(file, offset, length), text)
	return text[:n]
}

// ReadHead reads up to the first prompt, which for a session that was rewound is in its first rollout.
func (c *Client) ReadHead(ctx context.Context, path string) (head client.Head) {
	if thread, part := parseName(filepath.Base(path)); part != "" {
		if parts := c.Parts(ctx, client.File{Account: accountOf(path), Session: thread}); len(parts) > 0 {
			path = parts[0].Path
		}
	}
	enough := false
	follower := c.follower(saying, func(r *client.Record) {
		if head.Session == "" {
			head = client.Head{Session: r.Session, Agent: r.Agent, Cwd: r.Cwd, Version: r.Version, StartedAt: r.At}
		}
		if r.Kind == client.Prompt {
			head.FirstPrompt = r.Text
		}
		enough = r.Kind == client.Prompt || r.Agent != "" || r.Offset > headBytes
	})
	follower.Full = func() bool { return enough }
	_, _ = follower.Follow(ctx, path, tail.Cursor{}) // The history reports a file that cannot be read.
	return head
}

// ReadEnd gives the time of the last line, or else that of the file. The branch is recorded only at the start.
func (c *Client) ReadEnd(file client.File) (end client.End) {
	const opening = "\n" + `{"timestamp":`
	text := readAt(file.Path, max(file.Size-endBytes, 0), endBytes)
	if at := bytes.LastIndex(text, []byte(opening)); at >= 0 {
		end.At = parseTime(gjson.GetBytes(text[at:], "timestamp"))
	}
	end.At = cmp.Or(end.At, file.Modified)
	read := false
	follower := c.follower(billing, func(r *client.Record) {
		read = true
		end.Branch = r.Branch
	})
	follower.Full = func() bool { return read }
	_, _ = follower.Follow(context.Background(), file.Path, tail.Cursor{}) // The history reports a file that cannot be read.
	return end
}

func parseTime(text gjson.Result) time.Time {
	at, _ := time.Parse(time.RFC3339Nano, text.Str) // A line with no time has the zero one.
	return at
}

// ReadTitle gives the name of a rollout's thread, whether the user or Codex chose it.
func (c *Client) ReadTitle(ctx context.Context, path string) string {
	thread, _ := parseName(filepath.Base(path))
	return c.titles.of(ctx, accountOf(path), thread)
}

// TitlesPath is the file to which Codex adds a line whenever a thread gets a name.
func TitlesPath(account string) string { return filepath.Join(account, "session_index.jsonl") }

// titles follows each account's index of titles. The zero value is ready, and any goroutine may use it.
type titles struct {
	mu       sync.Mutex
	cursors  map[string]tail.Cursor
	byThread map[string]string
}

func (t *titles) of(ctx context.Context, account, thread string) string {
	index := client.File{Path: TitlesPath(account)}
	if index.Stat() != nil {
		return ""
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.cursors == nil {
		t.cursors = map[string]tail.Cursor{}
		t.byThread = map[string]string{}
	}
	if cursor := t.cursors[account]; !cursor.Current(index.Size, index.Modified) {
		follower := tail.Follower{Keep: metaBytes, Line: func(line []byte, _ int64) error {
			t.byThread[gjson.GetBytes(line, "id").Str] = gjson.GetBytes(line, "thread_name").Str
			return nil
		}}
		t.cursors[account], _ = follower.Follow(ctx, index.Path, cursor) // With no title, the first prompt stands in.
	}
	return t.byThread[thread]
}
