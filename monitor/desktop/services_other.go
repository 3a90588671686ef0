//go:build !linux

package desktop

import (
	"context"
	"os"
)

// HasDisplay reports whether a window can open: always, except over SSH.
func HasDisplay() bool { return os.Getenv("SSH_CONNECTION") == "" }

// Probe asks what the desktop offers. The tray and notifications are part of macOS and Windows.
func Probe(context.Context) Services {
	return Services{Display: HasDisplay(), TrayHost: HasDisplay(), Notifier: HasDisplay()}
}

// Follow has no changes to report.
func Follow(context.Context, func(Services)) {}
