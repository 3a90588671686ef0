package desktop

import (
	"context"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/programs"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// This is how Pitwall starts as a Mac's app. It is plain Go, so that it is tested everywhere.

// Program gives the path by which to run this program again.
func Program() (string, error) {
	self, err := os.Executable()
	return insideApp(self), err
}

// insideApp follows a link that leads into an app. macOS finds a program's app from the path that
// it was started by, and gives notifications with buttons only to an app. Any other link is kept,
// since a package manager's stays valid after an upgrade.
func insideApp(program string) string {
	if target, err := filepath.EvalSymlinks(program); err == nil && inApp(target) {
		return target
	}
	return program
}

func inApp(program string) bool {
	return strings.HasSuffix(filepath.ToSlash(filepath.Dir(program)), ".app/Contents/MacOS")
}

// OpenedAsApp reports whether macOS started this process as an app, as from the Finder or the Dock.
func OpenedAsApp() bool {
	self, _ := os.Executable() // With no path it is in no app.
	return runtime.GOOS == "darwin" && openedAsApp(self, os.Getppid(), os.Args[1:])
}

func openedAsApp(program string, parent int, args []string) bool {
	const launchd = 1
	return inApp(program) && parent == launchd && len(args) == 0
}

// ShowFailure gives an error of a process that was OpenedAsApp, whose output nobody sees. It returns
// when the user has answered, or ctx ends.
func ShowFailure(ctx context.Context, failure error) {
	// The text goes as an argument, never as part of the script. If this fails too, no way is left.
	_ = programs.Command(ctx, "/usr/bin/osascript",
		"-e", "on run argv", "-e", `display alert "Pitwall cannot open" message (item 1 of argv)`, "-e", "end run",
		"--", words.Capital(redact.Line(failure.Error(), 600))).Run()
}

const (
	// shellPatience is how long the user's shell gets to read its start-up files.
	shellPatience = 5 * time.Second
	// shellNote keeps the shell's last answer.
	shellNote = "shell-variables"
	// answerMark starts each line of the answer, among whatever those files print.
	answerMark = "pitwall-variable:"
)

// AdoptShellVariables gives this process the variables that move Pitwall's folders, and the others
// that are named, as the user's shell sets them. An app gets none of those, and would otherwise keep
// other settings and another history than the command line.
//
// usual is where Pitwall's files are without them. A shell's answer is kept there, for a day when it gives none.
func AdoptShellVariables(ctx context.Context, usual config.Paths, others ...string) {
	ctx, cancel := context.WithTimeout(ctx, shellPatience)
	defer cancel()
	names := append([]string{"XDG_CONFIG_HOME", "XDG_DATA_HOME"}, others...)
	var remembered map[string]string
	usual.Recall(shellNote, &remembered)
	values, answered := askShell(ctx, names)
	if !answered {
		slog.Warn("the shell did not give its variables")
		values = remembered
	} else if !maps.Equal(values, remembered) {
		usual.Remember(shellNote, values)
	}
	for _, name := range names {
		if value := values[name]; value != "" {
			_ = os.Setenv(name, value) // The name is valid.
		}
	}
	config.RereadVariables()
}

// askShell starts the shell as a terminal does, and gives those of the variables that it sets. It has
// sh print them, in a line that zsh, bash, fish and tcsh all read alike, and so sees no other variable.
func askShell(ctx context.Context, names []string) (values map[string]string, answered bool) {
	script := `printf "\n` + answerMark + `%s\n"`
	for _, name := range names {
		script += ` "` + name + `=$` + name + `"`
	}
	shell := os.Getenv("SHELL")
	flags := []string{"-l", "-i", "-c"}
	if strings.HasSuffix(shell, "csh") { // It takes -l only alone.
		flags = flags[1:]
	}
	cmd := programs.Command(ctx, shell, append(flags, "/bin/sh -c '"+script+"'")...)
	Detach(cmd)
	cmd.WaitDelay = 100 * time.Millisecond // What the start-up files leave running may keep the output open.
	output, _ := cmd.Output()              // The answer shows whether it worked.

	values = map[string]string{}
	for line := range strings.Lines(string(output)) {
		if variable, marked := strings.CutPrefix(line, answerMark); marked {
			answered = true
			if name, value, _ := strings.Cut(strings.TrimRight(variable, "\r\n"), "="); value != "" {
				values[name] = value
			}
		}
	}
	return values, answered
}
