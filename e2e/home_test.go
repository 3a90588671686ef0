//go:build e2e

package e2e

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
)

func (w *world) wantNoSecondTray(when string) {
	w.t.Helper()
	if _, said, err := w.try("pitwall", "tray"); err == nil || !strings.Contains(said, "already running") {
		w.t.Errorf("%s a second tray gives %v and says %q, want a refusal", when, err, said)
	}
}

func (w *world) wantQuit(when string) {
	w.t.Helper()
	if _, said, err := w.try("pitwall", "quit"); err != nil || said != "" {
		w.t.Errorf("%s quit gives %v and says %q, want the tray stopped", when, err, said)
	}
}

func TestOneTrayWhenItsFolderIsDeletedOrMovedByAVariable(t *testing.T) {
	w := newWorld(t)
	w.tray()
	must(t, os.RemoveAll(w.paths.Data))
	w.wantNoSecondTray("with the folder deleted")
	w.wantQuit("with the folder deleted")

	w.tray()
	w.env = append(w.env, "XDG_CONFIG_HOME="+w.path("~/other"), "XDG_DATA_HOME="+w.path("~/other"))
	w.wantNoSecondTray("under other variables")
	w.pitwall("guard", "band", "on")
	if moved, usual := w.read("~/other/pitwall/config.toml"), w.read(w.paths.Config); moved == "" || usual != "" {
		t.Errorf("the moved settings hold %q and the tray's %q, want only the first changed", moved, usual)
	}
	w.wantQuit("under other variables")
}

func TestTheLoginEntryNamesTheShellsFolders(t *testing.T) {
	w := newWorld(t)
	login := slices.Clone(w.env)
	must(t, os.MkdirAll(w.path("~/my claude"), 0o700))
	shell := append(slices.Clone(login), "XDG_CONFIG_HOME="+w.path("~/conf"), "XDG_DATA_HOME="+w.path("~/my data"), "CLAUDE_CONFIG_DIR="+w.path("~/my claude"))
	w.env = shell
	w.pitwall("autostart", "on")

	w.env = login
	entry := w.run("sh", "-c", "cat ~/.config/autostart/*.desktop")
	w.start("sh", "-c", "exec "+regexp.MustCompile(`(?m)^Exec=(.*)$`).FindStringSubmatch(entry)[1])
	w.env = shell
	eventually(t, "the shell to find a tray with its own folders", func() bool {
		report, _, _ := w.try("pitwall", "doctor")
		return strings.Contains(report, "with the tray running")
	})
	if _, err := os.Stat(w.paths.Data); err == nil {
		t.Errorf("%s was made, want only the shell's folders used", w.paths.Data)
	}
}

func TestDaysFollowAChangeOfTimeZoneUnderTheTray(t *testing.T) {
	w := newWorld(t)
	session := scribe.New(w.path("~/.claude"), w.dir, "noon", time.Date(2026, 6, 10, 12, 0, 0, 0, time.UTC))
	session.Prompt("hello")
	session.Say("hello")
	must(t, session.Flush())
	w.env = append(w.env, "TZ=:"+w.path("~/localtime"))
	moveTo := func(zone string) { w.run("ln", "-sfn", "/usr/share/zoneinfo/"+zone, w.path("~/localtime")) }
	moveTo("UTC")
	w.tray()
	for _, c := range []struct{ zone, day string }{{"UTC", "2026-06-10"}, {"Pacific/Kiritimati", "2026-06-11"}} {
		moveTo(c.zone)
		if got := w.json("usage").Get("rows.0.key").Str; got != c.day {
			t.Errorf("in %s the day is %s, want %s", c.zone, got, c.day)
		}
	}
}
