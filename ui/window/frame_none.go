//go:build ci || !cgo

package window

import (
	"time"

	"fyne.io/fyne/v2"
)

// Fyne's software driver has no desktop, so its window is never minimised.

func frameOf(fyne.Window, func(minimised bool)) frame { return noFrame{} }

func awaitDesktopEvent(time.Duration) {}

func postDesktopEvent() {}
