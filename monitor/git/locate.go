// Package git reads working trees, and never changes them or runs what a repository names.
package git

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
	for _, root := range Upwards(dir, "") {
		own := filepath.Join(root, ".git")
		if link, ok := strings.CutPrefix(SmallFile(own), "gitdir: "); ok {
			own = resolve(root, link)
		}
		if _, err := os.Lstat(filepath.Join(own, "HEAD")); err == nil {
			return layout{root, own, resolve(own, SmallFile(filepath.Join(own, "commondir")))}
		}
	}
	return layout{}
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

func resolve(base, path string) string {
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
	text, _ := io.ReadAll(io.LimitReader(file, maxSmallFile)) // What is cut short does not parse.
	return strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff"))
}

// MainRoot is Root, except that for a linked worktree it is the main working tree, or the bare
// repository if there is none.
func MainRoot(dir string) string {
	switch found := locate(dir); {
	case found.shared == found.own:
		return found.root
	case filepath.Base(found.shared) == ".git":
		return filepath.Dir(found.shared)
	default:
		return found.shared
	}
}
