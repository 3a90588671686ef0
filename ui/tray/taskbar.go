package tray

import (
	"context"
	"log/slog"
	"time"
)

// taskbarPoll is how often a tray looks for Windows' taskbar while there is none.
const taskbarPoll = time.Second

// awaitTaskbar offers the icon until the taskbar takes it, and reports false if ctx ends first. Early
// in a login there is no taskbar, and then one that is too busy to answer. It is built on every OS so
// that it is tested on every OS.
func awaitTaskbar(ctx context.Context, exists, takesIcon func() bool) bool {
	// Each refusal doubles the next wait, since an offer uses up a callback, of which a process has few.
	afterRefusal := taskbarPoll
	for first := true; ; first = false {
		wait := taskbarPoll
		if exists() {
			if takesIcon() {
				return true
			}
			wait = afterRefusal
			afterRefusal *= 2
		}
		if first {
			slog.Info("waiting for the taskbar")
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return false
		}
	}
}
