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

// daemon speaks org.freedesktop.Notifications. Its connection is its own, because systray stops
// watching for the panel when such signals reach the shared one.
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
		return missing{err}
	}
	d := &daemon{conn: conn, icon: iconFile, numbers: map[string]uint32{}}
	signals := make(chan *dbus.Signal, 16)
	conn.Signal(signals)
	// A bus that refuses these is closing, which show will report.
	_ = conn.AddMatchSignal(desktop.OwnerChanges(desktop.Notifications)...)
	_ = conn.AddMatchSignal(dbus.WithMatchSender(desktop.Notifications), dbus.WithMatchInterface(desktop.Notifications))
	go func() {
		for signal := range signals {
			d.hear(signal, to)
		}
	}()
	return d
}

func (d *daemon) hear(signal *dbus.Signal, to events) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var number uint32
	var action, name, was, is string
	switch {
	case signal.Name == desktop.Notifications+".ActionInvoked" && dbus.Store(signal.Body, &number, &action) == nil:
		button, err := strconv.Atoi(action)
		if err != nil {
			button = onBody
		}
		for id, n := range d.numbers {
			if n == number {
				to.clicked(id, button)
			}
		}
	case signal.Name == desktop.Notifications+".NotificationClosed" && dbus.Store(signal.Body, &number, new(uint32)) == nil:
		d.forget(number)
	case signal.Name == "org.freedesktop.DBus.NameOwnerChanged" && dbus.Store(signal.Body, &name, &was, &is) == nil:
		if was != "" {
			clear(d.numbers) // The next daemon will give these numbers to other programs.
		}
		if is != "" {
			to.appeared()
		}
	}
}

func (d *daemon) call(ctx context.Context, method string, flags dbus.Flags, args ...any) *dbus.Call {
	ctx, cancel := context.WithTimeout(ctx, desktop.BusTimeout)
	defer cancel()
	return d.conn.Object(desktop.Notifications, "/org/freedesktop/Notifications").CallWithContext(ctx, desktop.Notifications+"."+method, flags, args...)
}

func (d *daemon) show(ctx context.Context, notice state.Notice) error {
	var abilities []string
	if err := d.call(ctx, "GetCapabilities", 0).Store(&abilities); err != nil {
		return err
	}
	if slices.Contains(abilities, "body-markup") {
		notice.Body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(notice.Body)
	}
	var actions []string
	if slices.Contains(abilities, "actions") {
		if notice.Click.Op != "" {
			actions = append(actions, "default", "Open")
		}
		for i, button := range notice.Buttons {
			actions = append(actions, strconv.Itoa(i), button.Label)
		}
	}
	// An urgent Notice stays up but keeps normal urgency: a critical one would ignore Do Not Disturb.
	timeout := int32(-1)
	if notice.Urgent {
		timeout = 0
	}
	hints := map[string]dbus.Variant{"desktop-entry": dbus.MakeVariant(pitwall.App().ID), "urgency": dbus.MakeVariant(byte(1))}

	number := d.take(notice.ID)
	if err := d.call(ctx, "Notify", 0, pitwall.App().Name, number, d.icon, notice.Title, notice.Body, actions, hints, timeout).Store(&number); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.forget(number)
	d.numbers[notice.ID] = number
	return nil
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
	defer delete(d.numbers, id)
	return d.numbers[id]
}

func (d *daemon) close() { _ = d.conn.Close() }
