package words

import (
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// ShortCommit is the first seven characters of a commit id.
func ShortCommit(id string) string { return id[:min(len(id), 7)] }

// Branch is "main", "detached at 1a2b3c4" or "not a repository", or empty when git did not say.
func Branch(t state.Tree) string {
	switch {
	case t.Branch != "":
		return t.Branch
	case t.Head != "":
		return "detached at " + ShortCommit(t.Head)
	case t.Root == "" && t.Trouble == "":
		return "not a repository"
	default:
		return ""
	}
}

// DirtyMark is "±3" for a tree with three changed files, and empty with none.
func DirtyMark(t state.Tree) string {
	if !t.Dirty() {
		return ""
	}
	return "±" + Count(t.Changes.Files)
}

// ChangedFiles is DirtyMark in words, for where there is room: "3 changed files".
func ChangedFiles(t state.Tree) string {
	if !t.Dirty() {
		return ""
	}
	return Plural(t.Changes.Files, "changed file")
}

// BranchMarked is Branch and DirtyMark: "main ±3".
func BranchMarked(t state.Tree) string { return strings.TrimSpace(Branch(t) + " " + DirtyMark(t)) }

// Changes is "1 staged, 2 modified" or "clean", or empty when that is unknown.
func Changes(t state.Tree) string {
	c := t.Changes
	if c == nil {
		return ""
	}
	return counted("clean", tally{c.Conflicted, "conflicted"}, tally{c.Staged, "staged"},
		tally{c.Modified, "modified"}, tally{c.Untracked, "untracked"})
}

// Upstream is "2 ahead, 1 behind", "up to date" or "no upstream", or empty when there is no branch.
func Upstream(t state.Tree) string {
	switch {
	case t.Branch == "" || t.Changes == nil:
		return ""
	case t.Upstream == "":
		return "no upstream"
	case t.Ahead == nil || t.Behind == nil:
		return "upstream gone"
	default:
		return counted("up to date", tally{*t.Ahead, "ahead"}, tally{*t.Behind, "behind"})
	}
}

// TreeLine is "main ±3 · 1 staged, 2 modified · 2 ahead".
func TreeLine(t state.Tree) string {
	return Join(BranchMarked(t), Changes(t), Upstream(t), t.Trouble)
}

// AlsoChanged is "also changed: docs main ±3", or empty.
func AlsoChanged(trees []state.Tree) string {
	if len(trees) == 0 {
		return ""
	}
	names := make([]string, len(trees))
	for i, t := range trees {
		names[i] = t.Name + " " + BranchMarked(t)
	}
	return "also changed: " + strings.Join(names, ", ")
}

type tally struct {
	n    int
	what string
}

// counted lists the tallies that are not zero, or gives none.
func counted(none string, tallies ...tally) string {
	var parts []string
	for _, t := range tallies {
		if t.n > 0 {
			parts = append(parts, Count(t.n)+" "+t.what)
		}
	}
	if parts == nil {
		return none
	}
	return strings.Join(parts, ", ")
}
