// Package programs finds and starts other programs.
package programs

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/codex"
)

// Command prepares a child of Pitwall. The program is found by LookPath, opens no console on
// Windows, and is not taken for a session's child even if a session started Pitwall. Env and
// SysProcAttr are set: add to them rather than replace them.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	if path, err := LookPath(name); err == nil {
		name = path
	}
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = childAttributes()
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(claude.InheritedVariables, name) || slices.Contains(codex.InheritedVariables, name)
	})
	// The last of two values wins. Tools run other tools: npm needs node, and gh needs git.
	dirs := slices.Concat(filepath.SplitList(os.Getenv("PATH")), beyondPath())
	cmd.Env = append(cmd.Env, "PATH="+strings.Join(dirs, string(os.PathListSeparator)))
	return cmd
}

// LookPath finds a program on PATH or where package managers put it, since an app that starts at
// login or from the Finder has a short PATH.
func LookPath(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil && filepath.Base(name) == name {
		for _, dir := range beyondPath() {
			if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
				return path, nil
			}
		}
	}
	return path, err
}

// beyondPath lists the usual folders of programs that exist and that PATH lacks.
func beyondPath() []string {
	known := filepath.SplitList(os.Getenv("PATH"))
	var dirs []string
	for _, dir := range programDirs {
		if dir = os.ExpandEnv(dir); filepath.IsAbs(dir) && !slices.Contains(known, dir) {
			if _, err := os.Stat(dir); err == nil {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}
