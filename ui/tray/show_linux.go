package tray

import (
	"context"
	"log/slog"
	"strings"
	"time"

	"fyne.io/systray"
	"github.com/godbus/dbus/v5"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/glance"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/icon"
)

// showIcon keeps the icon up until ctx ends, or the session's bus does, as at logout.
func showIcon(ctx context.Context, backend state.Backend, press func(state.Button)) {
	shared, err := sharedBus()
	if err != nil {
		slog.Info("running with no icon", "reason", err)
		<-ctx.Done()
		return
	}
	defer shared.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stopWatchingBus := context.AfterFunc(shared.Context(), cancel)
	defer stopWatchingBus()

	// All of this is read once, when the item is exported. The title becomes its id.
	systray.SetTitle(pitwall.App().Name)
	systray.SetOnTapped(func() { press(state.Open.Button("", state.View{})) })
	s := newStatusItem(press)
	start, _ := systray.RunWithExternalLoop(nil, nil)
	start()
	s.follow(ctx, backend, afterNewPanels(ctx, shared))
}

// afterNewPanels asks for new submenus once a restarted panel has read the menu. Panels built on
// libdbusmenu drop the items of a submenu that reach them together with their parent. systray works
// around that only for the first panel, by leaving submenus out of its first answer to GetLayout.
// Nothing tells when a later panel has read the menu, and so this asks twice.
func afterNewPanels(ctx context.Context, conn *dbus.Conn) <-chan struct{} {
	renew := make(chan struct{}, 1)
	signals := make(chan *dbus.Signal, 16)
	conn.Signal(signals)
	if err := conn.AddMatchSignalContext(ctx, desktop.OwnerChanges(desktop.TrayWatcher)...); err != nil {
		slog.Warn("cannot follow the panel", "error", err)
	}
	ask := func() {
		select {
		case renew <- struct{}{}:
		default:
		}
	}
	go func() {
		for signal := range signals { // It closes with the connection.
			// The body of NameOwnerChanged is the name, its old owner and its new one.
			hasNewOwner := len(signal.Body) == 3 && signal.Body[0] == desktop.TrayWatcher && signal.Body[2] != ""
			if hasNewOwner {
				time.AfterFunc(time.Second, ask)
				time.AfterFunc(5*time.Second, ask)
			}
		}
	}()
	return renew
}

// sharedBus gives the connection that systray will use. It first sees that there is a bus, because
// dbus.SessionBus would otherwise launch one.
func sharedBus() (*dbus.Conn, error) {
	trial, err := desktop.Bus()
	if err != nil {
		return nil, err
	}
	_ = trial.Close()
	return dbus.SessionBus()
}

func setIcon(gauge glance.Icon) {
	defer func() { _ = recover() }() // systray panics when the bus has just closed.
	systray.SetIcon(icon.PNG(gauge, icon.Style{Size: 64, HardEdge: true}))
}

// setTitle does nothing: panels show no text beside an icon.
func setTitle(string) {}

func setTooltip(text string) { systray.SetTooltip(text) }

// escapeLabel keeps an underscore from marking a shortcut.
func escapeLabel(label string) string { return strings.ReplaceAll(label, "_", "__") }
