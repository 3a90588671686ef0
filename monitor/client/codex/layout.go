package codex

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/config"
)

const (
	sessionsFolder = "sessions"
	archiveFolder  = "archived_sessions"
	locksFolder    = "thread-writer-locks"

	namePrefix = "rollout-"
	nameTime   = "2006-01-02T15-04-05"
	idLength   = 36
	// zoneSlack allows for names being in the local time of whatever zone the machine then had.
	zoneSlack = 24 * time.Hour
)

// RolloutPath is where a thread that started then writes.
func RolloutPath(account, thread string, startedAt time.Time) string {
	return filepath.Join(dayDir(account, startedAt), namePrefix+startedAt.Format(nameTime)+"-"+thread+".jsonl")
}

// LockPath is the file that Codex keeps locked while it has a thread loaded.
func LockPath(account, thread string) string {
	return filepath.Join(account, locksFolder, thread+".lock")
}

func dayDir(account string, day time.Time) string {
	return filepath.Join(account, sessionsFolder, day.Format("2006/01/02"))
}

// parseName reads "rollout-TIME-THREAD.jsonl", which after a rewind ends in "THREAD_PART". The part is
// empty for a thread's first file, and sorts by time. The thread is empty for any other file.
func parseName(name string) (thread, part string) {
	const start = len(namePrefix) + len(nameTime) + len("-")
	stem, isText := strings.CutSuffix(strings.TrimSuffix(name, ".zst"), ".jsonl")
	if !isText || !strings.HasPrefix(stem, namePrefix) || len(stem) < start+idLength {
		return "", ""
	}
	return stem[start : start+idLength], stem[start+idLength:]
}

// madeAt is the time in a thread's or a turn's id, or zero if that is no UUID of version 7.
func madeAt(id string) time.Time {
	if len(id) != idLength || id[14] != '7' {
		return time.Time{}
	}
	millis, err := strconv.ParseInt(id[:8]+id[9:13], 16, 64)
	if err != nil {
		return time.Time{}
	}
	return time.UnixMilli(millis)
}

// accountOf is the folder that holds a rollout.
func accountOf(path string) string {
	dir := filepath.Dir(path)
	if filepath.Base(dir) == archiveFolder {
		return filepath.Dir(dir)
	}
	return filepath.Join(dir, "../../../..")
}

// IsAccount reports whether Codex has kept a thread in that folder. Claude Code has a folder named
// "sessions" too, but none for years in it.
func (*Client) IsAccount(dir string) bool {
	years, _ := datedDirs(filepath.Join(dir, sessionsFolder), "")
	return len(years) > 0 || config.IsDir(filepath.Join(dir, archiveFolder)) || config.IsDir(filepath.Join(dir, locksFolder))
}

// datedDirs lists the folders in dir that are named by a number, from the path first on.
func datedDirs(dir, first string) (dirs []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		isNumber := strings.Trim(entry.Name(), "0123456789") == ""
		if isNumber && !entry.Type().IsRegular() && (path >= first || strings.HasPrefix(first, path)) {
			dirs = append(dirs, path)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return dirs, err
}

// rolloutDirs lists the folders that can hold a rollout which began since then, and says what it could not list.
func rolloutDirs(account string, since time.Time) (dirs, unlisted []string) {
	first := dayDir(account, since.UTC().Add(-zoneSlack))
	dirs = []string{filepath.Join(account, sessionsFolder)}
	for range []string{"years", "months", "days"} {
		var below []string
		for _, dir := range dirs {
			found, err := datedDirs(dir, first)
			below = append(below, found...)
			if err != nil {
				unlisted = append(unlisted, err.Error())
			}
		}
		dirs = below
	}
	return append(dirs, filepath.Join(account, archiveFolder)), unlisted
}

// List finds every rollout. It opens none, and so cannot tell whose each is.
func (c *Client) List(ctx context.Context, account string) (files []client.File, unlisted []string) {
	dirs, unlisted := rolloutDirs(account, time.Time{})
	found, failures := make([][]client.File, len(dirs)), make([]error, len(dirs))
	var listers errgroup.Group
	listers.SetLimit(runtime.GOMAXPROCS(0))
	for i, dir := range dirs {
		listers.Go(func() error {
			found[i], failures[i] = c.rolloutsIn(ctx, account, dir)
			return nil
		})
	}
	_ = listers.Wait()
	for _, err := range failures {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			unlisted = append(unlisted, err.Error())
		}
	}
	return slices.Concat(found...), unlisted
}

