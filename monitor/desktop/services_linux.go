package desktop

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	// Notifications is the bus name of the notification daemon.
	Notifications = "org.freedesktop.Notifications"
	// TrayWatcher is that of the panel's registry of icons.
	TrayWatcher = "org.kde.StatusNotifierWatcher"
	// BusTimeout keeps a frozen panel or daemon from holding Pitwall up.
	BusTimeout = 3 * time.Second
)

// HasDisplay reports whether a window can open.
func HasDisplay() bool { return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "" }

// Bus opens a connection of the caller's own to the session bus. It never starts a bus, and looks
// for one that the environment does not name only when there is a display.
func Bus(options ...dbus.ConnOption) (*dbus.Conn, error) {
	if !HasDisplay() && os.Getenv("DBUS_SESSION_BUS_ADDRESS") == "" {
		return nil, errors.New("there is no desktop session")
	}
	conn, err := dbus.SessionBusPrivateNoAutoStartup(options...)
	if err != nil {
		return nil, err
	}
	defer time.AfterFunc(BusTimeout, func() { _ = conn.Close() }).Stop()
	if err = conn.Auth(nil); err == nil {
		err = conn.Hello()
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

// OwnerChanges matches the signal that a bus name has changed hands.
func OwnerChanges(name string) []dbus.MatchOption {
	return []dbus.MatchOption{dbus.WithMatchSender("org.freedesktop.DBus"), dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, name)}
}

// Probe asks what the desktop offers now.
func Probe(ctx context.Context) Services {
	conn, err := Bus()
	if err != nil {
		return Services{Display: HasDisplay()}
	}
	defer conn.Close()
	return probe(ctx, conn)
}

// Follow calls changed each time that a panel or a notification daemon comes or goes, until ctx ends.
func Follow(ctx context.Context, changed func(Services)) {
	conn, err := Bus()
	if err != nil {
		return
	}
	defer conn.Close()
	signals := make(chan *dbus.Signal, 16)
	conn.Signal(signals)
	for _, match := range [][]dbus.MatchOption{OwnerChanges(TrayWatcher), OwnerChanges(Notifications), {dbus.WithMatchInterface(TrayWatcher)}} {
		if conn.AddMatchSignalContext(ctx, match...) != nil {
			return
		}
	}
	for open := true; open; {
		changed(probe(ctx, conn))
		select {
		case _, open = <-signals:
		case <-ctx.Done():
			return
		}
	}
}

func probe(ctx context.Context, conn *dbus.Conn) Services {
	ctx, cancel := context.WithTimeout(ctx, BusTimeout)
	defer cancel()
	// What cannot be asked counts as missing.
	var owned, startable []string
	_ = conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.ListNames", 0).Store(&owned)
	_ = conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.ListActivatableNames", 0).Store(&startable)
	found := Services{
		Display:  HasDisplay(),
		TrayHost: slices.Contains(owned, TrayWatcher),
		Notifier: slices.Contains(owned, Notifications) || slices.Contains(startable, Notifications),
	}
	if found.TrayHost {
		registered, err := hostRegistered(ctx, conn)
		found.TrayHost = registered || err != nil // A watcher that does not answer yet is starting.
	}
	return found
}

// hostRegistered asks the watcher whether it has a panel to serve, since it can run with none.
func hostRegistered(ctx context.Context, conn *dbus.Conn) (registered bool, err error) {
	err = conn.Object(TrayWatcher, "/StatusNotifierWatcher").
		CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", dbus.FlagNoAutoStart, TrayWatcher, "IsStatusNotifierHostRegistered").
		Store(&registered)
	return registered, err
}
