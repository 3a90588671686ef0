package github

import (
	"net/url"
	"strings"
)

// Place is a repository on a host.
type Place struct{ Host, Owner, Name string }

func (p Place) fullName() string { return p.Owner + "/" + p.Name }

// address is a remote's Place, without any user name or password. A local path has no Host.
type address struct {
	Place
	ssh bool
}

func parseAddress(text string) (a address) {
	host, path, hasColon := strings.Cut(text, ":")
	// Git reads host:path as ssh, unless that is a URL, a Windows drive or a local path.
	if hasColon && !strings.HasPrefix(path, "//") && len(host) > 1 && !strings.Contains(host, "/") {
		text = "ssh://" + host + "/" + path
	}
	u, err := url.Parse(text)
	if err != nil {
		return a
	}
	a.Host = strings.ToLower(u.Hostname())
	a.ssh = strings.Contains(u.Scheme, "ssh")
	if parts := strings.Split(strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git"), "/"); len(parts) == 2 {
		a.Owner = strings.ToLower(parts[0])
		a.Name = strings.ToLower(parts[1])
	}
	return a
}
