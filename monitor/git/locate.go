package git

import (
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/git/dotgit"
)

// layout is a dotgit.Tree, as a repository embeds it.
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
	tree := dotgit.Locate(dir)
	return layout{root: tree.Root, own: tree.Own, shared: tree.Shared}
}
