package kit

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// textArea is an invisible rectangle in which the pointer selects text.
//
// Like a spot, it outlives the Nodes that placed it. Each painting tells it again which Labels lie in
// it, and it counts their characters as one text, so that a selection runs across paragraphs. A
// selection lasts for as long as the characters under it stay the same. The area takes neither hover
// nor focus, so tips and the Tab key work as if it were not there.
type textArea struct {
	blank
	surface *surface
	parts   []textPart
	// anchor is what the press selected, and selected is that as far as the drag has extended it.
	anchor, selected span
	// selectedText is the text of the selection when it was made.
	selectedText string
	// clicks counts quick presses at one place: two select a word, and three a line.
	clicks    int
	lastClick time.Time
	clickedAt int
}

// textPart is a Label in a textArea.
type textPart struct {
	label *Label
	box   box
	// separator is what a copy has between the last part and this one.
	separator string
	// span is where the Label's text lies in the area's.
	span
}

// Selectable makes all the text in a Node one text, so that a selection can run from Label to Label.
func Selectable(node Node) Node {
	if absent(node) {
		return nil
	}
	return painted{node, func(s *surface, b box) { s.selectable(b, func() { node.paint(s, b) }) }}
}

// selectable makes the Labels that paint paints one text area, unless they are in a button or in another.
func (s *surface) selectable(b box, paint func()) {
	if s.inButton || s.area != nil {
		paint()
		return
	}
	s.textAreas[s.scope.key]++
	id := identity{key: s.scope.key + " text", n: s.textAreas[s.scope.key]}
	area := keep(s, id, func() *textArea { return &textArea{surface: s} })
	if s.inView(b) || area == s.stage.selecting {
		s.place(area, b)
	}
	area.parts = area.parts[:0]
	s.area = area
	paint()
	s.area = nil
	if area.selectedText != "" && area.textOf(area.selected) != area.selectedText {
		area.release()
	}
}

// add records a Label that is being painted, and gives the span of its own text that is selected.
func (a *textArea) add(label *Label, b box) span {
	part := textPart{label: label, box: b}
	if len(a.parts) > 0 {
		last := a.parts[len(a.parts)-1]
		part.separator = separator(last.box, b)
		part.from = last.to + len(part.separator)
	}
	part.to = part.from + utf8.RuneCountInString(label.text)
	a.parts = append(a.parts, part)
	return span{a.selected.from - part.from, a.selected.to - part.from}
}

// separator is a space between Labels side by side, and an empty line between those set well apart.
func separator(before, after box) string {
	const paragraphGap = 6
	switch gap := after.y - before.y - before.h; {
	case gap < -roundingError:
		return " "
	case gap < paragraphGap:
		return "\n"
	default:
		return "\n\n"
	}
}

func (a *textArea) text() []rune {
	var all strings.Builder
	for _, part := range a.parts {
		all.WriteString(part.separator)
		all.WriteString(part.label.text)
	}
	return []rune(all.String())
}

func (a *textArea) textOf(s span) string {
	text := a.text()
	return string(text[min(s.from, len(text)):min(s.to, len(text))])
}

// offsetAt gives the place in the text that is nearest to a point of the surface.
func (a *textArea) offsetAt(at fyne.Position) int {
	offset := 0
	for _, part := range a.parts {
		leftOfIt := part.separator == " " && at.X < part.box.x
		if at.Y < part.box.y || leftOfIt {
			break
		}
		lines := part.label.lines(part.box.w)
		index := int((at.Y - part.box.y) / part.label.lineHeight())
		offset = part.to
		if index < len(lines) {
			left := part.label.lineBox(part.box, index, lines[index]).x
			offset = part.from + lines[index].offsetAt(at.X-left)
		}
	}
	return offset
}

// unitAt is what a press at an offset selects: nothing, a word or a line, by the count of clicks.
func (a *textArea) unitAt(offset int) span {
	switch a.clicks {
	case 1:
		return span{offset, offset}
	case 2:
		return wordAround(a.text(), offset)
	default:
		return widen(a.text(), offset, func(r rune) bool { return r != '\n' })
	}
}

