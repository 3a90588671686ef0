package session

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/transcript"
)

// Finder finds the sessions that may be live. One goroutine at a time may use it.
type Finder struct {
	// entries holds the last good reading of each registry file, for when one is caught half written.
	entries map[string]transcript.Entry
	// projects holds each project folder's time of change when it was last listed.
	projects map[string]time.Time
}

// Registered is a registry entry and the config folder that holds it.
type Registered struct {
	transcript.Entry
	Account string
}

// Main is where the session's transcript is, or will be.
func (r Registered) Main() transcript.File {
	return transcript.File{Path: transcript.MainPath(r.Account, r.Cwd, r.Session), Account: r.Account, Session: r.Session}
}

// Registry reads the entries, those of dead processes included, newest first.
func (f *Finder) Registry(accounts []string) (all []Registered) {
	entries := map[string]transcript.Entry{}
	for _, account := range accounts {
		paths, _ := transcript.RegistryFiles(account) // An unreadable registry is an empty one.
		for _, path := range paths {
			entry, err := transcript.ReadEntry(path)
			if err != nil {
				entry = f.entries[path]
			}
			if entry.PID > 0 && entry.Session != "" && filepath.Base(entry.Session) == entry.Session {
				entries[path] = entry
				all = append(all, Registered{entry, account})
			}
		}
	}
	f.entries = entries
	if len(accounts) > 1 {
		all = withoutCopied(all)
	}
	slices.SortStableFunc(all, func(a, b Registered) int { return b.StartedAt.Compare(a.StartedAt) })
	return all
}

// withoutCopied drops the entries that came along when a config folder was copied under a running
// session. Of two entries for one process and one transcript, the process writes to the one that
// changed last, or else to the older folder's.
func withoutCopied(all []Registered) []Registered {
	outranks := func(a, b Registered) bool {
		if a.Account == b.Account || a.PID != b.PID || a.Start != b.Start || a.Domain != b.Domain {
			return false
		}
		if _, err := os.Stat(transcript.MainPath(a.Account, b.Cwd, b.Session)); err != nil && a.Session != b.Session {
			return false
		}
		if !a.StateSince.Equal(b.StateSince) {
			return a.StateSince.After(b.StateSince)
		}
		return transcript.MadeAt(a.Account).Before(transcript.MadeAt(b.Account))
	}
	return slices.DeleteFunc(slices.Clone(all), func(entry Registered) bool {
		return slices.ContainsFunc(all, func(other Registered) bool { return outranks(other, entry) })
	})
}

// Unregistered lists the transcripts written since then by a version that keeps no registry.
// Unless thorough, it looks only in projects that have gained a file since the last call.
func (f *Finder) Unregistered(ctx context.Context, accounts []string, since time.Time, thorough bool) (files []transcript.File) {
	listed := map[string]time.Time{}
	for _, account := range accounts {
		projects, _ := transcript.Projects(account) // The sweep reports a folder that cannot be listed.
		for _, project := range projects {
			info, err := os.Stat(project)
			if err != nil {
				continue
			}
			if listed[project] = info.ModTime(); !thorough && f.projects[project].Equal(info.ModTime()) {
				continue
			}
			for _, file := range transcript.Mains(ctx, account, project) {
				if file.Modified.Before(since) || transcript.EndsBefore(file, since) { // A copied file is only dated anew.
					continue
				}
				if head := transcript.ReadHead(ctx, file.Path); head.Version == "" {
					delete(listed, project) // Only just made, so look again.
				} else if !transcript.Registers(account, head.Version) {
					files = append(files, file)
				}
			}
		}
	}
	f.projects = listed
	return files
}
