package words

import "github.com/pitwall-tray/pitwall/monitor/state"

// NoDisplay says why no window can open.
const NoDisplay = "there is no desktop here to open a window on"

// What a desktop can lack.
var (
	NoTrayHost = state.Problem{
		Source: "tray host",
		Text:   "This desktop has no system tray, so Pitwall's icon cannot show",
		Remedy: "On GNOME, switch on the AppIndicator extension; elsewhere, add a status tray to the panel. The compact window (C) offers all that the menu would. Pitwall keeps running with its window closed, and starting it again brings the window back.",
	}
	NoNotifier = state.Problem{
		Source: "notifications",
		Text:   "Nothing on this desktop shows notifications, so alerts cannot reach you",
		Remedy: "Start a notification daemon, such as dunst or mako.",
	}
	NoWindowProgram = state.Problem{
		Source: "window",
		Text:   "pitwall-window is neither beside pitwall nor on PATH",
		Remedy: "Install both with `make install`.",
	}
)
