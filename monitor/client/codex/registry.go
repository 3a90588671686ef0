package codex

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/config"
)

const (
	// firstLocking is the oldest version that is known to lock its threads. 0.145 is known not to.
	firstLocking = "0.177.0"
	// startSlack is how far off the OS may be about the start of a process.
	startSlack = 5 * time.Second
	// lookBack is how old a thread can be and still be found at once without a lock. An older one that is
	// resumed waits for a thorough search.
	lookBack = 24 * time.Hour
)

// registry is the client.Registry. Codex keeps none, but holds a lock on each thread that it has loaded.
type registry struct {
	client *Client
	// awaited has the accounts in which a thread is about to have both a lock and a rollout.
	awaited map[string]bool
}

// NewRegistry gives a reader of the sessions that are running.
func (c *Client) NewRegistry() client.Registry { return &registry{client: c} }

// Dirs never holds an account's own folder, since watching one opens all its files on macOS.
func (r *registry) Dirs(accounts []string) (dirs []string) {
	for _, account := range accounts {
		for _, path := range []string{filepath.Join(account, locksFolder), TitlesPath(account)} {
			if _, err := os.Stat(path); err == nil {
				dirs = append(dirs, path)
			}
		}
		if r.awaited[account] && config.IsDir(filepath.Join(account, sessionsFolder)) {
			dirs = append(dirs, dayDir(account, time.Now()))
		}
	}
	return dirs
}

// Entries lists the sessions whose locks are held. One that has had no prompt has no rollout, and is left out.
func (r *registry) Entries(accounts []string) (all []client.Entry) {
	r.awaited = map[string]bool{}
	for _, account := range accounts {
		var threads, paths []string
		files, _ := os.ReadDir(filepath.Join(account, locksFolder)) // With no locks, sessions go by their rollouts.
		for _, file := range files {
			if thread, isLock := strings.CutSuffix(file.Name(), ".lock"); isLock && len(thread) == idLength {
				threads = append(threads, thread)
				paths = append(paths, LockPath(account, thread))
			}
		}
		for i, lock := range r.client.locks(paths...) {
			if entry, isSession := r.entry(account, threads[i], lock); isSession {
				all = append(all, entry)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b client.Entry) int { return b.StartedAt.Compare(a.StartedAt) })
	return all
}

func (r *registry) entry(account, thread string, lock client.Lock) (entry client.Entry, isSession bool) {
	lockFile := client.File{Path: LockPath(account, thread)}
	if lockFile.Stat() != nil {
		return entry, false
	}
	if !lock.Held { // Taking it causes no event, so with a new file the next line of a rollout has to stand in for one.
		r.awaited[account] = r.awaited[account] || time.Since(lockFile.Modified) < startSlack
		return entry, false
	}
	ctx, c := context.Background(), r.client
	parts := c.files(ctx, account, madeAt(thread), func(one *rollout) bool { return one.thread == thread })
	if len(parts) == 0 {
		r.awaited[account] = true
		return entry, false
	}
	main := parts[len(parts)-1]
	if main.Agent != "" {
		return entry, false
	}
	entry = client.Entry{
		Main: client.File{Client: c, Path: main.Path, Account: account, Session: thread},
		PID:  lock.PID, Locked: true, Shared: c.IsServer(lock.Args), StartedAt: lockFile.Modified,
		Name: c.titles.of(ctx, account, thread), Headless: isScript(lock.Args),
	}
	if len(lock.Args) == 0 {
		entry.Headless = readMeta(ctx, main.Path).headless
	}
	if lock.StartedAt.Sub(entry.StartedAt) > startSlack { // A Codex that was killed has left the file.
		entry.StartedAt = lock.StartedAt.Add(-startSlack).Truncate(time.Second)
	}
	return entry, true
}

// isScript reports whether Codex was started with those arguments to run one task, with nobody watching.
func isScript(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return arg == "exec" || arg == "e" || arg == "review" })
}

// Unregistered lists the sessions that have written since then, and of which no lock tells whether they run.
func (r *registry) Unregistered(ctx context.Context, accounts []string, since time.Time, thorough bool) (files []client.File) {
	began := since.Add(-lookBack)
	if thorough {
		began = time.Time{}
	}
	isRecent := func(one *rollout) bool {
		file := client.File{Path: one.path}
		isArchived := filepath.Base(filepath.Dir(one.path)) == archiveFolder
		return !isArchived && file.Stat() == nil && file.Modified.After(since)
	}
	for _, account := range accounts {
		for _, file := range r.client.files(ctx, account, began, isRecent) {
			if lock := r.client.lockOf(file); file.Agent == "" && !lock.Held && !lock.Free {
				files = append(files, file)
			}
		}
	}
	return files
}

// MayRun is false only with proof that no Codex has the session loaded.
func (c *Client) MayRun(main client.File) bool { return !c.lockOf(main).Free }

// lockOf looks at a session's lock. A missing file proves nothing for a version that may make none.
func (c *Client) lockOf(main client.File) client.Lock {
	path := LockPath(main.Account, main.Session)
	if _, err := os.Stat(path); !os.IsNotExist(err) {
		return c.locks(path)[0]
	}
	return client.Lock{Free: LocksThreads(readMeta(context.Background(), main.Path).version)}
}

// LocksThreads reports whether a version of Codex is known to lock the threads that it has loaded.
func LocksThreads(version string) bool { return !isBefore(version, firstLocking) }

func (c *Client) locks(paths ...string) []client.Lock {
	if c.Locks == nil || len(paths) == 0 {
		return make([]client.Lock, len(paths))
	}
	return c.Locks(paths...)
}
