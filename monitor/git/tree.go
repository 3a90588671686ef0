package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/git/dotgit"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/stamp"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	maxName = 200
	// maxListed bounds the files that ShortStatus names.
	maxListed = 40
	// configKept bounds how long a change to the user's own config of git, which has no stamp, can be missed.
	configKept = time.Minute
)

// Reading is one look at a working tree.
type Reading struct {
	state.Tree
	// Stamp goes stale with the next commit, checkout, staging, push or fetch.
	Stamp stamp.Stamp
	// Push is nil unless a branch is checked out and the repository's config could be read.
	Push *Push

	// repository is set if git answered, with the config as it was at openedAt.
	repository *repository
	openedAt   time.Time
}

// Look gives the state of the working tree that holds dir.
func Look(ctx context.Context, dir string) state.Tree { return Read(ctx, dir).Tree }

// Others gives the working trees that hold dirs and have changes, other than the one at root.
func Others(ctx context.Context, root string, dirs []string) (trees []state.Tree) {
	for _, other := range Roots(dirs, root) {
		if tree := Look(ctx, other); tree.Dirty() {
			trees = append(trees, tree)
		}
	}
	return trees
}

// Outside is the Tree of a folder that no repository holds.
func Outside(dir string) state.Tree {
	if _, err := os.Stat(dir); err != nil {
		return state.Tree{Trouble: "The folder cannot be reached from here."}
	}
	return state.Tree{}
}

// Read is Look with what it takes to follow the tree and to ask GitHub about its branch.
func Read(ctx context.Context, dir string) Reading {
	at := locate(dir)
	if at.root == "" {
		return Reading{Tree: Outside(dir)}
	}
	// Stamped before git runs, so that a change made meanwhile is not missed.
	r := Reading{Stamp: stamp.Stamp{}}
	r.Stamp.Add(at.own, "HEAD", "index", "config.worktree")
	r.Stamp.Add(at.shared, "config", "packed-refs")
	branch, attached := strings.CutPrefix(dotgit.SmallFile(filepath.Join(at.own, "HEAD")), "ref: refs/heads/")
	switch {
	case !attached:
		branch = ""
	case branch == ".invalid": // The refs are in a reftable.
		branch = ""
		r.Stamp.Add(at.own, "reftable/tables.list")
		r.Stamp.Add(at.shared, "reftable/tables.list")
	default:
		r.Stamp.Add(at.shared, "refs/heads/"+branch)
	}

	limited, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	g, err := openRepository(limited, at)
	if err != nil {
		r.Tree = treeAt(at, state.Tree{Branch: branch, Trouble: gitTrouble(err)})
		return r
	}
	found, err := g.tree(limited)
	if err == nil {
		r.repository = g
		r.openedAt = time.Now()
	} else {
		found = state.Tree{Branch: branch, Trouble: gitTrouble(err)}
	}
	r.Tree = treeAt(at, found)
	// Git leaves out the config of a repository that it does not trust.
	if found.Branch != "" && slices.ContainsFunc(g.config, func(s setting) bool { return s.own }) {
		r.Push = g.push(ctx, found.Branch, r.Stamp)
	}
	return r
}

// ReadAgain is Read for a tree that last read so. While git's own files stand as they were, only the
// files of the tree can have changed, and one run of git does the work of four.
func ReadAgain(ctx context.Context, root string, last Reading) Reading {
	g := last.repository
	isRecent := g != nil && time.Since(last.openedAt) < configKept
	if !isRecent || g.includesFiles() || locate(root) != g.layout || last.Stamp.Stale() {
		return Read(ctx, root)
	}
	limited, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	found, err := g.tree(limited)
	if err != nil {
		return Read(ctx, root)
	}
	last.Tree = treeAt(g.layout, found)
	return last
}

// tree asks git how the working tree stands. Its text is raw.
func (g *repository) tree(ctx context.Context) (state.Tree, error) {
	var found porcelain
	err := g.status(ctx, 0, found.add, "--porcelain=v2", "-z")
	found.Changes = &found.changes
	return found.Tree, err
}

// treeAt names a tree, and makes its text safe to show.
func treeAt(at layout, tree state.Tree) state.Tree {
	tree.Root = at.root
	tree.Name = redact.Line(filepath.Base(at.root), maxName)
	tree.Branch = redact.Line(tree.Branch, maxName)
	tree.Upstream = redact.Line(tree.Upstream, maxName)
	return tree
}

// porcelain gathers the fields of `git status --porcelain=v2 --branch -z`. Its text is raw.
type porcelain struct {
	state.Tree
	changes state.Changes
	// renamed is set when the next field is a file's old name.
	renamed bool
}

func (p *porcelain) add(field string) {
	if p.renamed {
		p.renamed = false
		return
	}
	kind, rest, _ := strings.Cut(field, " ")
	switch kind {
	case "#":
		p.header(rest)
		return
	case "1", "2":
		p.renamed = kind == "2"
		if !strings.HasPrefix(rest, ".") {
			p.changes.Staged++
		}
		if len(rest) > 1 && rest[1] != '.' {
			p.changes.Modified++
		}
	case "u":
		p.changes.Conflicted++
	case "?":
		p.changes.Untracked++
	default:
		return
	}
	p.changes.Files++
}

func (p *porcelain) header(line string) {
	switch name, value, _ := strings.Cut(line, " "); {
	case name == "branch.oid" && value != "(initial)":
		p.Head = value
	case name == "branch.head" && value != "(detached)":
		p.Branch = value
	case name == "branch.upstream":
		p.Upstream = value
	case name == "branch.ab":
		var ahead, behind int
		if _, err := fmt.Sscanf(value, "+%d -%d", &ahead, &behind); err == nil {
			p.Ahead = &ahead
			p.Behind = &behind
		}
	}
}

// ShortStatus is the text of `git status -sb` for dir, masked and cut short, or why there is none.
func ShortStatus(ctx context.Context, dir string) string {
	at := locate(dir)
	if at.root == "" {
		return words.TreeLine(Outside(dir))
	}
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	var lines []string
	more := 0
	g, err := openRepository(ctx, at)
	if err == nil {
		err = g.status(ctx, '\n', func(line string) {
			if len(lines) > maxListed {
				more++
			} else {
				lines = append(lines, line)
			}
		}, "--porcelain=v1")
	}
	if err != nil {
		return gitTrouble(err)
	}
	if more > 0 {
		lines = append(lines, "and "+words.Count(more)+" more")
	}
	return redact.Text(strings.Join(lines, "\n"))
}
