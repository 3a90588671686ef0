package claude

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/djherbis/times"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

// comparedBytes is how much of a file's end is compared to tell that another file began the same.
const comparedBytes = 4096

// copyOf gives the config folder among the others that account was copied from, or "" if there is
// none or Claude Code has run in account since.
//
// A copy is the younger of the two folders, and its newest transcript and its prompt history are the
// beginnings of the original's. Either may have been cleaned out of the original by now.
func (c *Client) copyOf(ctx context.Context, account string, others []string) string {
	made := madeAt(account)
	older := slices.DeleteFunc(slices.Clone(others), func(other string) bool { return !madeAt(other).Before(made) })
	if len(older) == 0 {
		return ""
	}
	witnesses := []client.File{c.newestTranscript(ctx, account), {Path: filepath.Join(account, "history.jsonl")}}
	for _, original := range older {
		if continues(original, account, witnesses, made) && !c.runsOwnSession(account, original) {
			return original
		}
	}
	return ""
}

// madeAt is when a config folder got its projects folder. A copy keeps every other time, but not
// this one. A file system that records no births gives the folder's last change.
func madeAt(account string) time.Time {
	known, err := times.Stat(ProjectsDir(account))
	switch {
	case err != nil:
		return time.Time{}
	case known.HasBirthTime() && known.BirthTime().Unix() > 0:
		return known.BirthTime()
	case known.HasChangeTime():
		return known.ChangeTime()
	default:
		return time.Time{}
	}
}

// newestTranscript looks only in the project that gained a file last. It is zero if there is none.
func (c *Client) newestTranscript(ctx context.Context, account string) client.File {
	dirs, _ := Projects(account) // The history reports what cannot be listed.
	projects := make([]client.File, len(dirs))
	for i, dir := range dirs {
		projects[i].Path = dir
		_ = projects[i].Stat() // One that has gone sorts last.
	}
	newestFirst := func(a, b client.File) int { return b.Modified.Compare(a.Modified) }
	slices.SortFunc(projects, newestFirst)
	for _, project := range projects {
		if files := c.SessionsIn(ctx, account, project.Path); len(files) > 0 {
			return slices.MinFunc(files, newestFirst)
		}
	}
	return client.File{}
}

// continues reports whether original has one of account's witnesses, and all that were written since made.
func continues(original, account string, witnesses []client.File, made time.Time) bool {
	shares := false
	for _, witness := range witnesses {
		if witness.Stat() != nil || witness.Size == 0 {
			continue
		}
		name, _ := filepath.Rel(account, witness.Path) // It was found under account.
		switch {
		case bytes.Equal(bytesBefore(witness.Path, witness.Size), bytesBefore(filepath.Join(original, name), witness.Size)):
			shares = true
		case witness.Modified.After(made):
			return false
		}
	}
	return shares
}

// bytesBefore gives the last bytes of a file before an offset, or its path if they cannot be read.
func bytesBefore(path string, offset int64) []byte {
	file, err := os.Open(path)
	if err != nil {
		return []byte(path)
	}
	defer file.Close()
	start := max(offset-comparedBytes, 0)
	content, _ := io.ReadAll(io.NewSectionReader(file, start, offset-start)) // What is cut short differs.
	return content
}

// runsOwnSession reports whether a running Claude Code has registered in account and not in original.
func (c *Client) runsOwnSession(account, original string) bool {
	for _, path := range registryFiles(account) {
		entry, err := c.readEntry(account, path)
		if err != nil || c.Alive == nil || !c.Alive(entry) {
			continue
		}
		if _, err := os.Stat(filepath.Join(RegistryDir(original), filepath.Base(path))); err != nil {
			return true
		}
	}
	return false
}