func (c *Client) rolloutsIn(ctx context.Context, account, dir string) (files []client.File, err error) {
	entries, err := os.ReadDir(dir)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	for _, entry := range entries {
		file := client.File{Client: c, Account: account, Path: filepath.Join(dir, entry.Name())}
		if thread, _ := parseName(entry.Name()); thread != "" && file.Stat() == nil {
			files = append(files, file)
		}
	}
	return files, nil
}

// files gives the rollouts that began since then and that pass a test, oldest first.
func (c *Client) files(ctx context.Context, account string, since time.Time, wanted func(*rollout) bool) (files []client.File) {
	for _, r := range c.catalogue.since(account, since) {
		if ctx.Err() != nil || !wanted(r) {
			continue
		}
		file := client.File{Client: c, Account: account, Path: r.path, Session: c.sessionOf(account, r.meta(ctx))}
		if file.Session != r.thread {
			file.Agent = r.thread
		}
		if file.Session != "" && file.Stat() == nil {
			files = append(files, file)
		}
	}
	return files
}

// sessionOf is the thread at the root of a thread's tree. Old versions name only its parent.
func (c *Client) sessionOf(account string, m meta) string {
	const deepest = 16
	for range deepest {
		if m.parent == "" || (m.session != "" && m.session != m.thread) {
			break
		}
		above := meta{thread: m.parent}
		for _, r := range c.catalogue.since(account, madeAt(m.parent)) {
			if r.thread == m.parent && r.meta(context.Background()).thread != "" {
				above = r.meta(context.Background())
			}
		}
		m = above
	}
	if m.parent == "" {
		return m.thread
	}
	return cmp.Or(m.session, m.parent)
}

// Sessions lists the rollouts that are no subagent's. A session that was rewound has several.
func (c *Client) Sessions(ctx context.Context, account string) ([]client.File, error) {
	return c.files(ctx, account, time.Time{}, func(r *rollout) bool { return r.meta(ctx).parent == "" }), ctx.Err()
}

// SessionsOf lists those of the sessions that started in dir.
func (c *Client) SessionsOf(ctx context.Context, account, dir string) []client.File {
	return c.files(ctx, account, time.Time{}, func(r *rollout) bool { return r.meta(ctx).parent == "" && r.meta(ctx).cwd == dir })
}

// StartedIn reports whether a session started in dir, which has no symlinks.
func (*Client) StartedIn(main client.File, dir string) bool {
	cwd := readMeta(context.Background(), main.Path).cwd
	return cwd == dir || (cwd != "" && config.SameFolder(cwd, dir))
}

// Parts lists a session's first rollout, and one more for each time that it was rewound.
func (c *Client) Parts(ctx context.Context, main client.File) []client.File {
	parts := c.files(ctx, main.Account, madeAt(main.Session), func(r *rollout) bool { return r.thread == main.Session })
	return slices.DeleteFunc(parts, func(part client.File) bool { return part.Agent != "" })
}

// Find gives the rollout that a session wrote last.
func (c *Client) Find(account, session string) (client.File, bool) {
	parts := c.Parts(context.Background(), client.File{Account: account, Session: session})
	if len(parts) == 0 {
		return client.File{}, false
	}
	return parts[len(parts)-1], true
}

// Predecessor finds none, since a conversation keeps its id.
func (*Client) Predecessor(context.Context, client.File, string) (client.File, bool) {
	return client.File{}, false
}

// AgentFiles lists the latest rollout of each of a session's subagents.
func (c *Client) AgentFiles(ctx context.Context, main client.File) []client.File {
	files := c.files(ctx, main.Account, madeAt(main.Session), func(r *rollout) bool {
		m := r.meta(ctx)
		return m.parent != "" && c.sessionOf(main.Account, m) == main.Session
	})
	slices.Reverse(files)
	return slices.CompactFunc(files, func(a, b client.File) bool { return a.Agent == b.Agent })
}

// AgentsDir is where every thread that starts today writes.
func (*Client) AgentsDir(main client.File) string { return dayDir(main.Account, time.Now()) }

// NotePath is the rollout itself, whose first line describes the subagent.
func (*Client) NotePath(agent client.File) string { return agent.Path }

// ReadNote describes a subagent. Its own rollout tells when it has ended.
func (*Client) ReadNote(ctx context.Context, agent client.File) (client.AgentNote, error) {
	m := readMeta(ctx, agent.Path)
	return client.AgentNote{Type: m.role, Task: m.task, Purpose: m.purpose, Unannounced: true}, ctx.Err()
}
