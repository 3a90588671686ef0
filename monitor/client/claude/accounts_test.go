package claude

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

func TestFoldersOfSeveralAccounts(t *testing.T) {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	in := func(names ...string) (dirs []string) {
		for _, name := range names {
			dirs = append(dirs, filepath.Join(home, name))
		}
		return dirs
	}
	for _, dir := range in(".claude", ".claude-work/projects", ".claude-backup", "mine é", "a,b") {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	_ = os.Symlink(filepath.Join(home, ".claude-work"), filepath.Join(home, ".claude-link")) // Windows may not allow it.
	for variable, want := range map[string][]string{
		"":                      in(".claude", ".claude-work", "mine é"),
		"~/.claude-backup, ~/x": in(".claude-backup", "x"),
		in("a,b")[0]:            in("a,b"),
	} {
		c := &Client{Home: home, ConfigDirs: variable}
		if got := client.Dirs(c.FindAccounts(t.Context(), in("mine é", "later")).Found); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", variable, got, want)
		}
	}
}
