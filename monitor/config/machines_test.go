package config

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestMachinesAreAddedAndRemovedWithTheRestOfTheFileKept(t *testing.T) {
	for _, newline := range []string{"\n", "\r\n"} {
		paths := PathsUnder(t.TempDir())
		before := strings.ReplaceAll("# Mine.\n[machines]\nold = ['ssh', 'old'] # The attic.\n\n[general]\ntheme = 'dark'\n", "\n", newline)
		if err := WriteFile(paths.Config, []byte(before)); err != nil {
			t.Fatal(err)
		}
		prefix := []string{`C:\Program Files\ssh.exe`, "-o", "User=it's $me", "~"}
		for _, name := range []string{"box", "dev@box.example.com", "box"} {
			if err := SetMachine(paths, name, prefix); err != nil {
				t.Fatal(err)
			}
			c, err := Load(paths)
			if got, _ := c.Machines[name].Args(); err != nil || !slices.Equal(got, prefix) {
				t.Errorf("%s has %q and %v, want %q", name, got, err, prefix)
			}
		}
		for _, name := range []string{"dev@box.example.com", "box"} {
			if err := RemoveMachine(paths, name); err != nil {
				t.Fatal(err)
			}
		}
		if after, _ := os.ReadFile(paths.Config); string(after) != before {
			t.Errorf("got %q, want the file as it was: %q", after, before)
		}
	}
}

func TestAMachineThatCannotBeUsedIsAMistakeWithItsLine(t *testing.T) {
	for _, line := range []string{`box = ""`, `box = "ssh box | cat"`, `"-oProxy" = "ssh box"`, `c = "ssh c"`, `local = "ssh box"`} {
		if _, err := decode("[machines]\n" + line); err == nil || !strings.HasPrefix(err.Error(), "line 2: machines.") {
			t.Errorf("%s gave %v, want a mistake on line 2", line, err)
		}
	}
}
