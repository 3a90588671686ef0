package notify

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// daemon is the desktop's org.freedesktop.Notifications service. It names each notification by a
// number, which holds only until that notification closes or the daemon is replaced.
type daemon struct {
	conn *dbus.Conn
	icon string

	mu sync.Mutex
	// numbers are the daemon's names for the Notices that it shows.
	numbers map[string]uint32
}

func connect(iconFile string, to events) service {
	conn, err := desktop.Bus()
	if err != nil {
		return unavailable{err}
	}
	d := &daemon{conn: conn, icon: iconFile, numbers: map[string]uint32{}}
	signals := make(chan *dbus.Signal, 16)
	conn.Signal(signals)
	// A bus that refuses these is closing, which show will report.
	_ = conn.AddMatchSignal(desktop.OwnerChanges(desktop.Notifications)...)
	_ = conn.AddMatchSignal(dbus.WithMatchSender(desktop.Notifications), dbus.WithMatchInterface(desktop.Notifications))
	go func() {
		for signal := range signals {
			d.handleSignal(signal, to)
		}
	}()
	return d
}

// handleSignal follows clicks, closings and restarts. It ignores a signal whose body is malformed.
func (d *daemon) handleSignal(signal *dbus.Signal, to events) {
	if signal.Name == desktop.Notifications+".ActionInvoked" && !d.isDaemon(signal.Sender) {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	switch signal.Name {
	case desktop.Notifications + ".ActionInvoked":
		var number uint32
		var action string
		if err := dbus.Store(signal.Body, &number, &action); err == nil {
			d.reportClick(number, action, to)
		}
	case desktop.Notifications + ".NotificationClosed":
		var number, reason uint32
		if err := dbus.Store(signal.Body, &number, &reason); err == nil {
			d.forget(number)
		}
	case "org.freedesktop.DBus.NameOwnerChanged":
		var name, oldOwner, newOwner string
		if err := dbus.Store(signal.Body, &name, &oldOwner, &newOwner); err != nil {
			return
		}
		if oldOwner != "" {
			clear(d.numbers) // The next daemon will give these numbers to other programs.
		}
		if newOwner != "" {
			to.appeared()
		}
	}
}

// isDaemon reports whether a connection is the daemon's. Any program can address a signal to this one,
// whatever the match rules say.
func (d *daemon) isDaemon(sender string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), desktop.BusTimeout)
	defer cancel()
	var owner string
	err := d.conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetNameOwner", 0, desktop.Notifications).Store(&owner)
	return err == nil && owner == sender
}

// reportClick passes on an action, which is a button's index, or "default" for the notification itself.
func (d *daemon) reportClick(number uint32, action string, to events) {
	button, err := strconv.Atoi(action)
	if err != nil {
		button = onBody
	}
	for id, n := range d.numbers {
		if n == number {
			to.clicked(id, button)
		}
	}
}

func (d *daemon) call(ctx context.Context, method string, flags dbus.Flags, args ...any) *dbus.Call {
	ctx, cancel := context.WithTimeout(ctx, desktop.BusTimeout)
	defer cancel()
	object := d.conn.Object(desktop.Notifications, "/org/freedesktop/Notifications")
	return object.CallWithContext(ctx, desktop.Notifications+"."+method, flags, args...)
}

func (d *daemon) show(ctx context.Context, notice state.Notice) error {
	var capabilities []string
	if err := d.call(ctx, "GetCapabilities", 0).Store(&capabilities); err != nil {
		return err
	}
	if slices.Contains(capabilities, "body-markup") {
		notice.Body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(notice.Body)
	}
	var actions []string
	if slices.Contains(capabilities, "actions") {
		if notice.Click.Op != "" {
			actions = append(actions, "default", "Open")
		}
		for i, button := range notice.Buttons {
			actions = append(actions, strconv.Itoa(i), button.Label)
		}
	}
	const daemonsDefault, never int32 = -1, 0
	timeout := daemonsDefault
	if notice.Urgent {
		timeout = never
	}
	hints := map[string]dbus.Variant{
		"desktop-entry": dbus.MakeVariant(pitwall.App().ID),
		"urgency":       dbus.MakeVariant(d.urgency(ctx, notice)),
	}

	replaces := d.take(notice.ID)
	reply := d.call(ctx, "Notify", 0, pitwall.App().Name, replaces, d.icon, notice.Title, notice.Body, actions, hints, timeout)
	var number uint32
	if err := reply.Store(&number); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.forget(number)
	d.numbers[notice.ID] = number
	return nil
}

// urgency is normal wherever that lets an urgent Notice stay up, since a critical one ignores Do Not
// Disturb. GNOME takes down all but the critical, so there Pitwall heeds that switch itself.
func (d *daemon) urgency(ctx context.Context, notice state.Notice) byte {
	const normal, critical = 1, 2
	if !notice.Urgent {
		return normal
	}
	var name string
	err := d.call(ctx, "GetServerInformation", 0).Store(&name, new(string), new(string), new(string))
	if err == nil && name == "gnome-shell" && desktop.GNOMEShowsBanners(ctx) {
		return critical
	}
	return normal
}

func (d *daemon) forget(number uint32) {
	maps.DeleteFunc(d.numbers, func(_ string, n uint32) bool { return n == number })
}

func (d *daemon) showing(id string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.numbers[id] != 0
}

func (d *daemon) withdraw(ctx context.Context, id string) {
	if number := d.take(id); number != 0 {
		d.call(ctx, "CloseNotification", dbus.FlagNoAutoStart, number)
	}
}

// take forgets a Notice's number and returns it, or 0 for none.
func (d *daemon) take(id string) uint32 {
	d.mu.Lock()
	defer d.mu.Unlock()
	number := d.numbers[id]
	delete(d.numbers, id)
	return number
}

func (d *daemon) close() { _ = d.conn.Close() }
