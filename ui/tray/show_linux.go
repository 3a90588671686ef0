package tray

import (
	"context"
	"log/slog"
	"strings"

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
	defer context.AfterFunc(shared.Context(), cancel)()

	// All of this is read once, when the item is exported. The title becomes its id.
	systray.SetTitle(pitwall.App().Name)
	systray.SetOnTapped(func() { press(state.Open.Button("", state.View{})) })
	f := newFace(press)
	start, _ := systray.RunWithExternalLoop(nil, nil)
	start()
	f.follow(ctx, backend)
}

// sharedBus is the connection that systray will use. Left to itself, it would launch a bus.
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
