package repo

import "path/filepath"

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
