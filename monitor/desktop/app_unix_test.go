//go:build unix

package desktop

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/config"
)

func TestOnlyALinkIntoAnAppIsFollowed(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for target, followed := range map[string]bool{"Pitwall.app/Contents/MacOS/pitwall": true, "Cellar/0.1/bin/pitwall": false} {
		target = filepath.Join(dir, target)
		link := filepath.Join(t.TempDir(), "pitwall")
		if err := config.WriteFile(target, nil); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
		want := link
		if followed {
			want = target
		}
		if got := insideApp(link); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAStartFromTheFinderIsToldFromOthers(t *testing.T) {
	const app = "/Applications/Pitwall.app/Contents/MacOS/pitwall"
	for name, c := range map[string]struct{ got, want bool }{
		"the Finder":      {openedAsApp(app, 1, nil), true},
		"a terminal":      {openedAsApp(app, 500, nil), false},
		"the login entry": {openedAsApp(app, 1, []string{"tray"}), false},
		"a bare program":  {openedAsApp("/usr/local/bin/pitwall", 1, nil), false},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %t, want %t", name, c.got, c.want)
		}
	}
}

func TestAnAppUsesTheShellsFoldersEvenWhenTheShellFails(t *testing.T) {
	home := t.TempDir()
	usual := config.PathsUnder(home)
	shell := filepath.Join(home, "shell")
	t.Cleanup(config.RereadVariables)
	t.Setenv("HOME", home)
	t.Setenv("SHELL", shell)
	const moves = `printf 'Welcome, with no newline'; export XDG_CONFIG_HOME="$HOME/my conf" XDG_DATA_HOME="$HOME/d=a" NAMED=yes UNNAMED=yes`
	moved := config.Paths{Config: home + "/my conf/pitwall/config.toml", Data: home + "/d=a/pitwall"}
	for _, step := range []struct {
		name, startUp string
		moved         bool
	}{
		{"a shell that moves them", moves, true},
		{"a shell that fails", "exit 1", true},
		{"a shell that no longer moves them", "", false},
		{"another failure", "exit 1", false},
	} {
		for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "NAMED", "UNNAMED"} {
			t.Setenv(name, "")
		}
		if err := os.WriteFile(shell, []byte("#!/bin/sh\n"+step.startUp+"\neval \"$4\"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		AdoptShellVariables(t.Context(), usual, "NAMED")
		if got := config.UserPaths(); (got == moved) != step.moved {
			t.Errorf("after %s the paths are %+v, want them moved: %t", step.name, got, step.moved)
		}
		if named, unnamed := os.Getenv("NAMED"), os.Getenv("UNNAMED"); (named != "") != step.moved || unnamed != "" {
			t.Errorf("after %s NAMED=%q and UNNAMED=%q, want only the first taken, and only with the others", step.name, named, unnamed)
		}
	}
}
