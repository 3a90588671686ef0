package github

import (
	"cmp"
	"slices"
	"strings"
)

// choose picks the branch's pull request: the newest open one, or else the newest that ended.
func (f *fetch) choose(answer branchAnswer) (chosen pull) {
	head := answer.Head
	if answer.Base.NameWithOwner == "" { // Nothing is left to search, but the one found before may be in the parent.
		return f.pull
	}
	owner, _, _ := strings.Cut(cmp.Or(head.NameWithOwner, f.Head.Owner), "/")
	family := []string{answer.Base.NameWithOwner, head.NameWithOwner, head.Parent.NameWithOwner}
	for _, c := range slices.Concat(answer.Base.PullRequests.Nodes, head.Ref.AssociatedPullRequests.Nodes) {
		homeOwner, homeName, named := strings.Cut(c.Repository.NameWithOwner, "/")
		this := pull{Place{f.Base.Host, homeOwner, homeName}, c.Number}
		ours := strings.EqualFold(c.HeadRepositoryOwner.Login, owner)
		if c.HeadRepositoryOwner.Login == "" { // Its fork was deleted.
			ours = this == f.pull || f.hasCommit(c.HeadRefOid)
		}
		// A stranger's fork can have a branch of the same name, or take this branch into itself.
		if !named || !ours || !slices.Contains(family, c.Repository.NameWithOwner) {
			continue
		}
		if c.State == "OPEN" {
			return this
		}
		movedOn := head.Ref.Target.Oid != "" && head.Ref.Target.Oid != c.HeadRefOid
		if chosen.Number == 0 && f.Branch != head.DefaultBranchRef.Name && !movedOn {
			chosen = this
		}
	}
	return chosen
}

// hasCommit reports whether the branch is at that commit, here or where git last saw it on the remote.
func (r Route) hasCommit(commit string) bool {
	return commit != "" && (commit == r.pushed || commit == r.local)
}
