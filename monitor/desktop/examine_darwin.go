package desktop

import (
	"context"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/programs"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// examineDisplay asks launchd which kind of session this is. Only Aqua is sure to have the screen.
// A tmux server may be in another and still reach it, so nothing else counts as a fault.
func examineDisplay(ctx context.Context) Finding {
	ctx, cancel := context.WithTimeout(ctx, examineTimeout)
	defer cancel()
	name, err := programs.Command(ctx, "/bin/launchctl", "managername").Output()
	if err != nil || strings.TrimSpace(string(name)) != "Aqua" {
		return unknown("this process may be outside the desktop's session", "Open Pitwall from the Finder, and run the doctor again.")
	}
	return healthy("this is the desktop's session")
}

func examineTrayHost(ctx context.Context) Finding {
	if display := examineDisplay(ctx); display.Health != state.Healthy {
		return display
	}
	return healthy("this session has a menu bar, though macOS hides icons that do not fit in it")
}

// examineNotifications cannot look, since macOS tells only the app itself. A running tray is a Sender, and says.
func examineNotifications(context.Context) Finding {
	return unknown("macOS tells only the running tray whether they are allowed", "Run `pitwall`, and then the doctor.")
}
