package desktop

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/pitwall-tray/pitwall"
)

func loginFile(home string) string {
	dir := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(home, ".config")
	}
	return filepath.Join(dir, "autostart", pitwall.App().ID+".desktop")
}

// loginItem is a desktop entry. TryExec makes the desktop pass over it once the program is gone.
func loginItem(program string) string {
	// An argument is quoted first, and the result is then escaped like any other value.
	argument := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", `$`, `\$`, `%`, `%%`).Replace(program)
	value := strings.NewReplacer(`\`, `\\`, "\n", `\n`).Replace
	return "[Desktop Entry]\nType=Application\nName=" + pitwall.App().Name +
		"\nIcon=" + pitwall.App().ID +
		"\nTryExec=" + value(program) +
		"\nExec=\"" + value(argument) + "\" tray\nTerminal=false\n"
}

// inForce is false for an entry that the desktop's own settings have switched off, or whose program is gone.
func inForce(item string) bool {
	for line := range strings.Lines(item) {
		key, value, _ := strings.Cut(line, "=")
		switch key, value = strings.TrimSpace(key), strings.TrimSpace(value); {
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
