package kit

import (
	"fmt"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
)

// keyboard drives a Stage as Fyne's desktop driver does, and records which buttons were pressed.
type keyboard struct {
	*Stage
	t       *testing.T
	pressed []string
}

func newKeyboard(t *testing.T, draw func(k *keyboard) Node) *keyboard {
	k := &keyboard{t: t}
	k.Stage = newTestStage(t, 600, 400, func() Node { return draw(k) })
	return k
}

func (k *keyboard) record(name string) func() {
	return func() { k.pressed = append(k.pressed, name) }
}

func (k *keyboard) button(name string) *ButtonNode { return Button(name, k.record(name)) }

// rows is a Keyed button for each name.
func (k *keyboard) rows(names []string) Node {
	return Column(Each(names, func(name string) Node { return Keyed(name, k.button(name)) })...)
}

// tab moves the focus on, unless what has it takes the key for itself.
func (k *keyboard) tab(times int) {
	for range times {
		if focused, is := k.window.Canvas().Focused().(fyne.Tabbable); is && focused.AcceptsTab() {
			k.press(fyne.KeyTab)
			continue
		}
		k.window.Canvas().FocusNext()
	}
}

// press sends a key that goes down.
func (k *keyboard) press(name fyne.KeyName) {
	if focused, is := k.window.Canvas().Focused().(desktop.Keyable); is {
		focused.KeyDown(&fyne.KeyEvent{Name: name})
	}
	k.repeat(name)
}

// repeat sends a key that is being held.
func (k *keyboard) repeat(name fyne.KeyName) {
	event := &fyne.KeyEvent{Name: name}
	if focused := k.window.Canvas().Focused(); focused != nil {
		focused.TypedKey(event)
		return
	}
	k.window.Canvas().OnTypedKey()(event)
}

// pressEach moves on and presses Enter, that many times.
func (k *keyboard) pressEach(times int) {
	for range times {
		k.tab(1)
		k.press(fyne.KeyReturn)
	}
}

// wantPressed checks the presses since it was last called.
func (k *keyboard) wantPressed(want ...string) {
	k.t.Helper()
	if !slices.Equal(k.pressed, want) {
		k.t.Errorf("got the presses %q, want %q", k.pressed, want)
	}
	k.pressed = nil
}

func (k *keyboard) wantDialogs(want int) {
	k.t.Helper()
	layers := len(k.layers) - 1
	overlays := len(k.window.Canvas().Overlays().List())
	if layers != want || overlays != want {
		k.t.Errorf("got %d dialogs in %d overlays, want %d", layers, overlays, want)
	}
}

func TestTabGoesInReadingOrderAndSkipsWhatDoesNothing(t *testing.T) {
	k := newKeyboard(t, func(k *keyboard) Node {
		return Column(
			Row(k.button("a"), k.button("off").Enabled(false), Tip("a tip", Text("text")), k.button("b")),
			Tap(k.record("row"), Row(Text("row"), k.button("in the row"))),
			Grow(Scroll("", k.button("scrolled"))),
		)
	})
	k.pressEach(6)
	k.wantPressed("a", "b", "row", "in the row", "scrolled", "a")
}

func TestAHeldKeyPressesOnce(t *testing.T) {
	k := newKeyboard(t, func(k *keyboard) Node { return k.button("a") })
	k.tab(1)
	k.press(fyne.KeySpace)
	k.repeat(fyne.KeySpace)
	k.wantPressed("a")
	k.press(fyne.KeySpace)
	k.wantPressed("a")
}

func TestTheFocusStaysWithItsKeyedRow(t *testing.T) {
	names := []string{"a", "b", "c"}
	k := newKeyboard(t, func(k *keyboard) Node { return k.rows(names) })
	k.tab(2)
	for _, names = range [][]string{{"new", "a", "b", "c"}, {"b", "c"}, {"c", "b"}} {
		k.Redraw()
		k.press(fyne.KeyReturn)
		k.wantPressed("b")
	}
}

func TestTheFocusStaysBelowKeyedRowsThatComeAndGo(t *testing.T) {
	names := []string{"a"}
	k := newKeyboard(t, func(k *keyboard) Node { return Column(k.rows(names), k.button("below")) })
	k.tab(2)
	names = []string{"x", "y", "z"}
	k.Redraw()
	k.press(fyne.KeyReturn)
	k.wantPressed("below")
}

func TestTheFocusStaysInItsOwnGroupWhenGroupsShareKeys(t *testing.T) {
	groups := []string{"first", "second"}
	k := newKeyboard(t, func(k *keyboard) Node {
		return Column(Each(groups, func(group string) Node { return Keyed(group, Keyed("row", k.button(group))) })...)
	})
	k.tab(2)
	groups = []string{"second", "first"}
	k.Redraw()
	k.press(fyne.KeyReturn)
	k.wantPressed("second")
}

