package transcript

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/djherbis/times"
)

// comparedBytes is how much of a file's end is compared to tell that another file began the same.
const comparedBytes = 4096

// CopyOf gives the config folder among the others that account was copied from, or "" if there is
// none or Claude Code has run in account since. alive says whether a registry entry's process runs.
//
// A copy is the younger of the two folders, and its newest transcript and its prompt history are the
// beginnings of the original's. Either may have been cleaned out of the original by now.
func CopyOf(ctx context.Context, account string, others []string, alive func(Entry) bool) string {
	made := MadeAt(account)
	older := slices.DeleteFunc(slices.Clone(others), func(other string) bool { return !MadeAt(other).Before(made) })
	if len(older) == 0 {
		return ""
	}
	witnesses := []File{newestTranscript(ctx, account), {Path: filepath.Join(account, "history.jsonl")}}
	for _, original := range older {
		if continues(original, account, witnesses, made) && !runsOwnSession(account, original, alive) {
			return original
		}
	}
	return ""
}

// MadeAt is when a config folder got its projects folder. A copy keeps every other time, but not
// this one. A file system that records no births gives the folder's last change.
func MadeAt(account string) time.Time {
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
func newestTranscript(ctx context.Context, account string) File {
	dirs, _ := Projects(account) // The history reports what cannot be listed.
	projects := make([]File, len(dirs))
	for i, dir := range dirs {
		projects[i].Path = dir
		_ = projects[i].Stat() // One that has gone sorts last.
	}
	newestFirst := func(a, b File) int { return b.Modified.Compare(a.Modified) }
	slices.SortFunc(projects, newestFirst)
	for _, project := range projects {
		if files := Mains(ctx, account, project.Path); len(files) > 0 {
			return slices.MinFunc(files, newestFirst)
		}
	}
	return File{}
}

// continues reports whether original has one of account's witnesses, and all that were written since made.
func continues(original, account string, witnesses []File, made time.Time) bool {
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
func runsOwnSession(account, original string, alive func(Entry) bool) bool {
	paths, _ := RegistryFiles(account) // An unreadable registry is an empty one.
	for _, path := range paths {
		entry, err := ReadEntry(path)
		if err != nil || !alive(entry) {
			continue
		}
		if _, err := os.Stat(filepath.Join(RegistryDir(original), filepath.Base(path))); err != nil {
			return true
		}
	}
	return false
}
