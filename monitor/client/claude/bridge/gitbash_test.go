package bridge

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestGitBashIsSoughtWhereClaudeCodeSeeksIt(t *testing.T) {
	root := t.TempDir()
	in := func(path string) string { return filepath.Join(root, path) }
	programFiles := []string{`C:\Program Files\Git\bin\bash.exe`, `C:\Program Files (x86)\Git\bin\bash.exe`}
	for name, c := range map[string]struct {
		named, git string
		more       []string
	}{
		"no git":                    {},
		"git, which is no bash":     {git: in("Git/cmd/git.exe"), more: []string{in("Git/bin/bash.exe")}},
		"the variable":              {named: in("tools/Bash.EXE"), more: []string{in("tools/Bash.EXE")}},
		"the variable, naming sh":   {named: in("tools/sh"), more: []string{in("tools/sh")}},
		"the variable, naming pwsh": {named: in("tools/pwsh.exe")},
		"the variable, relative":    {named: "bash.exe"},
	} {
		if got, want := gitBashPlaces(c.named, c.git), slices.Concat(programFiles, c.more); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
