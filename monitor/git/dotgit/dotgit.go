// Package dotgit finds a working tree and its repository by reading their files. It runs no program.
package dotgit

import (
	"io"
	"os"
	"path/filepath"
	"strings"
)

// MaxSmallFile bounds the files that are read without git, such as .git and package.json.
const MaxSmallFile = 4 << 20

// Tree is where git keeps a working tree's files. A linked worktree has its Own HEAD and index, and
// the refs and the config are Shared. The zero value is no tree.
type Tree struct{ Root, Own, Shared string }

// Locate finds the working tree that holds dir. Its Root has no symlinks.
func Locate(dir string) Tree {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil || !filepath.IsAbs(dir) {
		return Tree{}
	}
	for _, root := range Upwards(dir, "") {
		own := filepath.Join(root, ".git")
		if link, ok := strings.CutPrefix(SmallFile(own), "gitdir: "); ok {
			own = Resolve(root, link)
		}
		if _, err := os.Lstat(filepath.Join(own, "HEAD")); err == nil {
			return Tree{root, own, Resolve(own, SmallFile(filepath.Join(own, "commondir")))}
		}
	}
	return Tree{}
}

// MainRoot is Root, except that for a linked worktree it is the main working tree, or the bare
// repository if there is none.
func (t Tree) MainRoot() string {
	switch {
	case t.Shared == t.Own:
		return t.Root
	case filepath.Base(t.Shared) == ".git":
		return filepath.Dir(t.Shared)
	default:
		return t.Shared
	}
}

// Upwards lists dir and the folders above it, as far as top if that is one of them.
func Upwards(dir, top string) []string {
	dirs := []string{dir}
	for dir != top && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// Resolve gives the path that a file in base names.
func Resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// SmallFile gives a file's trimmed text. For anything else, such as a pipe that would block, it is empty.
func SmallFile(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, MaxSmallFile)) // What is cut short does not parse.
	return strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff"))
}
