//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// tabs presses Tab that many times.
func (s *screen) tabs(times int) { s.keys(slices.Repeat([]string{"Tab"}, times)...) }

// still waits until the middle of the window has stopped changing, as a dialog has once it is filled.
func (e eye) still(b box) {
	var last string
	eventually(e.w.t, "the window to settle", func() bool {
		time.Sleep(time.Second)
		before := last
		last = string(e.pixels(b.column(b.width / 2)))
		return last == before
	})
}

func TestWindowActsOnARealSessionByKeyboard(t *testing.T) {
	w := newWorld(t)
	e := w.screen().eye()
	w.write(w.paths.Config, "[general]\ntheme = 'light'\n[actions]\nhandoff_rules = 'Never push to main.'\narm_for = '1m'\n")
	w.api.On("four headings", fakeapi.Say("## What you asked\nA cart.\n## What was done\nWrote it.\n## What to check next\nTax.\n## In one sentence\nA start."))
	w.pitwall("connect")
	w.tray()
	term := w.connected()
	term.turn("build the cart")
	w.pitwall("open", "session")
	b := e.window()
	e.point(screenWidth-1, screenHeight-1)
	e.awaitTab(b, 1, "light")
	e.still(b)
	dialog := func(name string) {
		_, err := state.Open.Call(t.Context(), w.backend(), state.View{Session: term.id(), Dialog: name})
		must(t, err)
		e.still(b)
	}

	// Past the picker, Show and Mute.
	e.tabs(4)
	e.keys("Return")
	e.shoot("compact-armed")
	if w.compactions() != 0 {
		t.Fatal("one press compacted")
	}
	e.keys("Return")
	eventually(t, "the compaction", func() bool { return w.compactions() == 1 })
	term.turn("carry on")

	dialog("explain")
	e.tabs(3)
	e.keys("Return")
	eventually(t, "the recap", func() bool {
		recap, _, _ := w.try("pitwall", "explain", "--last")
		return strings.Contains(recap, "A cart.")
	})
	e.shoot("explain")

	term.draft("my own draft")
	dialog("handoff")
	e.shoot("handoff")
	old := term.id()
	e.keys("shift+Tab", "Return") // The last button clears.
	eventually(t, "the question to dim the page again", func() bool { return e.pixels(b.column(2))[0] < 0x60 })
	e.keys("Tab", "Tab", "Return")
	time.Sleep(2 * time.Second) // The mod looks for orders once a second.
	e.still(b)
	e.shoot("replace-draft")
	wantAll(t, "the terminal", term.screen(), "my own draft")
	e.keys("Tab", "Tab", "Return")
	term.await("Never push to main.")
	if term.id() == old {
		t.Error("the text went to the old session, want a cleared one")
	}
}
