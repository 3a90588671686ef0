package system

import (
	"context"
	"os"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A windowManager lists a desktop's windows and brings one forward. Wayland has no common way to do
// either, so Pitwall knows two compositors by their own commands. On any other it reaches only the
// windows that run under XWayland.
type windowManager interface {
	// windows is empty if the manager does not answer.
	windows(ctx context.Context) []window
	// activate reports whether the window came forward.
	activate(ctx context.Context, id uintptr) bool
}

// raise brings the session's terminal forward, and reports whether it came.
func raise(ctx context.Context, chain []*process, session *state.Session) bool {
	return raiseChosen(ctx, func(windows []window) (uintptr, bool) { return pickWindow(windows, chain, session) })
}

// RaiseWindowOf brings a process's window forward, from another workspace or from being minimised.
func RaiseWindowOf(ctx context.Context, pid int) {
	raiseChosen(ctx, func(windows []window) (uintptr, bool) {
		if at := slices.IndexFunc(windows, func(w window) bool { return w.pid == pid }); at >= 0 {
			return windows[at].id, true
		}
		return 0, false
	})
}

// raiseChosen asks the compositor before X11, whose requests sway takes only for a wish for attention.
func raiseChosen(ctx context.Context, choose func([]window) (id uintptr, found bool)) bool {
	var managers []windowManager
	if os.Getenv("SWAYSOCK") != "" {
		managers = append(managers, sway{})
	}
	if os.Getenv("HYPRLAND_INSTANCE_SIGNATURE") != "" {
		managers = append(managers, hyprland{})
	}
	for _, manager := range append(managers, x11Manager{}) {
		if id, found := choose(manager.windows(ctx)); found {
			return manager.activate(ctx, id)
		}
	}
	return false
}
