// Package gittest gives tests a scratch home and real repositories in it.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/e2e/wine/winetest"
)

// Scratch gives the test a home of its own, with no login and no git config but a name.
func Scratch(tb testing.TB) (home string) {
	tb.Helper()
	home, err := os.MkdirTemp("", "") //nolint:usetesting // TempDir is too long for a socket's path.
	Must(tb, err)
	tb.Cleanup(func() { os.RemoveAll(home) })
	home, err = filepath.EvalSymlinks(home)
	Must(tb, err)
	Write(tb, home, ".gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[protocol \"file\"]\nallow = always\n")
	Setenv(tb, "HOME="+home, "USERPROFILE="+home, "XDG_CONFIG_HOME="+home, "GIT_CONFIG_GLOBAL="+filepath.Join(home, ".gitconfig"), "GIT_CONFIG_NOSYSTEM=1",
		"GH_CONFIG_DIR="+filepath.Join(home, "gh"), "GH_PATH="+filepath.Join(home, "no-gh"),
		"GH_HOST=", "GH_TOKEN=", "GITHUB_TOKEN=", "GH_ENTERPRISE_TOKEN=", "GITHUB_ENTERPRISE_TOKEN=")
	return home
}

// Setenv sets variables, each given as NAME=VALUE.
func Setenv(tb testing.TB, variables ...string) {
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		tb.Setenv(name, value)
	}
}

// Must ends the test at an error.
func Must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Write makes a file that can be run, with its folders.
func Write(tb testing.TB, dir, name, text string) (path string) {
	tb.Helper()
	path = filepath.Join(dir, name)
	Must(tb, os.MkdirAll(filepath.Dir(path), 0o700))
	Must(tb, os.WriteFile(path, []byte(text), 0o700))
	return path
}

// NeedGit skips the test under Wine, which may have no git for Windows. Anywhere else it needs git.
func NeedGit(tb testing.TB) {
	tb.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		winetest.Skip(tb, "Debian has no git for Windows")
	}
}

// Run runs git in dir, and gives its output.
func Run(tb testing.TB, dir string, args ...string) string {
	tb.Helper()
	NeedGit(tb)
	out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput()
	if err != nil {
		tb.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// RunEach runs a git command for each line, whose words hold no spaces.
func RunEach(tb testing.TB, dir string, lines ...string) {
	tb.Helper()
	for _, line := range lines {
		Run(tb, dir, strings.Fields(line)...)
	}
}

// NewRepository has one commit on main, with the files a, b and c.
func NewRepository(tb testing.TB, home, name string) (dir string) {
	tb.Helper()
	dir = filepath.Join(home, name)
	for _, file := range []string{"a", "b", "c"} {
		Write(tb, dir, file, file+"\n")
	}
	RunEach(tb, dir, "init", "add .", "commit -m first")
	return dir
}

// Eventually waits for a condition.
func Eventually(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("gave up waiting for %s", what)
		}
	}
}
