// Package desktop knows the user's desktop: what it can show, and how a program starts at login.
package desktop

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/pitwall-tray/pitwall/monitor/programs"
)

// Services are what the desktop offers.
type Services struct {
	// Display is set when a window can open.
	Display bool
	// TrayHost is set when something shows tray icons, and Notifier when something shows notifications.
	TrayHost, Notifier bool
}

// WindowProgram finds pitwall-window: beside this program, else where programs are kept.
func WindowProgram() (string, error) {
	const name = "pitwall-window"
	if path, found := beside(name); found {
		return path, nil
	}
	return programs.LookPath(name)
}

// beside finds a program in the folder that really holds this one.
func beside(name string) (path string, found bool) {
	self, err := os.Executable()
	if err != nil {
		return "", false
	}
	if target, err := filepath.EvalSymlinks(self); err == nil {
		self = target
	}
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	path = filepath.Join(filepath.Dir(self), name)
	_, err = os.Stat(path)
	return path, err == nil
}
