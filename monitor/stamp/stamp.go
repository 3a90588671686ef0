// Package stamp tells whether any of some files has changed, without reading them.
package stamp

import (
	"os"
	"path/filepath"
	"slices"
)

// A Stamp holds each of its files as it was, or nil for one that was missing.
type Stamp map[string]os.FileInfo

// Add records files as they are now.
func (s Stamp) Add(dir string, names ...string) {
	for _, name := range names {
		path := filepath.Join(dir, name)
		s[path], _ = os.Stat(path)
	}
}

// Stale reports whether a file has changed, come or gone.
func (s Stamp) Stale() bool {
	for path, was := range s {
		is, _ := os.Stat(path)
		if differ(was, is) {
			return true
		}
	}
	return false
}

func differ(was, is os.FileInfo) bool {
	if was == nil || is == nil {
		return was != is
	}
	return !is.ModTime().Equal(was.ModTime()) || is.Size() != was.Size() || !os.SameFile(is, was)
}

// Folders lists the folders in which a change would show. Many programs replace a file rather than edit it.
func (s Stamp) Folders() (dirs []string) {
	for path := range s {
		dirs = append(dirs, filepath.Dir(path))
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
