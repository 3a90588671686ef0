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
	slices.SortStableFunc(all, func(a, b Registered) int { return b.StartedAt.Compare(a.StartedAt) })
	return all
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
