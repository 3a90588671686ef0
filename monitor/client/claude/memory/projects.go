package memory

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Projects lists the projects whose memory folders hold anything, by name. A folder that several
// share is listed once.
func Projects(ctx context.Context, c *claude.Client, accounts []string) (projects []state.MemoryProject) {
	home := c.Home
	var nameless []state.MemoryProject
	for _, account := range accounts {
		dirs, _ := claude.Projects(account) // The history reports what cannot be listed.
		homeSlug := filepath.Base(claude.ProjectDir(account, home)) + "-"
		for _, dir := range dirs {
			name := redact.Line(strings.TrimPrefix(filepath.Base(dir), homeSlug), 60)
			nameless = append(nameless, state.MemoryProject{Account: account, Dir: filepath.Join(dir, folderName), Name: name})
			if cwd := startFolder(ctx, c, account, dir); cwd != "" {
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
func startFolder(ctx context.Context, c *claude.Client, account, project string) string {
	files := c.SessionsIn(ctx, account, project)
	slices.SortFunc(files, func(a, b client.File) int { return cmp.Compare(a.Size, b.Size) })
	for _, file := range files {
		if cwd := c.ReadHead(ctx, file.Path).Cwd; cwd != "" {
			return cwd
		}
	}
	return ""
}
