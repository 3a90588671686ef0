package engine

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
	// everyEntry stands for every entry of a folder.
	everyEntry = ""
)

// watcher tells all Jobs of changes to their files. It asks the OS for events where that is harmless,
// and has the poller look at every other path.
type watcher struct {
	// notify is nil for a command, and when the OS has no harmless events to give.
	notify *fsnotify.Watcher
	add    func(path string) error
	poller *poller

	mu      sync.Mutex
	watches map[string]map[*watch]struct{}
}

// A watch is the files and folders that one Job cares about. Only the owner may use it.
type watch struct {
	*watcher
	// paths gives the entries that matter in each watched path. It is written under mu.
	paths map[string][]string
	// dirty is guarded by mu.
	dirty bool
}

// eventsAreHarmless reports whether the OS may be asked to watch a path.
//
// On macOS fsnotify uses kqueue, which opens every entry of a watched folder and keeps it open. That
// would be thousands of transcripts, the clients' credentials and keys, and the ledger, whose locks are
// all dropped when any descriptor of it is closed. On Windows, no folder above a watched one can be
// renamed. And when an event there meets the removal of its watch, fsnotify 1.10 closes the folder's
// handle a second time, by when that number may be another file's.
func eventsAreHarmless(goos string) bool { return goos == "linux" }

func newWatcher(e *Engine, goos string) *watcher {
	w := &watcher{watches: map[string]map[*watch]struct{}{}, poller: newPoller()}
	if !e.Watching {
		return w
	}
	e.workers.Go(func() { w.poller.run(e) })
	if !eventsAreHarmless(goos) {
		return w
	}
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return w
	}
	w.notify = notify
	w.add = notify.Add
	e.workers.Go(func() { w.run(e) })
	return w
}

// run marks the watches that events concern, and wakes the owner for them.
func (w *watcher) run(e *Engine) {
	defer w.notify.Close()
	var burstOver <-chan time.Time
	for {
		wanted := false
		select {
		case <-e.life.Done():
			return
		case event := <-w.notify.Events:
			wanted = w.markEvent(event)
		case err := <-w.notify.Errors:
			slog.Warn("file events were lost", "error", err)
			for _, path := range w.notify.WatchList() {
				wanted = w.mark(path, everyEntry) || wanted
			}
		case <-burstOver:
			burstOver = nil
			e.wake()
		}
		if wanted && burstOver == nil {
			burstOver = time.After(coalesce)
		}
	}
}

func (w *watcher) markEvent(event fsnotify.Event) (wanted bool) {
	if event.Op == fsnotify.Chmod {
		return false
	}
	itself := w.mark(event.Name, everyEntry)
	itsFolder := w.mark(filepath.Dir(event.Name), filepath.Base(event.Name))
	return itself || itsFolder
}

// mark passes on a change of the path itself, or of its entry with that name.
func (w *watcher) mark(path, entry string) (wanted bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for one := range w.watches[path] {
		entries := one.paths[path]
		if entry == everyEntry || slices.Contains(entries, everyEntry) || slices.Contains(entries, entry) {
			one.dirty = true
			wanted = true
		}
	}
	return wanted
}

// set replaces the watched paths. Call it with none to let go.
func (w *watch) set(paths ...string) {
	if w.notify == nil {
		w.poller.set(w, paths)
		return
	}
	var refused []string // The OS's limit may be reached.
	watched := make(map[string][]string, len(paths))
	for _, path := range paths {
		there, entry, err := w.addNearest(filepath.Clean(path))
		if err != nil {
			refused = append(refused, path)
			continue
		}
		watched[there] = append(watched[there], entry)
	}
	w.poller.set(w, refused)
	if maps.EqualFunc(watched, w.paths, slices.Equal) {
		return
	}
	for _, path := range w.replace(watched) {
		_ = w.notify.Remove(path) // It may be gone already.
	}
}

// addNearest watches a path, or else the nearest folder above it, for the entry that leads to it.
func (w *watcher) addNearest(path string) (there, entry string, err error) {
	entry = everyEntry
	for {
		err = w.add(path)
		if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
			return path, entry, err
		}
		entry = filepath.Base(path)
		path = filepath.Dir(path)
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
		delete(w.watches[path], w)
		if len(w.watches[path]) == 0 {
			delete(w.watches, path)
			unused = append(unused, path)
		}
	}
	w.paths = paths
	w.dirty = true // A new path may have changed since it was last read.
	return unused
}

func (w *watch) markDirty() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.dirty = true
}

// changed reports whether anything may have changed since it last said so.
func (w *watch) changed() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	dirty := w.dirty
	w.dirty = false
	return dirty
}
