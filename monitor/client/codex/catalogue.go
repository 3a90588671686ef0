package codex

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// settleTime is longer than a tick of any file system's clock. A folder that has changed more lately
// may change again and keep its time.
const settleTime = 3 * time.Second

// A catalogue remembers which rollouts each folder has, and whose they are.
//
// Codex files rollouts by their day, so the subagents and the later parts of a session can be found
// only by looking at all that came after it. A live session asks for them whenever it grows, and then
// pays for one stat of each day's folder. The zero value is ready, and any goroutine may use it.
type catalogue struct {
	mu    sync.Mutex
	byDir map[string]listing
}

// A listing holds while its folder has that time of change.
type listing struct {
	modified time.Time
	rollouts []*rollout
}

// A rollout is a file that is named as one.
type rollout struct {
	path, thread, part string
	// known is its first line, once that has been written and read.
	known atomic.Pointer[meta]
}

func (r *rollout) meta(ctx context.Context) meta {
	if known := r.known.Load(); known != nil {
		return *known
	}
	m := readMeta(ctx, r.path)
	if m.thread != "" {
		r.known.Store(&m)
	}
	return m
}

// since lists at least the rollouts that began since then, by thread and then by part. One that is
// there twice, as while it is being compressed, is listed once.
func (c *catalogue) since(account string, since time.Time) (all []*rollout) {
	dirs, _ := rolloutDirs(account, since) // The history reports a folder that cannot be listed.
	first := namePrefix + since.UTC().Add(-zoneSlack).Format(nameTime)
	for _, dir := range dirs {
		rollouts := c.in(dir)
		at, _ := slices.BinarySearchFunc(rollouts, first, func(r *rollout, name string) int { return strings.Compare(filepath.Base(r.path), name) })
		all = append(all, rollouts[at:]...)
	}
	compare := func(a, b *rollout) int { return cmp.Or(cmp.Compare(a.thread, b.thread), cmp.Compare(a.part, b.part)) }
	slices.SortStableFunc(all, compare)
	return slices.CompactFunc(all, func(a, b *rollout) bool { return compare(a, b) == 0 })
}

// in lists a folder's rollouts by name.
func (c *catalogue) in(dir string) []*rollout {
	info, err := os.Stat(dir)
	if err != nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	old := c.byDir[dir]
	if old.modified.Equal(info.ModTime()) {
		return old.rollouts
	}
	var fresh listing
	entries, err := os.ReadDir(dir)
	if err == nil && time.Since(info.ModTime()).Abs() > settleTime {
		fresh.modified = info.ModTime()
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		at, known := slices.BinarySearchFunc(old.rollouts, path, func(r *rollout, path string) int { return strings.Compare(r.path, path) })
		if known {
			fresh.rollouts = append(fresh.rollouts, old.rollouts[at])
		} else if thread, part := parseName(filepath.Base(path)); thread != "" {
			fresh.rollouts = append(fresh.rollouts, &rollout{path: path, thread: thread, part: part})
		}
	}
	if c.byDir == nil {
		c.byDir = map[string]listing{}
	}
	c.byDir[dir] = fresh
	return fresh.rollouts
}
