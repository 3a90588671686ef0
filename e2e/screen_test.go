//go:build e2e

package e2e

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	screenWidth, screenHeight = 1280, 800
	watcherName               = "org.kde.StatusNotifierWatcher"
)

//go:embed testdata/desktop/xfce4-panel.xml
var panelSettings string

// A screen is a real Linux desktop. All that its world starts later runs on it.
type screen struct {
	w   *world
	bus *dbus.Conn
	// display is the variable that names Xvfb's, which shows all. A Wayland desktop gives its programs another.
	display string
	// lightText is set if the last phrase that was read on the screen was light on dark.
	lightText bool
	// The daemons, for tests that stop them.
	busDaemon, panel, dunst *os.Process
	notices                 *notices
	lastMenu                atomic.Pointer[entry]
}

// screen starts a desktop with a panel and a notification daemon. Call it before w.tray.
func (w *world) screen() *screen {
	w.t.Helper()
	s := w.bareScreen()
	s.startPanel()
	s.startNotifier()
	return s
}

// bareScreen starts a display, a session bus and a window manager, and no more.
func (w *world) bareScreen() *screen {
	w.t.Helper()
	s := w.emptyScreen()
	w.start("openbox", "--sm-disable")
	eventually(w.t, "the window manager", func() bool {
		out, _, _ := w.try("xprop", "-root", "_NET_SUPPORTING_WM_CHECK")
		return strings.Contains(out, "window id")
	})
	return s
}

// emptyScreen starts a display and a session bus.
func (w *world) emptyScreen() *screen {
	w.t.Helper()
	s := &screen{w: w}
	// No file in /tmp, which the sandbox shares. The abstract socket and loopback are its own.
	w.start("sh", "-c", fmt.Sprintf(`exec Xvfb -displayfd 3 -screen 0 %dx%dx24 -nolock -noreset -nolisten unix -listen tcp -ac 3>"$HOME/run/display"`, screenWidth, screenHeight))
	eventually(w.t, "the display", func() bool { return strings.HasSuffix(w.read("~/run/display"), "\n") })
	address := "unix:path=" + w.path("~/run/bus")
	s.display = "DISPLAY=:" + strings.TrimSpace(w.read("~/run/display"))
	w.env = append(w.env, s.display, "DBUS_SESSION_BUS_ADDRESS="+address, "NO_AT_BRIDGE=1")

	// The bus starts only the panel's settings store on demand, so a daemon that is missing stays missing.
	w.write("~/run/services/org.xfce.Xfconf.service", w.read("/usr/share/dbus-1/services/org.xfce.Xfconf.service"))
	s.busDaemon = w.start("dbus-daemon", "--nofork", "--config-file", w.write("~/run/bus.conf", `<busconfig><type>session</type>
		<listen>`+address+`</listen><servicedir>`+w.path("~/run/services")+`</servicedir>
		<policy context="default"><allow own="*"/><allow eavesdrop="true"/><allow eavesdrop="true" send_destination="*"/></policy>
		</busconfig>`))
	eventually(w.t, "the session bus", func() bool {
		s.bus, _ = dbus.Connect(address)
		return s.bus != nil
	})
	w.t.Cleanup(func() { _ = s.bus.Close() })
	s.notices = overhear(w.t, address)
	w.t.Cleanup(func() {
		if w.t.Failed() {
			w.t.Logf("the menu last held:\n%v\nnotifications: %+v\nlog:\n%s", s.lastMenu.Load(), s.notifications(""), w.read(w.paths.File("pitwall.log")))
			s.shoot(strings.ReplaceAll(w.t.Name(), "/", "-"))
		}
	})
	return s
}

func (s *screen) startPanel() {
	s.w.t.Helper()
	s.w.write("~/.config/xfce4/xfconf/xfce-perchannel-xml/xfce4-panel.xml", panelSettings)
	s.panel = s.w.start("xfce4-panel", "--disable-wm-check", "--sm-client-disable")
	eventually(s.w.t, "the panel", func() bool { return s.owned(watcherName) })
}

// stop kills a daemon that w.start started, with its helpers, and waits until its bus name is free.
func (s *screen) stop(daemon *os.Process, name string) {
	s.w.t.Helper()
	must(s.w.t, syscall.Kill(-daemon.Pid, syscall.SIGKILL))
	eventually(s.w.t, name+" to leave the bus", func() bool { return !s.owned(name) })
}

func (s *screen) owned(name string) (owned bool) {
	_ = s.bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, name).Store(&owned)
	return owned
}

// A box is where a window is.
type box struct {
	id                  string
	x, y, width, height int
}

// windows lists the visible windows that an xdotool search finds, such as "--name", "^Pitwall".
func (s *screen) windows(search ...string) (found []box) {
	ids, _, _ := s.w.try("xdotool", append([]string{"search", "--onlyvisible"}, search...)...)
	for _, id := range strings.Fields(ids) {
		info, _, _ := s.w.try("xwininfo", "-id", id)
		b := box{id: id}
		for label, into := range map[string]*int{"Absolute upper-left X:": &b.x, "Absolute upper-left Y:": &b.y, "Width:": &b.width, "Height:": &b.height} {
			_, rest, _ := strings.Cut(info, label)
			_, _ = fmt.Sscan(rest, into)
		}
		if b.width > 1 {
			found = append(found, b)
		}
	}
	return found
}

// window waits for Pitwall's window.
func (s *screen) window() box {
	s.w.t.Helper()
	var found []box
	eventually(s.w.t, "Pitwall's window", func() bool {
		found = s.pitwallWindows()
		return len(found) > 0
	})
	return found[0]
}

func (s *screen) pitwallWindows() []box { return s.windows("--class", "^pitwall") }

// click presses a mouse button at a point of the screen: 1 is the left and 3 the right.
func (s *screen) click(x, y, button int) {
	s.w.t.Helper()
	s.point(x, y)
	s.xdotool("click", strconv.Itoa(button))
}

// point moves the pointer in two steps, since a GTK menu selects only on motion inside it.
func (s *screen) point(x, y int) {
	s.w.t.Helper()
	s.xdotool("mousemove", strconv.Itoa(x-2), strconv.Itoa(y), "sleep", "0.05", "mousemove", strconv.Itoa(x), strconv.Itoa(y), "sleep", "0.05")
}

// keys presses keys by their X names, such as Return or ctrl+w.
func (s *screen) keys(keys ...string) {
	s.w.t.Helper()
	s.xdotool(append([]string{"key"}, keys...)...)
}

// xdotool works the screen's own mouse and keyboard.
func (s *screen) xdotool(args ...string) {
	s.w.t.Helper()
	s.w.run("env", append([]string{s.display, "xdotool"}, args...)...)
}

// shoot saves a picture of the screen in the folder that E2E_SHOTS names, if it is set.
func (s *screen) shoot(name string) {
	if dir := os.Getenv("E2E_SHOTS"); dir != "" {
		time.Sleep(500 * time.Millisecond) // Nothing says when a program has finished painting.
		_, _, _ = s.w.try("env", s.display, "import", "-window", "root", filepath.Join(dir, name+".png"))
	}
}
