package repo

import (
	"cmp"
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// push is where a local branch goes. Its text is raw.
type push struct {
	// local is the branch's name here, and branch its name on the remote.
	local, branch string
	// number is set for a branch that tracks a pull request's own ref.
	number int
	// head is the remote that the branch is pushed to. bases are those that may hold its pull
	// request, likeliest first.
	head  remote
	bases []remote
	// commit is what the remote was last seen to have, and at when git noted that.
	commit string
	at     time.Time
}

// A remote is the addresses by which one is known: as written, and as git rewrites them.
type remote []string

// push works out where a branch goes, and adds the refs that tell of a push or a fetch to stamp.
func (g *git) push(ctx context.Context, branch string, stamp Stamp) *push {
	upstream, merge := g.get("branch."+branch+".remote"), g.get("branch."+branch+".merge")
	if upstream == "." {
		stamp.add(g.shared, merge)
		upstream, merge = "", ""
	}
	names := g.remoteNames()
	name := cmp.Or(g.get("branch."+branch+".pushremote"), g.get("remote.pushdefault"), upstream)
	if name == "" && len(names) == 0 {
		return &push{}
	} else if name == "" {
		name = names[max(slices.Index(names, "origin"), 0)]
	}
	p := &push{local: branch, branch: branch, head: g.remote(name, true)}
	for _, base := range names {
		if chosen := g.get("remote." + base + ".gh-resolved"); strings.Count(chosen, "/") == 1 {
			p.bases = append(p.bases, remote{"https://" + parseAddress(g.get("remote."+base+".url")).Host + "/" + chosen})
		}
		p.bases = append(p.bases, g.remote(base, false))
	}
	if rest, ok := strings.CutPrefix(merge, "refs/pull/"); ok {
		p.number, _ = strconv.Atoi(strings.TrimSuffix(rest, "/head"))
		p.bases = slices.Insert(p.bases, 0, g.remote(upstream, false))
		return p
	}

	tracked, tracking := strings.CutPrefix(merge, "refs/heads/")
	prefix := "refs/remotes/" + name + "/"
	stamp.add(g.shared, prefix+branch)
	if tracking {
		stamp.add(g.shared, "refs/remotes/"+upstream+"/"+tracked)
	}
	refs := g.refs(ctx, "refs/heads/"+branch, prefix+branch, prefix+tracked, prefix+"HEAD")
	// A branch made with `git switch -c fix origin/main` tracks main, but is not pushed there.
	trunk := refs[prefix+"HEAD"].target == prefix+tracked || slices.Contains([]string{"main", "master", "develop", "trunk"}, tracked)
	if pushed, ok := strings.CutPrefix(refs["refs/heads/"+branch].push, prefix); ok && pushed != branch && (pushed != tracked || !trunk) {
		p.branch = pushed
		stamp.add(g.shared, prefix+pushed)
		refs = g.refs(ctx, prefix+pushed)
	} else if tracking && upstream == name && !trunk && refs[prefix+branch].commit == "" {
		p.branch = tracked
	}
	p.commit = refs[prefix+p.branch].commit
	if info := stamp[filepath.Join(g.shared, prefix+p.branch)]; info != nil {
		p.at = info.ModTime()
	}
	return p
}

type ref struct{ commit, target, push string }

// refs describes those of the named refs that exist. Without them, the config alone decides.
func (g *git) refs(ctx context.Context, names ...string) map[string]ref {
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
func (g *git) remoteNames() (names []string) {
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
func (g *git) remote(name string, pushing bool) (addresses remote) {
	for _, s := range g.config {
		switch {
		case s.key == "remote."+name+".url":
			addresses = append(addresses, s.value, g.rewrite(s.value))
		case s.key == "remote."+name+".pushurl" && pushing:
			addresses = slices.Insert(addresses, 0, s.value, g.rewrite(s.value))
		}
	}
	if addresses == nil {
		addresses = remote{name, g.rewrite(name)}
	}
	return slices.Compact(addresses)
}

// rewrite applies the longest url.<base>.insteadOf that matches.
func (g *git) rewrite(address string) string {
	rewritten, longest := address, 0
	for _, s := range g.config {
		rest, isURL := strings.CutPrefix(s.key, "url.")
		base, isRule := strings.CutSuffix(rest, ".insteadof")
		if isURL && isRule && len(s.value) > longest && strings.HasPrefix(address, s.value) {
			rewritten, longest = base+address[len(s.value):], len(s.value)
		}
	}
	return rewritten
}

// Place is a repository on a host.
type Place struct{ Host, Owner, Name string }

func (p Place) fullName() string { return p.Owner + "/" + p.Name }

// address is a remote's Place, without any user name or password. A local path has no Host.
type address struct {
	Place
	ssh bool
}

func parseAddress(text string) (a address) {
	if host, path, scp := strings.Cut(text, ":"); scp && !strings.HasPrefix(path, "//") && len(host) > 1 && !strings.Contains(host, "/") {
		text = "ssh://" + host + "/" + path
	}
	u, err := url.Parse(text)
	if err != nil {
		return a
	}
	a.Host, a.ssh = strings.ToLower(u.Hostname()), strings.Contains(u.Scheme, "ssh")
	if parts := strings.Split(strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git"), "/"); len(parts) == 2 {
		a.Owner, a.Name = strings.ToLower(parts[0]), strings.ToLower(parts[1])
	}
	return a
}
