package claude

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

// finder is the client.Registry.
type finder struct {
	client *Client
	// entries holds the last good reading of each registry file, for when one is caught half written.
	entries map[string]client.Entry
	// projects holds each project folder's time of change when it was last listed.
	projects map[string]time.Time
}

// NewRegistry gives a reader of the sessions that are running.
func (c *Client) NewRegistry() client.Registry { return &finder{client: c} }

func (*finder) Dirs(accounts []string) (dirs []string) {
	for _, account := range accounts {
		dirs = append(dirs, RegistryDir(account))
	}
	return dirs
}

func (f *finder) Entries(accounts []string) (all []client.Entry) {
	entries := map[string]client.Entry{}
	for _, account := range accounts {
		for _, path := range registryFiles(account) {
			entry, err := f.client.readEntry(account, path)
			if err != nil {
				entry = f.entries[path]
			}
			session := entry.Main.Session
			if entry.PID > 0 && session != "" && filepath.Base(session) == session {
				entries[path] = entry
				all = append(all, entry)
			}
		}
	}
	f.entries = entries
	if len(accounts) > 1 {
		all = withoutCopied(all)
	}
	slices.SortStableFunc(all, func(a, b client.Entry) int { return b.StartedAt.Compare(a.StartedAt) })
	return all
}

// withoutCopied drops the entries that came along when a config folder was copied under a running session.
func withoutCopied(all []client.Entry) []client.Entry {
	return slices.DeleteFunc(slices.Clone(all), func(entry client.Entry) bool {
		return slices.ContainsFunc(all, func(other client.Entry) bool { return isCopyOf(entry, other) })
	})
}

// isCopyOf compares two entries for one process and one transcript. The process writes to the one
// that changed last, or else to the older folder's.
func isCopyOf(entry, other client.Entry) bool {
	sameProcess := entry.PID == other.PID && entry.Start == other.Start && entry.Domain == other.Domain
	if !sameProcess || entry.Main.Account == other.Main.Account {
		return false
	}
	if entry.Main.Session != other.Main.Session { // The process may have moved on with /clear.
		if _, err := os.Stat(MainPath(other.Main.Account, entry.Cwd, entry.Main.Session)); err != nil {
			return false
		}
	}
	if !other.StateSince.Equal(entry.StateSince) {
		return other.StateSince.After(entry.StateSince)
	}
	return madeAt(other.Main.Account).Before(madeAt(entry.Main.Account))
}

func (f *finder) Unregistered(ctx context.Context, accounts []string, since time.Time, thorough bool) (files []client.File) {
	listed := map[string]time.Time{}
	for _, account := range accounts {
		projects, _ := Projects(account) // The history reports a folder that cannot be listed.
		for _, project := range projects {
			info, err := os.Stat(project)
			if err != nil {
				continue
			}
			listed[project] = info.ModTime()
			if !thorough && f.projects[project].Equal(info.ModTime()) {
				continue
			}
			for _, file := range f.client.SessionsIn(ctx, account, project) {
				if file.Modified.Before(since) || endsBefore(file, since) { // A copied file is only dated anew.
					continue
				}
				if head := f.client.ReadHead(ctx, file.Path); head.Version == "" {
					delete(listed, project) // Only just made, so look again.
				} else if !registers(account, head.Version) {
					files = append(files, file)
				}
			}
		}
	}
	f.projects = listed
	return files
}
