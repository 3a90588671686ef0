package public

import "github.com/pitwall-tray/pitwall/monitor/state"

type tree struct {
	Root     string   `json:"root"`
	Name     string   `json:"name"`
	Branch   string   `json:"branch"`
	Head     string   `json:"head"`
	Upstream string   `json:"upstream"`
	Ahead    *int     `json:"ahead"`
	Behind   *int     `json:"behind"`
	Changes  *changes `json:"changes"`
	Trouble  string   `json:"trouble"`
}

func newTree(t state.Tree) tree {
	return tree{
		Root:     t.Root,
		Name:     t.Name,
		Branch:   t.Branch,
		Head:     t.Head,
		Upstream: t.Upstream,
		Ahead:    t.Ahead,
		Behind:   t.Behind,
		Changes:  optional(t.Changes, newChanges),
		Trouble:  t.Trouble,
	}
}

type changes struct {
	Files      int `json:"files"`
	Staged     int `json:"staged"`
	Modified   int `json:"modified"`
	Untracked  int `json:"untracked"`
	Conflicted int `json:"conflicted"`
}

func newChanges(c state.Changes) changes {
	return changes{
		Files:      c.Files,
		Staged:     c.Staged,
		Modified:   c.Modified,
		Untracked:  c.Untracked,
		Conflicted: c.Conflicted,
	}
}

type sessionGit struct {
	tree
	AlsoChanged []tree `json:"also_changed"`
}

// newSessionGit gives nil for a folder that has not been looked at.
func newSessionGit(g state.SessionGit) *sessionGit {
	if !g.Known {
		return nil
	}
	return &sessionGit{tree: newTree(g.Tree), AlsoChanged: list(g.Also, newTree)}
}
