package git

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/stamp"
)

// Push is where a local branch goes. Its text is raw.
type Push struct {
	// Local is the branch's name here, and Branch its name on the remote.
	Local, Branch string
	// Number is set for a branch that tracks a pull request's own ref.
	Number int
	// Head is the remote that the branch is pushed to, and is nil for a repository with none. Bases
	// are those that may hold its pull request, likeliest first.
	Head  Remote
	Bases []Base
	// Commit is what the remote was last seen to have, and At when git noted that.
	Commit string
	At     time.Time
	// Earlier are the last few commits that it had before.
	Earlier []string
}

// A Remote is the addresses by which one is known: as written, and as git rewrites them.
type Remote []string

// A Base is a remote that may hold a pull request.
type Base struct {
	Remote Remote
	// Chosen is the "owner/name" on the remote's host that `gh repo set-default` has put in its place, if any.
	Chosen string
}

// upstream is what a branch tracks: a remote, and the ref there.
type upstream struct{ remote, ref string }

// push works out where a branch goes, and adds the refs that tell of a push or a fetch to files.
func (g *repository) push(ctx context.Context, branch string, files stamp.Stamp) *Push {
	up := upstream{g.get("branch." + branch + ".remote"), g.get("branch." + branch + ".merge")}
	if up.remote == "." { // It tracks another local branch.
		files.Add(g.shared, up.ref)
		up = upstream{}
	}
	names := g.remoteNames()
	name := cmp.Or(g.get("branch."+branch+".pushremote"), g.get("remote.pushdefault"), up.remote)
	if name == "" && len(names) == 0 {
		return &Push{}
	}
	if name == "" {
		name = names[max(slices.Index(names, "origin"), 0)]
	}
	p := &Push{Local: branch, Branch: branch, Head: g.remote(name, true), Bases: g.bases(names)}
	if rest, ok := strings.CutPrefix(up.ref, "refs/pull/"); ok {
		p.Number, _ = strconv.Atoi(strings.TrimSuffix(rest, "/head"))
		p.Bases = slices.Insert(p.Bases, 0, Base{Remote: g.remote(up.remote, false)})
		return p
	}
	g.findPushed(ctx, p, name, up, files)
	return p
}

func (g *repository) bases(names []string) (bases []Base) {
	for _, name := range names {
		remote := g.remote(name, false)
		if chosen := g.get("remote." + name + ".gh-resolved"); strings.Count(chosen, "/") == 1 {
			bases = append(bases, Base{Remote: remote, Chosen: chosen})
		}
		bases = append(bases, Base{Remote: remote})
	}
	return bases
}

// findPushed fills in the branch's name on the named remote, and what that was last seen to have.
func (g *repository) findPushed(ctx context.Context, p *Push, remote string, up upstream, files stamp.Stamp) {
	tracked, tracking := strings.CutPrefix(up.ref, "refs/heads/")
	local := "refs/heads/" + p.Local
	prefix := "refs/remotes/" + remote + "/"
	files.Add(g.shared, prefix+p.Local)
	if tracking {
		files.Add(g.shared, "refs/remotes/"+up.remote+"/"+tracked)
	}
	refs := g.refs(ctx, local, prefix+p.Local, prefix+tracked, prefix+"HEAD")
	// A branch made with `git switch -c fix origin/main` tracks main, but is not pushed there.
	tracksTrunk := refs[prefix+"HEAD"].target == prefix+tracked || slices.Contains([]string{"main", "master", "develop", "trunk"}, tracked)
	pushed, hasPushRef := strings.CutPrefix(refs[local].push, prefix)
	pushesToTrunk := pushed == tracked && tracksTrunk
	tracksOwnBranch := tracking && up.remote == remote && !tracksTrunk
	switch {
	case hasPushRef && pushed != p.Local && !pushesToTrunk:
		p.Branch = pushed
		files.Add(g.shared, prefix+pushed)
		refs = g.refs(ctx, prefix+pushed)
	case tracksOwnBranch && refs[prefix+p.Local].commit == "":
		p.Branch = tracked
	}
	p.Commit = refs[prefix+p.Branch].commit
	if p.Commit == "" {
		return
	}
	moves := g.moves(ctx, prefix+p.Branch)
	p.At = g.movedAt(prefix+p.Branch, moves, files)
	for _, one := range moves {
		if one.commit != p.Commit {
			p.Earlier = append(p.Earlier, one.commit)
		}
	}
}

type ref struct{ commit, target, push string }

// refs describes those of the named refs that exist. Without them, the config alone decides.
func (g *repository) refs(ctx context.Context, names ...string) map[string]ref {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	refs := map[string]ref{}
	names = slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "/") })
	_ = g.run(ctx, '\n', func(line string) {
		if f := strings.Split(line, " "); len(f) == 4 {
			refs[f[0]] = ref{f[1], f[2], f[3]}
		}
	}, append([]string{"for-each-ref", "--format=%(refname) %(objectname) %(symref) %(push)"}, names...)...)
	return refs
}

// remoteNames lists the remotes in the order in which gh looks for a pull request's repository.
func (g *repository) remoteNames() (names []string) {
	for _, s := range g.config {
		rest, isRemote := strings.CutPrefix(s.key, "remote.")
		if name, isURL := strings.CutSuffix(rest, ".url"); isRemote && isURL && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	rank := func(name string) int {
		if g.get("remote."+name+".gh-resolved") != "" {
			return 3
		}
		return slices.Index([]string{"origin", "github", "upstream"}, name)
	}
	slices.SortStableFunc(names, func(a, b string) int { return rank(b) - rank(a) })
	return names
}

// remote gives the addresses of a named remote. A branch may also give an address in place of a name.
func (g *repository) remote(name string, pushing bool) (addresses Remote) {
	for _, s := range g.config {
		switch {
		case s.key == "remote."+name+".url":
			addresses = append(addresses, s.value, g.rewrite(s.value))
		case s.key == "remote."+name+".pushurl" && pushing:
			addresses = slices.Insert(addresses, 0, s.value, g.rewrite(s.value))
		}
	}
	if addresses == nil {
		addresses = Remote{name, g.rewrite(name)}
	}
	return slices.Compact(addresses)
}

// rewrite applies the longest url.<base>.insteadOf that matches.
func (g *repository) rewrite(address string) string {
	rewritten := address
	longest := 0
	for _, s := range g.config {
		rest, isURL := strings.CutPrefix(s.key, "url.")
		base, isRule := strings.CutSuffix(rest, ".insteadof")
		if isURL && isRule && len(s.value) > longest && strings.HasPrefix(address, s.value) {
			rewritten = base + address[len(s.value):]
			longest = len(s.value)
		}
	}
	return rewritten
}
