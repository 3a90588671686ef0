package desktop

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall"
)

// loginFiles are in both folders that the desktop may read. It reads one: XDG_CONFIG_HOME's if the
// whole login has that variable, and the usual one if only the shell sets it.
func loginFiles(home string) []string {
	name := filepath.Join("autostart", pitwall.App().ID+".desktop")
	files := []string{filepath.Join(home, ".config", name)}
	if dir := os.Getenv("XDG_CONFIG_HOME"); filepath.IsAbs(dir) {
		files = append(files, filepath.Join(dir, name))
	}
	return slices.Compact(files)
}

// loginItem is a desktop entry. TryExec makes the desktop pass over it once the program is gone.
func loginItem(program string, args []string) string {
	// An argument is quoted first, and the result is then escaped like any other value.
	value := strings.NewReplacer(`\`, `\\`, "\n", `\n`).Replace
	command := quoteArgument(program)
	for _, arg := range args {
		if strings.Trim(arg, "abcdefghijklmnopqrstuvwxyz-") != "" {
			arg = quoteArgument(arg)
		}
		command += " " + arg
	}
	return "[Desktop Entry]\nType=Application\nName=" + pitwall.App().Name +
		"\nIcon=" + pitwall.App().ID +
		"\nTryExec=" + value(program) +
		"\nExec=" + value(command) + "\nTerminal=false\n"
}

func quoteArgument(arg string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", `$`, `\$`, `%`, `%%`).Replace(arg) + `"`
}

// inForce is false for an entry that the desktop's own settings have switched off, or whose program is gone.
func inForce(item string) bool {
	for line := range strings.Lines(item) {
		key, value, _ := strings.Cut(line, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		switch {
		case key == "Hidden" && value == "true", key == "X-GNOME-Autostart-enabled" && value == "false":
			return false
		case key == "TryExec":
			if _, err := os.Stat(strings.NewReplacer(`\\`, `\`, `\n`, "\n").Replace(value)); err != nil {
				return false
			}
		}
	}
	return true
}
