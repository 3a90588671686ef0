package memory

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/git/dotgit"
	"github.com/pitwall-tray/pitwall/monitor/project"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// folderName is the memory's place in a project's folder.
const folderName = "memory"

// Folder is where a project's memory is, or would be.
type Folder struct {
	Dir, Project string
	home         string
	off          bool
	// version is that of the Claude Code that loads it, or empty if none is known to.
	version string
}

// At is the Folder at dir, for a project whose own folder is no longer known.
func At(home, dir, project string) Folder { return Folder{Dir: dir, Project: project, home: home} }

// Locate finds the memory that a session of the account loads when it starts in cwd. All the
// subfolders and worktrees of a repository share one, unless autoMemoryDirectory moves it.
func Locate(home, account, cwd string) Folder {
	if target, err := filepath.EvalSymlinks(cwd); err == nil {
		cwd = target
	}
	root := cmp.Or(dotgit.Locate(cwd).MainRoot(), cwd)
	name := words.Project(project.NewFinder(home).Of(root).Name)
	f := At(home, filepath.Join(claude.FindProject(account, root), folderName), name)

	var moved, enabled gjson.Result
	for _, path := range claude.SettingsFiles(account, cwd, root) {
		// Claude Code passes over a file that it cannot read, too.
		text, _ := readText(path, maxFile)
		if text = strings.TrimPrefix(text, byteOrderMark); !gjson.Valid(text) {
			continue
		}
		if value := gjson.Get(text, "autoMemoryDirectory"); value.Type == gjson.String {
			moved = value
		}
		if value := gjson.Get(text, "autoMemoryEnabled"); value.IsBool() {
			enabled = value
		}
	}
	// Claude Code refuses a relative folder, a network share, the root and the home itself.
	dir := filepath.Clean(expandHome(moved.Str, home))
	isShare := strings.HasPrefix(dir, `\\`)
	isRoot := dir == filepath.Dir(dir)
	if filepath.IsAbs(dir) && !isShare && !isRoot && dir != home {
		f.Dir = dir
	}
	f.off = enabled.Type == gjson.False
	return f
}

func expandHome(path, home string) string {
	if len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1]) {
		return filepath.Join(home, path[2:])
	}
	return path
}
