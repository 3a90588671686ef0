package session

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/bash"
)

// waysOut are how a path that leads out of a folder can begin.
var waysOut = [...]string{"../", "cd ..", "~/", "HOME", " /", `"/`, "'/", ">/", ":/", `:\`}

// writtenElsewhere lists the folders in which a command that names a place outside cwd changes
// files. The transcript does not show them: the client returns to the project after such a command.
func writtenElsewhere(command, cwd string) (dirs []string) {
	// Most commands stay inside, and are not worth parsing.
	rest := strings.ReplaceAll(strings.ReplaceAll(command, cwd+"/", ""), cwd+" ", " ")
	rest = strings.ReplaceAll(rest, "/dev/null", "")
	if !slices.ContainsFunc(waysOut[:], func(way string) bool { return strings.Contains(rest, way) }) {
		return nil
	}
	home, _ := os.UserHomeDir() // With none, "~" names nothing.
	for _, act := range bash.Read(command, cwd, home).Acts {
		if act.Kind < bash.Test {
			dirs = append(dirs, filepath.FromSlash(path.Dir(act.Path)))
		}
	}
	return dirs
}
