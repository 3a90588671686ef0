package words

import "github.com/pitwall-tray/pitwall/monitor/state"

// NoDisplay says why no window can open.
const NoDisplay = "there is no desktop here to open a window on"

// What a desktop can lack.
var (
	NoTrayHost = state.Problem{
		Source: "tray host",
		Text:   "This desktop has no system tray, so Pitwall's icon cannot show",
		Remedy: "On GNOME, switch on the AppIndicator extension; elsewhere, add a status tray to the panel. Pitwall keeps running with its window closed, and starting it again brings the window back.",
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

// Autostart says whether the tray starts at login.
func Autostart(on bool) string {
	if on {
		return "Pitwall starts at login"
	}
	return "Pitwall does not start at login"
}

// KillLeak words the menu's Kill so that it names all that it ends: "Kill node on :4321 in ~/blog".
func KillLeak(leak state.Leak) string {
	label := "Kill " + Process(leak.Name, leak.Ports, leak.Cwd)
	if others := len(leak.Processes) - 1; others > 0 {
		label += ", and " + Plural(others, "related process")
	}
	return label
}

// CompactChoice words a Compact that runs at the first click, as in a menu: "Compact now", or with
// the price when the cache is cold.
func CompactChoice(c state.Cache) string {
	if c.Phase == state.CacheCold && c.RewriteUSD != nil {
		return CompactLabel(c)
	}
	return "Compact now"
}
