package window

import (
	"path/filepath"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

func TestAFolderIsAddedFromTheChooser(t *testing.T) {
	r := newRig(t)
	reply(r, state.Set, state.None{})
	reply(r, state.CheckFolder, state.None{})
	r.showPage("", func() kit.Node { return r.w.addFolderButton() })
	r.press("Add folder…")
	r.shoot("add-folder")
	r.press("Browse…")
	askedOnly(r, state.Set)
	r.chooses("/home/me/.claude-work")
	r.press("Browse…")
	askedOnly(r, state.Set, state.Change{Key: "general.folders", Value: "/home/me/.claude-work"})
	r.lacks("Browse…")
}

func TestWithNoChooserOnTheDesktopFynesIsUsed(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	r := furnished(t, state.TabOverview)
	r.w.native.Resize(usual)
	r.w.choose = func(fileRequest) (string, error) { return "", errNoChooser }
	var saved string
	r.w.chooseSaveFile("usage.csv", func(path string) { saved = path })
	r.settle()
	r.shoot("chooser")
	r.press("Save")
	if want := filepath.Join(home, "usage.csv"); filepath.Clean(saved) != want {
		t.Errorf("got %q, want %q", saved, want)
	}
}
