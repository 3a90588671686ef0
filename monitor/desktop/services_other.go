//go:build !linux

package desktop

import (
	"context"
	"os"
)

// HasDisplay reports whether a window can open: always, except over SSH.
func HasDisplay() bool { return os.Getenv("SSH_CONNECTION") == "" }

// Probe finds nothing for the user to install, since the tray and notifications are part of macOS
// and Windows. Whether they work is for Examine to say.
func Probe(context.Context) Services {
	return Services{Display: HasDisplay(), TrayHost: HasDisplay(), Notifier: HasDisplay()}
}

// Follow has no changes to report.
func Follow(context.Context, func(Services)) {}
