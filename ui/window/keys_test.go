package window

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// keyedTab records the keys that reach it.
type keyedTab struct {
	tab
	keys []string
}

func (t *keyedTab) search() { t.keys = append(t.keys, "search") }
func (t *keyedTab) next()   { t.keys = append(t.keys, "next") }

func TestSearchAndNextWorkFromAnyTabButNotUnderADialog(t *testing.T) {
	r := furnished(t, state.TabAgents)
	first := state.Tabs[0]
	keyed := &keyedTab{tab: r.w.tabs[first]}
	r.w.tabs[first] = keyed
	canvas := r.w.native.Canvas()
	press := func() {
		test.TypeOnCanvas(canvas, "n/")
		if shortcuts, ok := canvas.(fyne.Shortcutable); ok {
			shortcuts.TypedShortcut(&desktop.CustomShortcut{KeyName: fyne.KeyF, Modifier: fyne.KeyModifierShortcutDefault})
		}
	}
	press()
	r.w.Confirm("Really?", "", "Yes", func() {})
	press()
	if got, want := strings.Join(keyed.keys, " "), "next search search"; got != want || r.w.current != first {
		t.Errorf("got %q on %s, want %q on %s", got, r.w.current, want, first)
	}
}
