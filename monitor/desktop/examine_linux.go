package desktop

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"
	"github.com/jezek/xgb/xproto"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/monitor/x11"
)

const tryAgain = "Run the doctor again. If it says the same, log out and in."

var noBus = faulty("the desktop's session bus cannot be reached", "Start the desktop with `dbus-run-session`, or set DBUS_SESSION_BUS_ADDRESS.")

func examineTrayHost(ctx context.Context) Finding {
	conn, err := Bus()
	if err != nil {
		return noBus.with(err.Error())
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(ctx, BusTimeout)
	defer cancel()
	registered, err := hostRegistered(ctx, conn)
	switch {
	case err != nil && !nobodyThere(err):
		return unknown("the panel did not answer", tryAgain).with(err.Error())
	case !registered:
		return missing(words.NoTrayHost)
	default:
		return healthy("a panel takes icons")
	}
}

// examineNotifications has the bus start the daemon if need be, as a notification would. That a
// daemon is installed proves nothing, since it may be one for another desktop.
func examineNotifications(ctx context.Context) Finding {
	conn, err := Bus()
	if err != nil {
		return noBus.with(err.Error())
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(ctx, BusTimeout)
	defer cancel()
	var capabilities []string
	err = conn.Object(Notifications, "/org/freedesktop/Notifications").CallWithContext(ctx, Notifications+".GetCapabilities", 0).Store(&capabilities)
	switch {
	case nobodyThere(err):
		return missing(words.NoNotifier)
	case err != nil:
		return unknown("the notification daemon did not answer", tryAgain).with(err.Error())
	case !slices.Contains(capabilities, "actions"):
		return Finding{Health: state.HealthNote, Text: "the daemon shows no buttons", Remedy: "Use the tray's menu or the window, which have the same actions."}
	default:
		return healthy("the daemon answers, and has buttons")
	}
}

// nobodyThere reports whether a call failed because no program has the name or can be started for it.
func nobodyThere(err error) bool {
	failure, _ := errors.AsType[dbus.Error](err)
	name := strings.TrimPrefix(failure.Name, "org.freedesktop.DBus.Error.")
	return name == "ServiceUnknown" || name == "NameHasNoOwner" || strings.HasPrefix(name, "Spawn.")
}

// examineDisplay connects to the X server, which the window needs under Wayland too.
func examineDisplay(ctx context.Context) Finding {
	if os.Getenv("DISPLAY") == "" {
		return faulty("it needs XWayland, and this Wayland desktop has none", "Install XWayland, switch it on in the compositor, and log in again.")
	}
	ctx, cancel := context.WithTimeout(ctx, BusTimeout)
	defer cancel()
	answer := make(chan Finding, 1)
	go func() { answer <- askXServer() }() // xgb takes no deadline.
	select {
	case found := <-answer:
		return found
	case <-ctx.Done():
		return unknown("the X server did not answer", tryAgain)
	}
}

func askXServer() Finding {
	conn, err := x11.Connect()
	if err != nil {
		if strings.Contains(err.Error(), "auth") { // Xlib knows more ways to authorise than xgb.
			return unknown("the X server did not let the doctor in", "Try `pitwall open`.").with(err.Error())
		}
		return faulty("no X server is at DISPLAY", "Set DISPLAY to your desktop's. Under Wayland, install XWayland.").with(err.Error())
	}
	defer conn.Close()
	const glx = "GLX"
	reply, err := xproto.QueryExtension(conn, uint16(len(glx)), glx).Reply()
	switch {
	case err != nil || reply == nil:
		return unknown("the X server did not answer", tryAgain)
	case !reply.Present:
		return faulty("the X server has no OpenGL", "Install Mesa's drivers, and log in again.")
	default:
		return healthy("the X server has OpenGL")
	}
}