// wordAround takes a path or an address as one word, without the punctuation of the sentence around it.
func wordAround(text []rune, offset int) span {
	word := widen(text, offset, func(r rune) bool { return !unicode.IsSpace(r) && !strings.ContainsRune("\"'`“”()[]{}<>,;", r) })
	for word.to > word.from+1 && strings.ContainsRune(".:!?", text[word.to-1]) {
		word.to--
	}
	return word
}

// widen gives the characters on both sides of an offset that belong.
func widen(text []rune, offset int, belongs func(rune) bool) span {
	s := span{offset, offset}
	for s.from > 0 && belongs(text[s.from-1]) {
		s.from--
	}
	for s.to < len(text) && belongs(text[s.to]) {
		s.to++
	}
	return s
}

func (a *textArea) choose(selected span) {
	if selected != a.selected {
		a.selected = selected
		a.selectedText = a.textOf(selected)
		a.surface.stage.Repaint()
	}
}

// extendTo selects from the anchor to an offset, in the units of the press.
func (a *textArea) extendTo(offset int) {
	unit := a.unitAt(offset)
	a.choose(span{min(a.anchor.from, unit.from), max(a.anchor.to, unit.to)})
}

// onSurface turns a point of the window into one of the surface, however that is scrolled.
func (a *textArea) onSurface(at fyne.Position) fyne.Position {
	return at.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(a.surface))
}

func (a *textArea) release() {
	a.selected = span{}
	a.selectedText = ""
	if stage := a.surface.stage; stage.selecting == a {
		stage.selecting = nil
	}
}

func (a *textArea) Cursor() desktop.Cursor { return desktop.TextCursor }

func (a *textArea) MouseDown(event *desktop.MouseEvent) {
	if event.Button != desktop.MouseButtonPrimary {
		return
	}
	stage := a.surface.stage
	offset := a.offsetAt(a.onSurface(event.AbsolutePosition))
	if stage.selecting == a && event.Modifier&fyne.KeyModifierShift != 0 {
		a.extendTo(offset)
		return
	}
	quick := time.Since(a.lastClick) < fyne.CurrentApp().Driver().DoubleTapDelay()
	if !quick || offset != a.clickedAt {
		a.clicks = 0
	}
	a.clicks++
	a.lastClick = time.Now()
	a.clickedAt = offset
	a.anchor = a.unitAt(offset)
	stage.deselect()
	stage.selecting = a
	a.choose(a.anchor)
	// A Field that kept the focus would take Ctrl+C.
	stage.window.Canvas().Unfocus()
}

func (a *textArea) MouseUp(*desktop.MouseEvent) {}

func (a *textArea) Dragged(event *fyne.DragEvent) {
	if a.surface.stage.selecting == a {
		at := a.onSurface(event.AbsolutePosition)
		a.extendTo(a.offsetAt(at))
		a.surface.revealBand(clamp(at.Y, a.position.Y, a.position.Y+a.size.Height), 0)
	}
}

func (a *textArea) DragEnd() {}

// deselect drops the selection, if there is one.
func (st *Stage) deselect() {
	if st.selecting != nil {
		st.selecting.release()
		st.Repaint()
	}
}

// selectAll selects the whole of the text that was last clicked.
func (st *Stage) selectAll() {
	if area := st.selecting; area != nil {
		area.choose(span{0, len(area.text())})
	}
}

func (st *Stage) copySelection() {
	if st.selecting != nil && st.selecting.selectedText != "" {
		st.Copy(st.selecting.selectedText)
	}
}

// TypedShortcut tells the Stage of what is copied or cut from a Field.
func (e *entry) TypedShortcut(shortcut fyne.Shortcut) {
	selected := e.SelectedText()
	e.Entry.TypedShortcut(shortcut)
	switch shortcut.(type) {
	case *fyne.ShortcutCopy, *fyne.ShortcutCut:
		if selected != "" {
			e.surface.stage.OnCopy(selected)
		}
	}
}
