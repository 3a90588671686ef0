package tray

import (
	"context"

	"fyne.io/systray"
)

// runIcon shows the icon, calls draw beside the event loop, and returns when draw has.
func runIcon(_ context.Context, draw func()) {
	systray.Run(func() {
		defer systray.Quit()
		draw()
	}, nil)
}

func (systrayIcon) opened() <-chan struct{} { return systray.TrayOpenedCh }
