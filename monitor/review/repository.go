package review

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/bash"
	"github.com/pitwall-tray/pitwall/monitor/git"
	"github.com/pitwall-tray/pitwall/monitor/lazy"
	"github.com/pitwall-tray/pitwall/monitor/project"
)

// worktree is a linked working tree in one of the usual places inside its repository.
var worktree = lazy.Regexp(`^(.*/\.(claude/)?worktrees/[^/]+)(/|$)`)

// start takes the folder where the session began, and looks for the repository around it.
func (p *place) start(dir string) {
	p.root = dir
	if _, err := os.Stat(filepath.FromSlash(dir)); err == nil {
		p.settle(repositoryOf(dir))
	} else if tree := worktree().FindStringSubmatch(dir); tree != nil {
		p.settle(tree[1])
	} else {
		p.rootUnsure = true
	}
}

// settle takes the top of the repository. A repository of dotfiles does not make the whole home a project.
func (p *place) settle(top string) {
	if project.Within(p.root, top) && !project.Within(bash.Slashed(p.homeDir()), top) {
		p.root = top
		p.rootUnsure = false
	}
}

// repositoryOf gives the top of the working tree that holds a folder, spelled as the folder is, which
// may be through a link. With no repository it gives the folder.
func repositoryOf(dir string) string {
	top := git.Root(filepath.FromSlash(dir))
	for above := dir; top != "" && above != path.Dir(above); above = path.Dir(above) {
		if target, err := filepath.EvalSymlinks(filepath.FromSlash(above)); err == nil && target == top {
			return above
		}
	}
	return dir
}

// learnTop takes the top of the repository from a command that asked git for it.
func (p *place) learnTop(script bash.Script, output string) {
	asksGit := func(call []string) bool { return slices.Equal(call, []string{"git", "rev-parse", "--show-toplevel"}) }
	if p.rootUnsure && len(script.Calls) == 1 && asksGit(script.Calls[0]) {
		p.settle(bash.Slashed(strings.TrimSpace(output)))
	}
}

// isOutside reports whether a file is known to lie outside the project. Of a repository that is not
// on this machine, the top may be any folder above the session's that could be one.
func (p *place) isOutside(file string) bool {
	if p.root == "" || p.holds(file) {
		return false
	}
	if !p.rootUnsure {
		return true
	}
	shared := p.root
	for !project.Within(file, shared) && shared != path.Dir(shared) {
		shared = path.Dir(shared)
	}
	home := bash.Slashed(p.homeDir())
	isCollection := path.Dir(shared) == home && project.IsCollection(path.Base(shared))
	return !strings.Contains(strings.TrimSuffix(shared, "/"), "/") || project.Within(home, shared) || isCollection
}
