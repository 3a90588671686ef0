package memory

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
)

// Projects lists the projects whose memory folders hold anything, by name. A folder that several
// share is listed once.
func Projects(ctx context.Context, home string, accounts []string) (projects []state.MemoryProject) {
	var nameless []state.MemoryProject
	for _, account := range accounts {
		dirs, _ := transcript.Projects(account) // The history reports what cannot be listed.
		homeSlug := filepath.Base(transcript.ProjectDir(account, home)) + "-"
		for _, dir := range dirs {
			name := redact.Line(strings.TrimPrefix(filepath.Base(dir), homeSlug), 60)
			nameless = append(nameless, state.MemoryProject{Account: account, Dir: filepath.Join(dir, folderName), Name: name})
			if cwd := startFolder(ctx, account, dir); cwd != "" {
				f := Locate(home, account, cwd)
				projects = append(projects, state.MemoryProject{Account: account, Cwd: cwd, Dir: f.Dir, Name: f.Project})
			}
		}
	}
	seen := map[string]bool{}
	projects = slices.DeleteFunc(append(projects, nameless...), func(p state.MemoryProject) bool {
		if seen[p.Dir] {
			return true
		}
		seen[p.Dir] = true
		entries, _ := os.ReadDir(p.Dir)
		return len(entries) == 0
	})
	slices.SortStableFunc(projects, func(a, b state.MemoryProject) int {
		return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	return projects
}

// startFolder is where the sessions of a project folder started, which its name cannot tell.
func startFolder(ctx context.Context, account, project string) (cwd string) {
	files := transcript.Mains(ctx, account, project)
	slices.SortFunc(files, func(a, b transcript.File) int { return cmp.Compare(a.Size, b.Size) })
	ctx, found := context.WithCancel(ctx)
	defer found()
	for _, file := range files {
		_ = transcript.Read(ctx, file.Path, func(record *transcript.Record) { // The next file may do.
			if cwd = cmp.Or(cwd, record.Cwd); cwd != "" {
				found()
			}
		})
		if ctx.Err() != nil {
			break
		}
	}
	return cwd
}
