package window

import (
	"fyne.io/fyne/v2"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

const compactMargin = 10

var (
	smallestCompact = fyne.NewSize(300, 160)
	usualCompact    = fyne.NewSize(360, 640)
)

// setCompact changes between the full window and the compact one, each at its own size and place.
func (w *Window) setCompact(compact bool) {
	if compact == w.compact {
		return
	}
	w.noteLayout()
	w.CloseDialogs()
	w.native.Canvas().Unfocus()
	w.frame.setMaximised(false)
	w.compact = compact
	w.resize()
	w.placeFrame()
	w.Redraw()
}

// wantsCompact reports whether a View is shown in the compact window.
func (w *Window) wantsCompact(view state.View) bool {
	if view.Mode != "" {
		return view.Mode == state.ModeCompact
	}
	tab := tabOf(view)
	return w.compact && (tab == "" || tab == w.compactTabID())
}

// compactTabID names the tab that the compact window shows.
func (w *Window) compactTabID() state.Tab {
	if id, _, found := tabWith[compactTab](w); found {
		return id
	}
	return state.TabOverview
}

func (w *Window) compactPage() kit.Node {
	t := w.tabs[w.compactTabID()]
	if t, ok := t.(compactTab); ok {
		return t.compactPage()
	}
	return t.draw()
}

func (w *Window) compactWindow(page kit.Node) kit.Node {
	header := kit.Row(
		w.nameplate(13),
		kit.Spacer(),
		kit.Button("Quit", func() { act(w, state.Quit, state.None{}) }).Icon(kit.IconPower).Quiet().Tip("Quit Pitwall, with its tray and its alerts"),
		kit.Button("Full window", func() { w.setCompact(false) }).Icon(kit.IconExpand).Quiet().Tip("Back to all the tabs (C)"),
	).Gap(2)
	return kit.Keyed("compact", kit.Column(
		kit.Fill(kit.Side, 0, kit.Inset(3, 4, 3, compactMargin+2, header)),
		kit.Grow(kit.Scroll("compact", kit.Pad(compactMargin, compactMargin, page))),
		w.compactFooter(),
	).Gap(0))
}
