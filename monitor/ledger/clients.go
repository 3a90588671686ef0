package ledger

import (
	"context"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// clients finds transcripts for the ledger, which knows a config folder only by its path, also long
// after it was last watched. Each client finds nothing in another's folder.
type clients []client.Client

// list finds every transcript in the folders, and says what it could not list.
func (all clients) list(ctx context.Context, dirs []string) (files []client.File, unlisted []string) {
	for _, c := range all {
		for _, dir := range dirs {
			found, failures := c.List(ctx, dir)
			if files == nil { // With one folder, a long list is not copied.
				files = found
			} else {
				files = append(files, found...)
			}
			unlisted = append(unlisted, failures...)
		}
	}
	return files, unlisted
}

// owner is the client that uses a folder, or nil.
func (all clients) owner(dir string) client.Client {
	if at := slices.IndexFunc(all, func(c client.Client) bool { return c.IsAccount(dir) }); at >= 0 {
		return all[at]
	}
	return nil
}

// identify gives a scope that says whose each of its folders is.
func (all clients) identify(scope Scope) Scope {
	if scope.Clients != nil {
		return scope
	}
	scope.Clients = map[string]state.ClientName{}
	for _, dir := range scope.Accounts {
		if owner := all.owner(dir); owner != nil {
			scope.Clients[dir] = owner.Name()
		}
	}
	return scope
}
