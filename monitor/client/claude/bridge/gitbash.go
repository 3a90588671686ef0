package bridge

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const gitBashVariable = "CLAUDE_CODE_GIT_BASH_PATH"

var errNoGitBash = errors.New("without Git Bash, Claude Code runs the status line in PowerShell, and Pitwall's is written for sh: " +
	"install Git for Windows, or set " + gitBashVariable + " to its bash.exe, or use `pitwall connect`")

// checkShell refuses a machine on which Claude Code would not run our status line in a POSIX shell.
func checkShell(settings claudeSettings) error {
	if runtime.GOOS != "windows" {
		return nil
	}
	named := os.Getenv(gitBashVariable)
	if set := settings.get("env." + gitBashVariable); set.Exists() {
		named = set.Str
	}
	git, _ := exec.LookPath("git") // Claude Code looks on PATH alone, and there may be none.
	if !slices.ContainsFunc(gitBashPlaces(named, git), exists) {
		return errNoGitBash
	}
	return nil
}

// gitBashPlaces lists where Claude Code looks for Git Bash, given the value of gitBashVariable and
// the path of git. Either may be empty. A git that has no bash beside it, as MinGit has none, does not count.
func gitBashPlaces(named, git string) []string {
	places := []string{`C:\Program Files\Git\bin\bash.exe`, `C:\Program Files (x86)\Git\bin\bash.exe`}
	shell := strings.TrimSuffix(strings.ToLower(filepath.Base(named)), ".exe")
	if filepath.IsAbs(named) && (shell == "bash" || shell == "sh") {
		places = append(places, named)
	}
	if git != "" {
		places = append(places, filepath.Join(git, "..", "..", "bin", "bash.exe"))
	}
	return places
}