func TestRowsWithTheSameKeyEachKeepTheirOwnPress(t *testing.T) {
	k := newKeyboard(t, func(k *keyboard) Node {
		return Column(Keyed("same", k.button("a")), Keyed("same", k.button("b")))
	})
	k.Redraw()
	k.pressEach(3)
	k.wantPressed("a", "b", "a")
}

func TestARowThatGoesTakesNeitherKeysNorAClickInProgress(t *testing.T) {
	names := []string{"a", "b"}
	k := newKeyboard(t, func(k *keyboard) Node { return k.rows(names) })
	k.tab(1)
	gone, _ := k.window.Canvas().Focused().(*spot)
	names = []string{"b"}
	k.Redraw()
	if got := k.window.Canvas().Focused(); got != nil {
		t.Errorf("got the focus on a %T, want it on nothing", got)
	}
	k.press(fyne.KeyReturn)
	gone.Tapped(nil)
	k.wantPressed()
}

func TestTabScrollsALongListToTheFocus(t *testing.T) {
	k := newKeyboard(t, func(k *keyboard) Node {
		return Scroll("", List(1000, 40, func(i int) Node { return Keyed(fmt.Sprint(i), k.button(fmt.Sprint(i))) }))
	})
	k.tab(30)
	k.press(fyne.KeyReturn)
	k.wantPressed("29")
	if top := k.scroller.Offset.Y; top > 29*40 || top+400 < 30*40 {
		t.Errorf("got the view from %v to %v, want it to hold 1160 to 1200", top, top+400)
	}
}

func TestADialogHoldsTheKeyboardAndStartsOnItsSafeAnswer(t *testing.T) {
	k := newKeyboard(t, func(k *keyboard) Node { return Column(k.button("first"), k.button("second")) })
	k.OnRune = func(r rune) { k.record(string(r))() }
	k.tab(2)

	k.Confirm("Kill it?", "It is running.", "Kill", k.record("kill"))
	k.press(fyne.KeyReturn)
	k.window.Canvas().OnTypedRune()('1')
	k.wantDialogs(1)
	k.pressEach(1)
	k.wantDialogs(0)
	k.wantPressed()

	k.Confirm("Kill it?", "It is running.", "Kill", k.record("kill"))
	k.tab(1)
	k.pressEach(1)
	k.wantDialogs(0)
	k.wantPressed("kill")

	// The page has the keyboard again, with the focus where it was.
	k.press(fyne.KeyReturn)
	k.window.Canvas().OnTypedRune()('1')
	k.wantPressed("second", "1")
}

func TestADialogKeepsClicksFromThePage(t *testing.T) {
	k := newKeyboard(t, func(k *keyboard) Node { return Column(k.button("page")) })
	onButton := fyne.NewPos(10, 10)
	test.TapCanvas(k.window.Canvas(), onButton)
	k.wantPressed("page")
	k.Confirm("Kill it?", "", "Kill", k.record("kill"))
	test.TapCanvas(k.window.Canvas(), onButton)
	k.wantPressed()
	k.wantDialogs(1)
}

func TestEscapeClosesOneDialogAtATimeAndThenDropsTheFocus(t *testing.T) {
	k := newKeyboard(t, func(k *keyboard) Node { return k.button("page") })
	k.tab(1)
	k.Confirm("First", "", "Yes", k.record("first"))
	k.Confirm("Second", "", "Yes", k.record("second"))
	k.tab(2)
	k.press(fyne.KeyEscape)
	k.wantDialogs(1)
	k.press(fyne.KeyEscape)
	k.wantDialogs(0)
	k.press(fyne.KeyEscape)
	k.press(fyne.KeyReturn)
	k.wantPressed()
}

func TestArrowKeysMoveThroughAMenuPastItsHeadings(t *testing.T) {
	k := newKeyboard(t, func(*keyboard) Node { return nil })
	k.Menu(200, func() []Item {
		return []Item{
			{Label: "a", Pick: k.record("a")}, {Label: "Heading"}, {Label: "b", Pick: k.record("b")},
			{Label: "c", Pick: k.record("c")}, {Label: "d", Pick: k.record("d")},
		}
	})
	for _, key := range []fyne.KeyName{fyne.KeyDown, fyne.KeyDown, fyne.KeyDown, fyne.KeyUp, fyne.KeyReturn} {
		k.press(key)
	}
	k.wantPressed("b")
	k.wantDialogs(0)
}

func TestAFieldCommitsWhenTabLeavesItAndNotAfterEscape(t *testing.T) {
	var field *Field
	k := newKeyboard(t, func(k *keyboard) Node {
		if field == nil {
			field = NewField(3, "", func(text string) { k.record("commit " + text)() })
		}
		return Column(field, k.button("next"))
	})
	k.tab(1)
	field.entry.TypedRune('a')
	field.Show("from the program")
	k.pressEach(1)
	k.wantPressed("commit a", "next")

	k.tab(1)
	field.entry.TypedRune('b')
	k.press(fyne.KeyEscape)
	k.wantPressed()
	if got := field.Value(); got != "a" {
		t.Errorf("got %q after Escape, want %q", got, "a")
	}
}
