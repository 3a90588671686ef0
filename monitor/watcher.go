package monitor

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// coalesce gathers a burst of events into one step.
	coalesce = 15 * time.Millisecond
	// blindPoll is how often paths that cannot be watched are looked at.
	blindPoll = time.Second
	// maxAncestors bounds the climb from a missing path to a folder that exists.
	maxAncestors = 2
)

// watcher is the one fsnotify instance, shared by the sources. Events are only hints: each source
// also looks for itself now and then.
type watcher struct {
	notify *fsnotify.Watcher // nil for a command, and when the OS has none to give
	add func(path string) error

	mu      sync.Mutex
	watches map[string]map[*watch]struct{}
}

// A watch is a set of files and folders that one source cares about. Only the owner may use it.
type watch struct {
	*watcher
	paths map[string]struct{}
	// blind is set when a path could not be watched, as when the OS's limit is reached.
	blind  bool
	polled time.Time
	dirty  bool // guarded by mu
}

func newWatcher(m *Monitor) *watcher {
	w := &watcher{watches: map[string]map[*watch]struct{}{}}
	if !m.resident() {
		return w
	}
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return w
	}
	w.notify, w.add = notify, notify.Add
	m.workers.Go(func() {
		defer notify.Close()
		var wake <-chan time.Time
		for {
			wanted := false
			select {
			case <-m.life.Done():
				return
			case event := <-notify.Events:
				wanted = event.Op != fsnotify.Chmod && w.mark(event.Name, filepath.Dir(event.Name))
			case <-notify.Errors: // Events were lost.
				wanted = w.mark(notify.WatchList()...)
			case <-wake:
				wake = nil
				select {
				case m.inbox <- func() {}:
				default: // A step is due anyway.
				}
			}
			if wanted && wake == nil {
				wake = time.After(coalesce)
			}
		}
	})
	return w
}

func (w *watcher) mark(paths ...string) (wanted bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, path := range paths {
		for one := range w.watches[path] {
			one.dirty, wanted = true, true
		}
	}
	return wanted
}

// newWatch returns an empty watch that reports a change at first.
func (m *Monitor) newWatch() *watch { return &watch{watcher: m.watcher, dirty: true} }

// set replaces the watched paths. For a missing one it watches a folder above, so call it again
// after each change. A folder's watch covers its own entries only. Call it with none to let go.
func (w *watch) set(paths ...string) {
	w.blind = w.notify == nil && len(paths) > 0
	if w.notify == nil {
		return
	}
	watched := make(map[string]struct{}, len(paths))
	for _, path := range paths {
		err := w.add(path)
		for climbed := 0; errors.Is(err, fs.ErrNotExist) && climbed < maxAncestors; climbed++ {
			path = filepath.Dir(path)
			err = w.add(path)
		}
		if err == nil {
			watched[filepath.Clean(path)] = struct{}{}
		} else if !errors.Is(err, fs.ErrNotExist) {
			w.blind = true
		}
	}
	if !maps.Equal(watched, w.paths) {
		for _, path := range w.replace(watched) {
			_ = w.notify.Remove(path) // It may be gone already.
		}
	}
}

// replace records the watch's paths and returns those that no watch needs any more.
func (w *watch) replace(paths map[string]struct{}) (unused []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for path := range paths {
		if w.watches[path] == nil {
			w.watches[path] = map[*watch]struct{}{}
		}
		if _, had := w.paths[path]; !had {
			w.watches[path][w] = struct{}{}
			w.dirty = true // It may have changed since it was last read.
		}
	}
	for path := range w.paths {
		if _, kept := paths[path]; kept {
			continue
		}
		if delete(w.watches[path], w); len(w.watches[path]) == 0 {
			delete(w.watches, path)
			unused = append(unused, path)
		}
	}
	w.paths = paths
	return unused
}

// changed reports whether anything may have changed since it last said so.
func (w *watch) changed(now time.Time) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	changed := w.dirty || w.blind && now.Sub(w.polled).Abs() >= blindPoll
	if changed {
		w.dirty, w.polled = false, now
	}
	return changed
}
