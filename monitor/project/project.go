// Package project says which repository a folder belongs to, and what to call it.
package project

import (
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// keepFor is how long the disk's answer about a folder is used again.
const keepFor = time.Minute

// A Project is a repository with all its worktrees and subfolders, or a folder that is in none.
type Project struct {
	// Root is its main folder, which need not exist any more. It is empty if the folder is unknown.
	Root string
	// Name is the end of Root. Both are outside text: mask them before they are shown.
	Name string
}

// Machine is the one that Root is marked with, and is empty for this one.
func (p Project) Machine() string {
	machine, _ := state.SplitMachine(p.Root)
	return machine
}

// A Finder maps folders to their projects.
//
// Where a folder exists, git's files decide. Where it does not, its name decides, since history
// outlives worktrees and may come from another machine or OS. The first question about a folder costs
// a few stats and small reads, and the answer is then kept for a minute. A folder that is marked as
// another machine's is its own root, since only that machine can tell. Any goroutine may call it.
type Finder struct {
	// homes are the user's home folder, as it was given and with no symlinks.
	homes []string

	mu       sync.Mutex
	known    map[string]origin
	forgetAt time.Time
}

// An origin is the root of a folder's project, and how that is known.
type origin struct {
	root string
	// isRepository is set if git or the name of a worktree shows that root is one.
	isRepository bool
	// isGone is set if the folder is not on this machine.
	isGone bool
}

// NewFinder takes the user's home folder, whose dotfiles do not make one project of all that is in it.
func NewFinder(home string) *Finder {
	resolved, _ := filepath.EvalSymlinks(home)
	return &Finder{homes: []string{clean(home), clean(resolved)}}
}

// Of gives the project of one folder, named by the last part of its root.
func (f *Finder) Of(dir string) Project {
	if machine, root := state.SplitMachine(dir); machine != "" {
		return Project{Root: dir, Name: ending(root, 1)}
	}
	root := f.origin(dir).root
	return Project{Root: root, Name: ending(root, 1)}
}

// Group gives the project of each folder. Seeing them together, it does more than Of: a folder that is
// gone joins the nearest project above it, and projects that end alike get as much of their roots as
// tells them apart, such as "work/api" and "play/api". Each machine's are named by themselves.
func (f *Finder) Group(dirs []string) map[string]Project {
	var own []string
	others := map[string]map[string]string{}
	for _, dir := range dirs {
		machine, root := state.SplitMachine(dir)
		if machine == "" {
			own = append(own, dir)
			continue
		}
		if others[machine] == nil {
			others[machine] = map[string]string{}
		}
		others[machine][dir] = clean(root)
	}
	projects := make(map[string]Project, len(dirs))
	addNamed(projects, "", f.rootsOf(own))
	for machine, roots := range others {
		addNamed(projects, machine, roots)
	}
	return projects
}

// addNamed adds the projects of one machine's folders, given the root of each.
func addNamed(projects map[string]Project, machine string, roots map[string]string) {
	names := distinctNames(roots)
	for dir, root := range roots {
		projects[dir] = Project{Root: state.OnMachine(machine, root), Name: names[root]}
	}
}

// rootsOf gives the root that each folder of this machine ends up under.
func (f *Finder) rootsOf(dirs []string) map[string]string {
	origins := map[string]origin{}
	// roots has one origin for all spellings of a root.
	roots := map[string]origin{}
	for _, dir := range dirs {
		if _, seen := origins[dir]; seen {
			continue
		}
		found := f.origin(dir)
		origins[dir] = found
		if other, seen := roots[Key(found.root)]; seen {
			found = merge(found, other)
		}
		roots[Key(found.root)] = found
	}

	joined := map[string]string{}
	for dir, found := range origins {
		joined[dir] = f.join(roots[Key(found.root)], roots)
	}
	return joined
}

// merge combines what two folders say of one root, in either order.
func merge(a, b origin) origin {
	return origin{root: min(a.root, b.root), isRepository: a.isRepository || b.isRepository, isGone: a.isGone && b.isGone}
}

// join gives the root that a folder ends up under. Of a repository that is gone, all that is known may
// be that a session started in it, so any such folder counts unless it is one that holds many.
func (f *Finder) join(own origin, roots map[string]origin) string {
	if own.isRepository || !own.isGone {
		return own.root
	}
	root := own.root
	for above := parent(root); above != "" && !f.holdsHome(above); above = parent(above) {
		switch other := roots[Key(above)]; {
		case other.isRepository:
			return other.root
		case other.isGone && !f.isCollection(above):
			root = other.root
		}
	}
	return root
}

// distinctNames gives each root the shortest ending that no other has.
func distinctNames(joined map[string]string) map[string]string {
	unnamed := map[string]bool{}
	for _, root := range joined {
		unnamed[root] = true
	}
	names := map[string]string{}
	for parts := 1; len(unnamed) > 0; parts++ {
		uses := map[string]int{}
		for root := range unnamed {
			uses[strings.ToLower(ending(root, parts))]++
		}
		for root := range unnamed {
			switch name := ending(root, parts); {
			case uses[strings.ToLower(name)] == 1:
				names[root] = name
			case name == ending(root, parts+1):
				names[root] = root
			default:
				continue
			}
			delete(unnamed, root)
		}
	}
	return names
}

func (f *Finder) origin(dir string) origin {
	f.mu.Lock()
	if now := time.Now(); now.After(f.forgetAt) {
		f.known = map[string]origin{}
		f.forgetAt = now.Add(keepFor)
	}
	found, known := f.known[dir]
	f.mu.Unlock()
	if known {
		return found
	}

	found = f.locate(clean(dir)) // A slow disk holds up only those who ask about it.
	f.mu.Lock()
	defer f.mu.Unlock()
	f.known[dir] = found
	return found
}
