package window

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// bindKeys sets the keys that work on every tab. None of them arrives while a field takes the typing.
func (w *Window) bindKeys() {
	w.OnRune = w.typed
	w.bindShortcut(fyne.KeyW, func() { w.quit() })
	w.bindShortcut(fyne.KeyF, func() {
		if !w.HasDialog() {
			w.search()
		}
	})
}

// bindShortcut binds a key with Ctrl, or with Cmd on macOS.
func (w *Window) bindShortcut(key fyne.KeyName, press func()) {
	shortcut := &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
	w.native.Canvas().AddShortcut(shortcut, func(fyne.Shortcut) { press() })
}

func (w *Window) typed(r rune) {
	switch r {
	case '/':
		w.search()
	case 'n', 'N':
		w.next()
	case 'c', 'C':
		w.setCompact(!w.compact)
	}
	for _, id := range state.Tabs {
		if id.Key() == string(r) {
			w.open(state.View{Tab: id})
		}
	}
}

// search draws the tab before it is told, so that its field is there to take the focus.
func (w *Window) search() {
	if id, t, found := tabWith[searchTab](w); found {
		w.open(state.View{Tab: id, Mode: state.ModeFull})
		t.search()
		w.Redraw()
	}
}

func (w *Window) next() {
	if _, t, found := tabWith[nextTab](w); found {
		t.next()
		w.Redraw()
	}
}
