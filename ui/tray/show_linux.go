package tray

import (
	"context"
	"image"
	"log/slog"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/monitor/glance"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/icon"
	"github.com/pitwall-tray/pitwall/ui/notifieritem"
)

// showIcon keeps the icon up until ctx ends, or the session's bus does, as at logout.
func showIcon(ctx context.Context, backend state.Backend, press func(state.Button)) {
	item, err := notifieritem.New(pitwall.App().Name, notifieritem.Clicks{
		Activate:    func() { press(state.Open.Button("", state.View{})) },
		ContextMenu: func() { press(state.Open.Button("", state.View{Mode: state.ModeCompact})) },
	})
	if err != nil {
		slog.Info("running with no icon", "reason", err)
		<-ctx.Done()
		return
	}
	defer item.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stopWatchingBus := context.AfterFunc(item.Gone(), cancel)
	defer stopWatchingBus()

	s := newStatusItem(panelIcon{item}, press)
	s.drawFirst(ctx, backend)
	if err := item.Show(ctx); err != nil {
		slog.Warn("cannot offer the icon to the panel", "error", err)
	}
	s.follow(ctx, backend)
}

// panelIcon is the icon in a Linux panel, and panelEntry a row of its menu.
type (
	panelIcon  struct{ item *notifieritem.Item }
	panelEntry struct{ entry *notifieritem.Entry }
)

func (p panelIcon) menu() nativeMenu        { return panelEntry{p.item.Menu.Root()} }
func (p panelIcon) opened() <-chan struct{} { return p.item.Menu.Toggled }
func (p panelIcon) isOpen() bool            { return p.item.Menu.IsOpen() }
func (p panelIcon) flush()                  { p.item.Menu.Flush() }
func (p panelIcon) setTooltip(text string)  { p.item.SetTooltip(text) }
func (p panelIcon) setTitle(text string)    { p.item.SetLabel(text) }

// setIcon draws each of the sizes that panels use, since a picture that a panel shrinks is blurred.
func (p panelIcon) setIcon(gauge glance.Icon) {
	var pictures []*image.NRGBA
	for _, size := range []int{16, 22, 32, 64} {
		pictures = append(pictures, icon.Draw(gauge, icon.Style{Size: size}))
	}
	p.item.SetIcon(pictures...)
}

func (p panelEntry) add(clicked func()) nativeItem { return panelEntry{p.entry.Add(clicked)} }
func (p panelEntry) addSeparator()                 { p.entry.AddSeparator() }
func (p panelEntry) setLabel(label string)         { p.entry.SetLabel(label) }
func (p panelEntry) show()                         { p.entry.SetVisible(true) }
func (p panelEntry) hide()                         { p.entry.SetVisible(false) }
func (p panelEntry) remove()                       { p.entry.Remove() }
