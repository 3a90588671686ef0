package tray

import (
	"context"

	"github.com/pitwall-tray/pitwall/monitor/system"
)

// bringForward asks the desktop for the window on the user's behalf. Plasma and sway take the window's
// own request for an attempt to steal the focus, and only mark it as wanting attention.
func bringForward(pid int) {
	ctx, cancel := context.WithTimeout(context.Background(), responseTimeout)
	defer cancel()
	system.RaiseWindowOf(ctx, pid)
}
