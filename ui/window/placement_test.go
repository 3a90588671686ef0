package window

import (
	"image"
	"testing"
	"time"

	"fyne.io/fyne/v2/test"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// desk is a frame on a desktop that the test plays.
type desk struct {
	noFrame
	corner image.Point
	onTop  bool
	// drawn is the last size that the window asked to have checked.
	drawn image.Point
}

var twoScreens = []image.Rectangle{image.Rect(0, 30, 1920, 1080), image.Rect(1920, 0, 3200, 720)}

func (d *desk) correctSize(drawn image.Point) { d.drawn = drawn }
func (d *desk) position() image.Point         { return d.corner }
func (d *desk) move(to image.Point)           { d.corner = to }
func (d *desk) screens() []image.Rectangle    { return twoScreens }
func (d *desk) setOnTop(on bool)              { d.onTop = on }

// reopen starts the window as Run does.
func (r *rig) reopen(saved state.WindowLayout, first state.View) *desk {
	d := &desk{}
	r.w.restore(saved, first)
	r.w.frame = d
	r.w.placeFrame()
	r.open(first)
	return d
}

func (r *rig) wantBounds(d *desk, x, y, width, height int) {
	r.Helper()
	size := r.w.native.Canvas().Size()
	got := [4]int{d.corner.X, d.corner.Y, int(size.Width), int(size.Height)}
	if want := [4]int{x, y, width, height}; got != want {
		r.Errorf("the window's x, y, width and height: got %v, want %v", got, want)
	}
}

func TestEachModeKeepsItsOwnSizeAndPlace(t *testing.T) {
	r := furnished(t, state.TabOverview)
	reply(r, state.SaveLayout, state.None{})
	full := state.Placement{X: 100, Y: 200, Width: 900, Height: 600}
	d := r.reopen(state.WindowLayout{Tab: state.TabAgents, Full: full}, state.View{})
	r.wantBounds(d, 100, 200, 900, 600)

	test.TypeOnCanvas(r.w.native.Canvas(), "c")
	r.wantBounds(d, 1544, 46, 360, 640)
	r.lacks("Settings")
	if !d.onTop {
		t.Error("got a compact window that is not on top, want it on top")
	}
	d.move(image.Pt(2000, 50))
	r.press("Full window")
	r.wantBounds(d, 100, 200, 900, 600)
	if d.onTop {
		t.Error("got a full window that is on top, want it among the others")
	}

	for range 2 {
		r.time = r.time.Add(time.Second)
		r.w.tick(nil)
		r.settle()
	}
	compact := state.Placement{X: 2000, Y: 50, Width: 360, Height: 640}
	askedOnly(r, state.SaveLayout, state.WindowLayout{Mode: state.ModeFull, Tab: state.TabAgents, Full: full, Compact: compact})
}

func TestAWindowIsNeverRestoredOffScreen(t *testing.T) {
	for name, c := range map[string]struct {
		saved state.Placement
		want  [4]int
	}{
		"on a screen that has gone": {state.Placement{X: -2000, Y: 100, Width: 800, Height: 500}, [4]int{0, 100, 800, 500}},
		"under the panel":           {state.Placement{X: 10, Y: 0, Width: 800, Height: 500}, [4]int{10, 30, 800, 500}},
		"too large for its screen":  {state.Placement{X: 2000, Y: 10, Width: 1800, Height: 1000}, [4]int{1920, 0, 1280, 720}},
		"too small":                 {state.Placement{X: 50, Y: 50, Width: 1, Height: 1}, [4]int{50, 50, 760, 480}},
		"damaged":                   {state.Placement{X: 5, Y: 5, Width: 1 << 30, Height: -4}, [4]int{440, 205, 1040, 700}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			d := r.reopen(state.WindowLayout{Mode: "tiny", Tab: "gone", Full: c.saved}, state.View{})
			r.wantBounds(d, c.want[0], c.want[1], c.want[2], c.want[3])
		})
	}
}

func TestAViewWinsOverWhatWasSaved(t *testing.T) {
	for _, c := range []struct {
		view    state.View
		tab     state.Tab
		compact bool
	}{
		{state.View{}, state.TabAgents, true},
		{state.View{Mode: state.ModeFull}, state.TabAgents, false},
		{state.View{Tab: state.TabOverview}, state.TabOverview, true},
		{state.View{Tab: state.TabOverview, Mode: state.ModeFull}, state.TabOverview, false},
		{state.View{Tab: state.TabMemory}, state.TabMemory, false},
		{state.View{Dialog: "handoff"}, state.TabSession, false},
	} {
		r := newRig(t)
		r.reopen(state.WindowLayout{Mode: state.ModeCompact, Tab: state.TabAgents}, c.view)
		if r.w.current != c.tab || r.w.compact != c.compact {
			t.Errorf("%+v: got %s and compact %t, want %s and %t", c.view, r.w.current, r.w.compact, c.tab, c.compact)
		}
	}
}

func TestADialogLeavesTheCompactWindow(t *testing.T) {
	r := furnished(t, state.TabOverview)
	r.open(state.View{Mode: state.ModeCompact})
	r.shoot("compact")
	r.w.Confirm("Really?", "It cannot be undone.", "Yes", func() {})
	r.sees("Really?")
	if r.w.compact {
		t.Error("got a dialog in the compact window, want it in the full one")
	}
}

// A tiling desktop refuses a new size, and says nothing.
func TestTheSizeThatIsDrawnIsCheckedAgainstTheDesktops(t *testing.T) {
	r, d := newRig(t), &desk{}
	reply(r, state.SaveLayout, state.None{})
	r.w.frame = d
	r.w.setCompact(true)
	r.w.saveLayout()
	r.settle()
	if want := image.Pt(360, 640); d.drawn != want {
		t.Errorf("got a check of the size %v, want one of %v", d.drawn, want)
	}
}
