package desktop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAutostartComesAndGoes(t *testing.T) {
	home := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", "")
	for _, on := range []bool{false, true, true, false} {
		if err := SetAutostart(home, on, nil); err != nil || Autostarts(home) != on {
			t.Fatalf("setting it to %v: %v, want no error, and Autostarts to agree", on, err)
		}
	}
	if left, _ := os.ReadDir(filepath.Join(home, ".config", "autostart")); len(left) > 0 {
		t.Errorf("left %v, want an empty folder", left)
	}
}

func TestTheEntryIsFoundWhetherOrNotTheLoginHasTheShellsVariable(t *testing.T) {
	home, moved := t.TempDir(), t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", moved)
	for _, on := range []bool{true, false} {
		if err := SetAutostart(home, on, nil); err != nil {
			t.Fatal(err)
		}
		for _, dir := range []string{filepath.Join(home, ".config"), moved} {
			if entries, _ := os.ReadDir(filepath.Join(dir, "autostart")); (len(entries) == 1) != on {
				t.Errorf("with autostart %t, %s holds %v; want one entry when on and none when off", on, dir, entries)
			}
		}
	}
}

func TestAnEntryHoldsAnyPathAndHeedsTheDesktopsOwnSwitch(t *testing.T) {
	dir := t.TempDir()
	program := filepath.Join(dir, `José's "100%" $HOME \ apps`)
	if err := os.WriteFile(program, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	item := loginItem(program, []string{"tray", "--data-dir", "/my data"})
	if want := `Exec="` + dir + `/José's \\"100%%\\" \\$HOME \\\\ apps" tray --data-dir "/my data"` + "\n"; !strings.Contains(item, want) {
		t.Errorf("no %s in\n%s", want, item)
	}
	for text, want := range map[string]bool{
		item:                                     true,
		strings.ReplaceAll(item, "\n", "\r\n"):   true,
		item + "Hidden = true\r\n":               false,
		item + "X-GNOME-Autostart-enabled=false": false,
		loginItem(program+" moved", nil):         false,
	} {
		if inForce(text) != want {
			t.Errorf("want %v for\n%s", want, text)
		}
	}
}
