package monitor

import (
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// coalesce gathers a burst of events into one step.
	coalesce = 15 * time.Millisecond
	// blindPoll is how often paths that cannot be watched are looked at.
	blindPoll = time.Second
	// everyEntry stands for every entry of a folder.
	everyEntry = ""
)

// watcher is the one fsnotify instance, shared by the sources. Events are only hints: each source
// also looks for itself now and then.
type watcher struct {
	notify *fsnotify.Watcher // nil for a command, and when the OS has none to give
	add    func(path string) error

	mu      sync.Mutex
	watches map[string]map[*watch]struct{}
}

// A watch is a set of files and folders that one source cares about. Only the owner may use it.
type watch struct {
	*watcher
	// paths gives the entries that matter in each watched path. It is written under mu.
	paths map[string][]string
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
				if event.Op != fsnotify.Chmod {
					wanted = w.mark(event.Name, everyEntry)
					wanted = w.mark(filepath.Dir(event.Name), filepath.Base(event.Name)) || wanted
				}
			case err := <-notify.Errors:
				slog.Warn("file events were lost", "error", err)
				for _, path := range notify.WatchList() {
					wanted = w.mark(path, everyEntry) || wanted
				}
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

// mark passes on a change of the path itself, or of its entry with that name.
func (w *watcher) mark(path, entry string) (wanted bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for one := range w.watches[path] {
		if entries := one.paths[path]; entry == everyEntry || slices.Contains(entries, everyEntry) || slices.Contains(entries, entry) {
			one.dirty, wanted = true, true
		}
	}
	return wanted
}

// newWatch returns an empty watch that reports a change at first.
func (m *Monitor) newWatch() *watch { return &watch{watcher: m.watcher, dirty: true} }

// set replaces the watched paths. For a missing one it watches for the first missing folder on
// the way, so call it again after each change. A folder's watch covers its own entries only.
// Call it with none to let go.
func (w *watch) set(paths ...string) {
	w.blind = w.notify == nil && len(paths) > 0
	if w.notify == nil {
		return
	}
	watched := make(map[string][]string, len(paths))
	for _, path := range paths {
		path, entry := filepath.Clean(path), everyEntry
		err := w.add(path)
		for errors.Is(err, fs.ErrNotExist) && filepath.Dir(path) != path {
			path, entry = filepath.Dir(path), filepath.Base(path)
			err = w.add(path)
		}
		if err == nil {
			watched[path] = append(watched[path], entry)
		} else {
			w.blind = true
		}
	}
	if !maps.EqualFunc(watched, w.paths, slices.Equal) {
		for _, path := range w.replace(watched) {
			_ = w.notify.Remove(path) // It may be gone already.
		}
	}
}

// replace records the watch's paths and returns those that no watch needs any more.
func (w *watch) replace(paths map[string][]string) (unused []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for path := range paths {
		if w.watches[path] == nil {
			w.watches[path] = map[*watch]struct{}{}
		}
		w.watches[path][w] = struct{}{}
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
	w.paths, w.dirty = paths, true // A new path may have changed since it was last read.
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
