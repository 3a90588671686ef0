package kit

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
)

// mouse plays the pointer over the text areas of a page that is not scrolled.
type mouse struct {
	*testing.T
	stage *Stage
}

func newMouse(t *testing.T, width float32, draw func() Node) mouse {
	return mouse{t, newTestStage(t, width, 400, func() Node { return Column(draw()) })}
}

// before gives the point at which a piece of text begins on the screen.
func (m mouse) before(piece string) fyne.Position {
	m.Helper()
	for _, object := range m.stage.top().objects {
		text, isText := object.(*canvas.Text)
		if !isText {
			continue
		}
		if head, _, found := strings.Cut(text.Text, piece); found {
			return text.Position().AddXY(fyne.MeasureText(head, text.TextSize, text.TextStyle).Width+1, 5)
		}
	}
	m.Fatalf("got no %q on the screen, want it", piece)
	return fyne.Position{}
}

func (m mouse) areaAt(at fyne.Position) *textArea {
	for _, object := range m.stage.top().objects {
		if area, is := object.(*textArea); is && area.contains(at) {
			return area
		}
	}
	return nil
}

func (m mouse) click(piece string, times int) *textArea {
	at := m.before(piece)
	area := m.areaAt(at)
	for range times {
		area.MouseDown(&desktop.MouseEvent{PointEvent: fyne.PointEvent{AbsolutePosition: at}, Button: desktop.MouseButtonPrimary})
	}
	return area
}

func (m mouse) drag(from, to string) {
	m.click(from, 1).Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{AbsolutePosition: m.before(to)}})
}

func (m mouse) copies(want string) {
	m.Helper()
	clipboard := fyne.CurrentApp().Clipboard()
	clipboard.SetContent("")
	m.stage.copySelection()
	if got := clipboard.Content(); got != want {
		m.Errorf("copied %q, want %q", got, want)
	}
}

func TestADragCopiesTheTextAsItWasGiven(t *testing.T) {
	m := newMouse(t, 140, func() Node { return Code("all:\n\tgo build -o bin/pitwäll ./cmd/pitwall now") })
	m.drag("ll:", "now")
	m.copies("ll:\n\tgo build -o bin/pitwäll ./cmd/pitwall ")
	m.drag("build", "all:")
	m.copies("all:\n\tgo ")
}

func TestClicksSelectAWordAndThenALine(t *testing.T) {
	m := newMouse(t, 500, func() Node { return Prose("First.\nSee (src/cart.py:12) and docs/tax.md.\nLast.") })
	m.click("cart", 2)
	m.copies("src/cart.py:12")
	m.click("tax", 2)
	m.copies("docs/tax.md")
	m.click("and", 3)
	m.copies("See (src/cart.py:12) and docs/tax.md.")
}

func TestASelectionRunsAcrossTheBlocksOfMarkdown(t *testing.T) {
	m := newMouse(t, 500, func() Node { return Markdown("## Done\nRan `make`.\n\n- **one**\n- two\n\n```\na\tb\n```") })
	m.drag("make", "wo")
	m.copies("make.\n\n• one\n• t")
	m.stage.selectAll()
	m.copies("Done\n\nRan make.\n\n• one\n• two\n\na\tb")
}

func TestSelectingAllOfAShortenedTextCopiesAllOfIt(t *testing.T) {
	const text = "one two three four five six seven eight"
	m := newMouse(t, 70, func() Node { return Text(text).Lines(2) })
	m.click("one", 1)
	m.stage.selectAll()
	m.copies(text)
}

func TestASelectionLastsWhileItsTextDoes(t *testing.T) {
	log := "started on 4321"
	m := newMouse(t, 500, func() Node { return Prose(log) })
	m.click("321", 2)
	log += "\nGET /"
	m.stage.Redraw()
	m.copies("4321")
	log = "started on 9999"
	m.stage.Redraw()
	m.copies("")
	m.click("999", 3)
	m.stage.typedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
	m.copies("")
}

func TestARowThatIsAButtonStaysOne(t *testing.T) {
	pressed := false
	m := newMouse(t, 500, func() Node { return Tap(func() { pressed = true }, Markdown("a row")) })
	at := m.before("row")
	test.TapCanvas(m.stage.window.Canvas(), at)
	if selectable := m.areaAt(at) != nil; selectable || !pressed {
		t.Errorf("got selectable %t and pressed %t, want only pressed", selectable, pressed)
	}
}

func TestAParagraphThatComesLeavesTheFocusWhereItIs(t *testing.T) {
	var note, pressed string
	stage := newTestStage(t, 300, 300, func() Node {
		return Column(Prose(note), Button("a", func() { pressed = "a" }), Button("b", func() { pressed = "b" }))
	})
	stage.window.Canvas().FocusNext()
	note = "Something has happened."
	stage.Redraw()
	stage.window.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	if pressed != "a" {
		t.Errorf("Enter pressed %q, want %q", pressed, "a")
	}
}
