package project

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/git/dotgit"
)

// locate finds the project of a clean path.
func (f *Finder) locate(dir string) origin {
	if exists(dir) {
		if root := f.repositoryOf(dir); root != "" {
			return origin{root: root, isRepository: true}
		}
	}
	if owner := f.worktreeOwner(dir); owner != "" {
		found := f.locate(owner)
		found.isRepository = true
		return found
	}
	if exists(dir) {
		return origin{root: dir}
	}
	above := parent(dir)
	for above != "" && !exists(above) {
		above = parent(above)
	}
	if root := f.repositoryOf(above); root != "" && !f.holdsHome(root) {
		return origin{root: root, isRepository: true}
	}
	return origin{root: dir, isGone: true}
}

func exists(dir string) bool {
	if !filepath.IsAbs(dir) { // It was written for another OS.
		return false
	}
	_, err := os.Stat(dir)
	return err == nil
}

// repositoryOf gives the main folder of the repository that holds dir, or nothing.
func (f *Finder) repositoryOf(dir string) string {
	tree := dotgit.Locate(dir)
	if tree.Root == "" || f.holdsHome(tree.Root) {
		return ""
	}
	if tree.Own == tree.Shared {
		return clean(inMainTree(tree))
	}
	root := tree.MainRoot()
	if root != tree.Shared {
		return clean(root)
	}
	// The repository has no .git folder. It is a submodule's, or a bare one, which may lie hidden in the project.
	if named := namedWorkTree(tree.Shared); named != "" {
		return clean(named)
	}
	if around := dotgit.Locate(filepath.Dir(root)); around.Own == root {
		return clean(around.Root)
	}
	return clean(root)
}

// inMainTree gives a tree's root. A submodule is a project of its own, but the same one in every
// worktree of its superproject.
func inMainTree(tree dotgit.Tree) string {
	if filepath.Dir(tree.Own) == tree.Root || filepath.Dir(tree.Root) == tree.Root {
		return tree.Root
	}
	super := dotgit.Locate(filepath.Dir(tree.Root))
	isSubmodule := super.Root != "" && strings.HasPrefix(tree.Own, filepath.Join(super.Own, "modules"))
	if !isSubmodule {
		return tree.Root
	}
	return filepath.Join(super.MainRoot(), strings.TrimPrefix(tree.Root, super.Root))
}

// namedWorkTree reads core.worktree, by which a submodule's repository names its folder.
func namedWorkTree(repository string) string {
	for line := range strings.Lines(dotgit.SmallFile(filepath.Join(repository, "config"))) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "worktree" {
			return dotgit.Resolve(repository, strings.Trim(value, "\" \t\r\n"))
		}
	}
	return ""
}

// worktreeOwner gives the repository that a worktree's path names, or nothing. It knows
// REPO/.AGENT/worktrees/NAME, REPO/.worktrees/NAME, REPO/worktrees/NAME, REPO.worktrees/NAME and
// REPO-worktrees/NAME.
func (f *Finder) worktreeOwner(dir string) string {
	for above := parent(dir); above != ""; above = parent(above) {
		var owner string
		switch name := base(above); {
		case name == "worktrees" && strings.HasPrefix(base(parent(above)), "."):
			owner = parent(parent(above))
		case name == "worktrees", name == ".worktrees":
			owner = parent(above)
		case strings.HasSuffix(name, ".worktrees"), strings.HasSuffix(name, "-worktrees"):
			owner = above[:len(above)-len("-worktrees")]
		}
		// A folder such as ~/worktrees holds those of many repositories.
		if owner != "" && !f.holdsHome(owner) && !f.isCollection(owner) {
			return owner
		}
	}
	return ""
}
