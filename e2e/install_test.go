//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall"
)

func TestInstalledItWorksWithoutTheCloneAndLeavesNothingBehind(t *testing.T) {
	needWindow(t)
	w := newWorld(t)
	s := w.screen()
	built, err := exec.LookPath("pitwall")
	must(t, err)
	root, err := filepath.Abs("..")
	must(t, err)
	must(t, os.Mkdir(w.path("~/clone"), 0o700))
	w.run("cp", "-r", root+"/packaging", root+"/assets", root+"/FyneApp.toml", root+"/LICENSE", w.path("~/clone"))
	// The sandbox has no Go to generate the notices with.
	const notices = "The notices of others.\n"
	w.write("~/clone/bin/THIRD-PARTY-NOTICES.txt", notices)
	w.run("ln", "-s", built, built+"-window", w.path("~/clone/bin"))

	prefix := w.path("~/José's apps & more")
	w.env = append(w.env, "PREFIX="+prefix, "PATH=/usr/bin:/bin")
	const settings = "{\r\n  \"theme\": \"dark\"\r\n}\r\n"
	w.write("~/.claude/settings.json", settings)
	w.run(w.path("~/clone/packaging/install"))
	must(t, os.Rename(w.path("~/clone"), w.path("~/moved")))
	for name, want := range map[string]string{"LICENSE": w.read("~/moved/LICENSE"), "THIRD-PARTY-NOTICES.txt": notices} {
		if got := w.read(filepath.Join(prefix, "share", "doc", "pitwall", name)); got != want {
			t.Errorf("the installed %s is %q, want %q", name, got, want)
		}
	}

	// The desktop's own reader starts the launcher, and then the login entry.
	entry := pitwall.App().ID + ".desktop"
	installed := filepath.Join(prefix, "bin", "pitwall")
	t.Cleanup(func() { _, _, _ = w.try(installed, "quit") })
	w.start("gio", "launch", filepath.Join(prefix, "share", "applications", entry))
	s.window()
	w.run(installed, "autostart", "on")
	w.run(installed, "connect", "--light")
	w.run(installed, "quit")
	s.noWindow()
	w.start("gio", "launch", w.path("~/.config/autostart/"+entry))
	s.row("Quit")
	if offered := w.run(installed, "__complete", "open", ""); !strings.Contains(offered, "usage\n") || len(s.pitwallWindows()) > 0 {
		t.Errorf("completion offers %q and login opened %v, want usage and no window", offered, s.pitwallWindows())
	}

	w.run(w.path("~/moved/packaging/install"), "--remove")
	eventually(t, "the icon to go", func() bool { return s.item("") == nil })
	if left := w.run("find", prefix, w.path("~/.config/autostart"), "-not", "-type", "d"); left != "" || w.read("~/.claude/settings.json") != settings {
		t.Errorf("left behind:\n%sand settings.json is %q, want no file and %q", left, w.read("~/.claude/settings.json"), settings)
	}
}
