package notify

import (
	"context"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/programs"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// noCentre stands for the centre outside an app.
type noCentre struct{ unavailable }

func (noCentre) permission() permission { return unbundled }

// showByScript passes the text as arguments, never as part of the script.
func showByScript(ctx context.Context, notice state.Notice) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	return programs.Command(ctx, "/usr/bin/osascript",
		"-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run",
		"--", notice.Title, notice.Body).Run()
}
