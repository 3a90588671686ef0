package engine

import (
	"fmt"
	"hash/maphash"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"
)

const (
	// pollEvery is the least time between two polls.
	pollEvery = 500 * time.Millisecond
	// pollRest is how many times longer than a poll took the poller then rests, up to Recheck.
	// It keeps large folders to about half a percent of a core.
	pollRest = 200
)

// poller stands in for the OS's file events, where those would do harm or cannot be had. It compares
// sizes and times, so it opens no file, and keeps no folder open.
type poller struct {
	// wanted wakes it when there are paths again. With none it sleeps.
	wanted chan struct{}

	mu    sync.Mutex
	paths map[*watch][]string
}

// polled is one path of one watch. The same path is new to each watch that takes it up.
type polled struct {
	watch *watch
	path  string
}

func newPoller() *poller {
	return &poller{wanted: make(chan struct{}, 1), paths: map[*watch][]string{}}
}

// set replaces the paths that are polled for a watch.
func (p *poller) set(w *watch, paths []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(paths) == 0 {
		delete(p.paths, w)
		return
	}
	p.paths[w] = slices.Clone(paths)
	select {
	case p.wanted <- struct{}{}:
	default:
	}
}

func (p *poller) list() (all []polled) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for w, paths := range p.paths {
		for _, path := range paths {
			all = append(all, polled{w, path})
		}
	}
	return all
}

func (p *poller) run(e *Engine) {
	var known map[polled]uint64
	for {
		began := time.Now()
		var changed bool
		known, changed = poll(p.list(), known)
		if changed {
			e.wake()
		}
		var rested <-chan time.Time
		wanted := p.wanted
		if len(known) > 0 {
			rested = time.After(min(max(pollRest*time.Since(began), pollEvery), Recheck))
			wanted = nil
		}
		select {
		case <-rested:
		case <-wanted:
		case <-e.life.Done():
			return
		}
	}
}

// poll marks the watches whose paths differ from what is known. A new path counts as changed, since it
// may have changed after it was last read.
func poll(paths []polled, known map[polled]uint64) (found map[polled]uint64, changed bool) {
	found = make(map[polled]uint64, len(paths))
	for _, one := range paths {
		found[one] = fingerprint(one.path)
		if was, isKnown := known[one]; !isKnown || was != found[one] {
			one.watch.markDirty()
			changed = true
		}
	}
	return found, changed
}

var fingerprintSeed = maphash.MakeSeed()

// fingerprint changes when a file does, or an entry of a folder. It is 0 for a missing path.
func fingerprint(path string) uint64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	var hash maphash.Hash
	hash.SetSeed(fingerprintSeed)
	add := func(info fs.FileInfo) { fmt.Fprintln(&hash, info.Name(), info.Size(), info.ModTime().UnixNano()) }
	add(info)
	if info.IsDir() {
		entries, _ := os.ReadDir(path) // A folder that cannot be read still has its own time.
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil {
				add(info)
			}
		}
	}
	return hash.Sum64()
}
