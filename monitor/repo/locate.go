// Package repo reads working trees with git, their pull requests and checks from GitHub, and runs
// a project's dev server.
package repo

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxSmallFile bounds the files that are read without git, such as .git and package.json.
const maxSmallFile = 4 << 20

// layout is where git keeps a working tree's files. A linked worktree has its own HEAD and index,
// and shares the refs and the config.
type layout struct{ root, own, shared string }

// Root is the real path of the working tree that holds dir, or empty. It runs no git.
func Root(dir string) string { return locate(dir).root }

// Roots lists the working trees that hold dirs, once each, other than except.
func Roots(dirs []string, except string) (roots []string) {
	for _, dir := range dirs {
		if root := Root(dir); root != "" && root != except && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	slices.Sort(roots)
	return roots
}

func locate(dir string) layout {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil || !filepath.IsAbs(dir) {
		return layout{}
	}
	for _, root := range upwards(dir, "") {
		own := filepath.Join(root, ".git")
		if link, ok := strings.CutPrefix(smallFile(own), "gitdir: "); ok {
			own = resolve(root, link)
		}
		if _, err := os.Lstat(filepath.Join(own, "HEAD")); err == nil {
			return layout{root, own, resolve(own, smallFile(filepath.Join(own, "commondir")))}
		}
	}
	return layout{}
}

// upwards lists dir and the folders above it, as far as top if that is one of them.
func upwards(dir, top string) []string {
	dirs := []string{dir}
	for dir != top && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

func resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// smallFile gives a file's trimmed text. For anything else, such as a pipe that would block, it is empty.
func smallFile(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, maxSmallFile)) // What is cut short does not parse.
	return strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff"))
}

// A Stamp tells whether any of some files has changed, without reading them.
type Stamp map[string]os.FileInfo

// add records files as they are now. A missing one is recorded as missing.
func (s Stamp) add(dir string, names ...string) {
	for _, name := range names {
		path := filepath.Join(dir, name)
		s[path], _ = os.Stat(path)
	}
}

// Stale reports whether a file has changed, come or gone.
func (s Stamp) Stale() bool {
	for path, was := range s {
		is, _ := os.Stat(path)
		if is == nil || was == nil {
			if is != was {
				return true
			}
		} else if !is.ModTime().Equal(was.ModTime()) || is.Size() != was.Size() || !os.SameFile(is, was) {
			return true
		}
	}
	return false
}

// Folders lists the folders in which a change would show. Git replaces files rather than edit them.
func (s Stamp) Folders() (dirs []string) {
	for path := range s {
		dirs = append(dirs, filepath.Dir(path))
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
