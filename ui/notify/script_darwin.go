package notify

import (
	"context"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/programs"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// script notifies from outside an app bundle, with no buttons and no way to withdraw.
type script struct{}

func (script) show(ctx context.Context, notice state.Notice) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	// The text goes as arguments, never as part of the script.
	return programs.Command(ctx, "/usr/bin/osascript",
		"-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run",
		"--", notice.Title, notice.Body).Run()
}

func (script) showing(string) bool              { return false }
func (script) withdraw(context.Context, string) {}
func (script) close()                           {}
