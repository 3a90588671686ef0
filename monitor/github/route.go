package github

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/cli/go-gh/v2/pkg/auth"

	"github.com/pitwall-tray/pitwall/monitor/git"
	"github.com/pitwall-tray/pitwall/monitor/redact"
)

// Route is the way from a working tree to GitHub. The zero value has nothing to ask and nothing to say.
type Route struct {
	Target
	// Trouble says why there is no Target.
	Trouble string
	// pushed is the commit that git last saw on the remote, and pushedAt when that changed.
	pushed   string
	pushedAt time.Time
	// earlier are the commits that the remote had before, and local is the one that is checked out.
	earlier []string
	local   string
}

// HasTarget reports whether there is a Target.
func (r Route) HasTarget() bool { return r.Target != Target{} }

// Route finds a Reading's branch on GitHub. It contacts nothing, but may run ssh to read its config.
func (h *Hub) Route(ctx context.Context, r git.Reading) Route {
	p := r.Push
	switch {
	case p == nil && r.Head != "" && r.Branch == "":
		return Route{Trouble: "HEAD is detached. Check out a branch to see its pull request."}
	case p == nil:
		return Route{}
	case p.Head == nil:
		return Route{Trouble: "This repository has no remote. Add one on GitHub to see pull requests."}
	}
	h.readLogins()
	head, found := h.place(ctx, p.Head)
	route := Route{
		Target: Target{Head: head, Branch: p.Branch, Number: p.Number},
		pushed: p.Commit, pushedAt: p.At, earlier: p.Earlier, local: r.Head,
	}
	for _, base := range p.Bases {
		if place, ok := h.basePlace(ctx, base); ok && (!found || place.Host == head.Host) {
			route.Base = place
			break
		}
	}
	switch {
	case found:
		route.Base = cmp.Or(route.Base, head)
	case route.Base != Place{}: // The branch is pushed elsewhere, and may be mirrored.
		route.Head = route.Base
	case plainHost(head.Host) && !slices.Contains([]string{publicHost, "gitlab.com", "bitbucket.org", "codeberg.org"}, head.Host):
		return Route{Trouble: "The remote is on " + redact.Line(head.Host, maxName) + ", not GitHub. If that is GitHub Enterprise, run " + loginCommand(head.Host) + "."}
	default:
		return Route{Trouble: "The remote is not a repository on GitHub. Add one that is to see pull requests."}
	}
	route.Issue = cmp.Or(issueNumber(p.Branch), issueNumber(p.Local))
	return route
}

// basePlace is place for a remote that may hold the pull request.
func (h *Hub) basePlace(ctx context.Context, base git.Base) (place Place, found bool) {
	if base.Chosen == "" {
		return h.place(ctx, base.Remote)
	}
	return h.place(ctx, git.Remote{"https://" + parseAddress(base.Remote[0]).Host + "/" + base.Chosen})
}

// place finds a remote on a known host. Failing that, it gives only the host that the remote names.
func (h *Hub) place(ctx context.Context, addresses git.Remote) (place Place, found bool) {
	for _, text := range addresses {
		a := parseAddress(text)
		a.Host = auth.NormalizeHostname(a.Host)
		if a.ssh && !h.knows(a.Host) {
			a.Host = h.unalias(ctx, a.Host)
		}
		if h.knows(a.Host) && a.Name != "" {
			return a.Place, true
		}
		place.Host = cmp.Or(a.Host, place.Host)
	}
	return place, false
}

func (h *Hub) knows(host string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Contains(h.known, host)
}

func (h *Hub) unalias(ctx context.Context, alias string) string {
	if host, ok := h.aliases.Load(alias); ok {
		return host.(string) //nolint:errcheck // Only strings are stored.
	}
	host := auth.NormalizeHostname(sshHost(ctx, alias))
	h.aliases.Store(alias, host)
	return host
}
