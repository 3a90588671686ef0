//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/godbus/dbus/v5"
)

// These start the desktops that most users have, drawn in software in a window that fills Xvfb's screen.

var screenSize = fmt.Sprintf("%dx%d", screenWidth, screenHeight)

func (s *screen) awaitNames(names ...string) {
	s.w.t.Helper()
	for _, name := range names {
		eventually(s.w.t, name+" to join the bus", func() bool { return s.owned(name) })
	}
}

// fillScreen does for a nested compositor's window what a window manager would.
func (s *screen) fillScreen() {
	s.w.t.Helper()
	eventually(s.w.t, "the compositor's window", func() bool {
		for line := range strings.Lines(s.w.run("env", s.display, "xwininfo", "-root", "-children")) {
			if strings.Contains(line, " "+screenSize+"+") {
				id := strings.Fields(line)[0]
				_, _, err := s.w.try("env", s.display, "xdotool", "windowmove", id, "0", "0", "windowfocus", id)
				return err == nil
			}
		}
		return false
	})
}

// noteSession is a command for a compositor to run, which writes down the variables that joinSession takes up.
func (s *screen) noteSession() string {
	return "sh " + s.w.write("~/run/note-session", `env | grep -E '^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|SWAYSOCK)=' >~/run/session.new; mv ~/run/session.new ~/run/session`)
}

func (s *screen) joinSession() {
	s.w.t.Helper()
	eventually(s.w.t, "the session's variables", func() bool { return s.w.read("~/run/session") != "" })
	s.w.env = append(s.w.env, strings.Fields(s.w.read("~/run/session"))...)
	s.fillScreen()
}

// startGNOME starts GNOME on Wayland, with these extensions.
func (s *screen) startGNOME(extensions string) {
	w := s.w
	w.t.Helper()
	// The shell needs a system bus, though nothing on it.
	w.env = append(w.env, "XDG_CURRENT_DESKTOP=GNOME", "XDG_SESSION_TYPE=wayland", "GSETTINGS_BACKEND=keyfile", "DBUS_SYSTEM_BUS_ADDRESS=unix:path="+w.path("~/run/bus"))
	w.run("gsettings", "set", "org.gnome.shell", "enabled-extensions", extensions)
	w.run("gsettings", "set", "org.gnome.shell", "welcome-dialog-last-shown-version", "'999'")
	w.run("gsettings", "set", "org.gnome.desktop.interface", "enable-animations", "false")
	// With no animations, GNOME does not go on to the next banner when one expires. So this file prevents
	// one of its own two warnings, and a click below dismisses the other.
	w.write("~/.local/share/gnome-shell/lock-warning-shown", "")
	w.start("sh", "-c", "MUTTER_DEBUG_DUMMY_MODE_SPECS="+screenSize+" exec gnome-shell --nested --wayland --sm-disable --wayland-display wayland-0 >~/run/gnome.log 2>&1")
	eventually(w.t, "GNOME to start", func() bool { return strings.Contains(w.read("~/run/gnome.log"), "GNOME Shell started") })
	w.start("gjs", "-m", "/usr/share/gnome-shell/org.gnome.Shell.Notifications")
	s.awaitNames(notifierName)

	var number int
	_, rest, _ := strings.Cut(w.read("~/run/gnome.log"), "public X11 display :")
	_, err := fmt.Sscanf(rest, "%d", &number)
	must(w.t, err)
	authority, _ := filepath.Glob(w.path("~/run/.mutter-Xwaylandauth.*"))
	w.env = append(w.env, fmt.Sprint("DISPLAY=:", number), "WAYLAND_DISPLAY=wayland-0", "XAUTHORITY="+strings.Join(authority, ""))
	s.fillScreen()
	must(w.t, s.bus.Object("org.gnome.Shell", "/org/gnome/Shell").SetProperty("org.gnome.Shell.OverviewActive", dbus.MakeVariant(false)))
	s.clickOn("privileged user")
	s.point(screenWidth/8, screenHeight/2)
}

// startPlasma starts Plasma for a session of the type "wayland" or "x11".
func (s *screen) startPlasma(session string) {
	w := s.w
	w.t.Helper()
	w.env = append(w.env, "XDG_CURRENT_DESKTOP=KDE", "KDE_FULL_SESSION=true", "KDE_SESSION_VERSION=6", "XDG_MENU_PREFIX=plasma-", "QT_QUICK_BACKEND=software")
	w.write("~/.config/kdeglobals", "[KDE]\nAnimationDurationFactor=0\n")
	if session == "x11" {
		w.start("env", "KWIN_COMPOSE=N", "kwin_x11")
	} else {
		w.start("sh", "-c", fmt.Sprintf(`KWIN_COMPOSE=Q exec kwin_wayland --x11-display "$DISPLAY" --width %d --height %d --xwayland --no-lockscreen %q`,
			screenWidth, screenHeight, s.noteSession()))
		s.joinSession()
	}
	w.env = append(w.env, "XDG_SESSION_TYPE="+session)
	s.awaitNames("org.kde.KWin")
	w.start("kded6")
	w.start("sh", "-c", "exec /usr/lib/*/libexec/kactivitymanagerd")
	s.awaitNames("org.kde.ActivityManager")
	w.start("plasmashell")
	s.awaitNames(watcherName, notifierName)
}

// startSway starts sway with mako, and with the bar "waybar" or "swaybar".
func (s *screen) startSway(bar string) {
	w := s.w
	w.t.Helper()
	config := "xwayland force\noutput * resolution " + screenSize + "\nexec " + s.noteSession() + "\n"
	if bar == "swaybar" {
		config += "bar {\nposition top\nheight 28\n}\n"
	}
	w.env = append(w.env, "XDG_CURRENT_DESKTOP=sway", "XDG_SESSION_TYPE=wayland")
	w.start("env", "WLR_BACKENDS=x11", "WLR_RENDERER=pixman", "sway", "--config", w.write("~/run/sway.conf", config))
	s.joinSession()
	if bar == "waybar" {
		w.start("waybar", "--config", w.write("~/run/waybar.json", `{"layer": "top", "height": 30, "modules-right": ["tray"]}`))
	}
	w.start("mako", "--font", "DejaVu Sans 11", "--width", "420", "--height", "200", "--anchor", "top-left", "--margin", "20")
	s.awaitNames(watcherName, notifierName)
}
