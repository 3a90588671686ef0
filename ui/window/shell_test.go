package window

import (
	"context"
	"image"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// desk is a frame on a desktop that the test plays.
type desk struct {
	noFrame
	corner image.Point
	onTop  bool
}

var twoScreens = []image.Rectangle{image.Rect(0, 30, 1920, 1080), image.Rect(1920, 0, 3200, 720)}

func (d *desk) position() image.Point      { return d.corner }
func (d *desk) move(to image.Point)        { d.corner = to }
func (d *desk) screens() []image.Rectangle { return twoScreens }
func (d *desk) setOnTop(on bool)           { d.onTop = on }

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
	r.wantBounds(d, 1544, 46, 360, 520)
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
	compact := state.Placement{X: 2000, Y: 50, Width: 360, Height: 520}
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

// pageTab is a tab that draws what the test gives it.
type pageTab struct {
	tab
	page   func() kit.Node
	number string
}

func (t pageTab) draw() kit.Node             { return t.page() }
func (t pageTab) figure() (string, kit.Tone) { return t.number, kit.Muted }

// showPage shows a page in place of the Overview, with that number in the sidebar.
func (r *rig) showPage(number string, page func() kit.Node) {
	r.w.tabs[state.TabOverview] = pageTab{r.w.tabs[state.TabOverview], page, number}
	r.show(&state.Snapshot{})
}

func TestTheSidebarCutsNoTitleAndTakesNoTab(t *testing.T) {
	r := newRig(t)
	pressed := false
	r.showPage("5h 100% · 7d 100%", func() kit.Node { return kit.Button("First", func() { pressed = true }) })
	r.sees("1 Overview")
	r.key(fyne.KeyTab)
	r.key(fyne.KeyReturn)
	if !pressed {
		t.Error("got the first Tab elsewhere, want it on the page's first control")
	}
}

func TestANotchOfTheWheelIsMultiplied(t *testing.T) {
	r := newRig(t)
	r.w.WheelSpeed = 3
	r.showPage("", func() kit.Node { return kit.Column(kit.Space(200), kit.Prose("Here"), kit.Space(9000)) })
	was := r.find("Here")
	test.Scroll(r.w.native.Canvas(), was, 0, -25)
	if moved := was.Y - r.find("Here").Y; moved != 75 {
		t.Errorf("got a move of %v, want 75", moved)
	}
}

func TestMarkdownIsDrawnWithoutItsMarks(t *testing.T) {
	const answer = "## What was done\nFixed the **rounding** in `cart/tax.py`, so that `round_half_even` is used for every line of the basket " +
		"and not only for the total. See [the rule](https://example.com/vat).\n\n- **Tests** pass\n- Two files changed\n  - `tax.py`\n\n" +
		"1. Review\n2. Merge\n\n> Is this right for refunds?\n\n```sh\npytest -k tax\n```"
	r := newRig(t)
	r.showPage("", func() kit.Node {
		return kit.Sections(kit.Banner(kit.Warn, "Not connected", "Run `pitwall connect`, then reload."), kit.Card(kit.Markdown(answer)), kit.MarkdownLine(answer))
	})
	r.sees("Run pitwall connect, then", "Fixed the rounding in cart/tax.py, so")
	r.lacks("`", "**", "##")
	r.shoot("markdown")
}

// watched is a tray that counts who is watching it.
type watched struct {
	*rig
	watchers *atomic.Int32
}

func (w watched) Watch(ctx context.Context, _ func(*state.Snapshot)) error {
	w.watchers.Add(1)
	defer w.watchers.Add(-1)
	<-ctx.Done()
	return ctx.Err()
}

func TestAMinimisedWindowHoldsNothing(t *testing.T) {
	r := furnished(t, state.TabSystem)
	tray := watched{r, &atomic.Int32{}}
	r.w.backend = tray
	go r.w.eventLoop(t.Context(), nil, nil)
	awake := func() bool { return r.holds(state.TopicSystem) && tray.watchers.Load() == 1 }
	r.until("the topic and the Snapshots", awake)

	r.w.setResting(true)
	r.pass(time.Minute)
	r.until("both to be let go", func() bool { return !r.holds(state.TopicSystem) && tray.watchers.Load() == 0 })
	if len(r.w.leases) != 0 || !r.w.now.Equal(noon) {
		t.Errorf("got %d leases and a drawing at %v, want none since %v", len(r.w.leases), r.w.now, noon)
	}

	r.w.setResting(false)
	r.until("both to be taken up again", awake)
	r.lacks("cannot follow")
}

func TestCopiedTextGoesToTheTray(t *testing.T) {
	r := newRig(t)
	r.w.Copy("claude --resume")
	r.settle()
	askedOnly(r, state.KeepCopy, "claude --resume")
}

func TestAFolderIsAddedFromTheChooser(t *testing.T) {
	r := newRig(t)
	reply(r, state.Set, state.None{})
	r.showPage("", func() kit.Node { return r.w.addFolderButton() })
	r.press("Add folder…")
	r.shoot("add-folder")
	r.press("Browse…")
	askedOnly(r, state.Set)
	r.chooses("/home/me/.claude-work")
	r.press("Browse…")
	askedOnly(r, state.Set, state.Change{Key: "general.folders", Value: "/home/me/.claude-work"})
	r.lacks("Browse…")
}

func TestWithNoChooserOnTheDesktopFynesIsUsed(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	r := furnished(t, state.TabOverview)
	r.w.native.Resize(usual)
	r.w.choose = func(fileRequest) (string, error) { return "", errNoChooser }
	var saved string
	r.w.chooseSaveFile("usage.csv", func(path string) { saved = path })
	r.settle()
	r.shoot("chooser")
	r.press("Save")
	if want := filepath.Join(home, "usage.csv"); filepath.Clean(saved) != want {
		t.Errorf("got %q, want %q", saved, want)
	}
}
