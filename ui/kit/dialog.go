package kit

import (
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
)

// Dialog is a sheet over the page. Escape closes it.
type Dialog struct {
	Title string
	// Width is 440 when left out.
	Width float32
	// Body scrolls when it is too tall.
	Body    Node
	Buttons []Node
}

// Open shows the Dialog that draw returns, drawn afresh like the page, until dismiss is called.
func (st *Stage) Open(draw func(dismiss func()) Dialog) {
	st.OnDialog()
	l := &layer{}
	l.draw = func() Node {
		d := draw(func() { st.close(l) })
		sheet := Column(
			Inset(18, 20, 0, 20, Text(d.Title).Size(16).Bold().Lines(3)),
			Grow(Scroll("dialog", Pad(20, 4, d.Body))),
			Inset(6, 20, 18, 20, Right(Flow(d.Buttons...))),
		)
		return painted{sheet, func(s *surface, b box) {
			s.scrim(b)
			w := min(max(d.Width, 440), b.w-48)
			s.sheet(b.centre(w, min(sheet.height(w), b.h-48)), sheet)
		}}
	}
	st.push(l)
}

// scrim dims what lies under a dialog.
func (s *surface) scrim(b box) {
	s.fill(b, 0, color.NRGBA{A: 0x70})
	// This spot does nothing, and so keeps clicks from the page.
	s.spot(identity{key: "scrim"}, b, behaviour{})
}

// Underlay opens an empty dialog around content of that size, so that one of Fyne's own, shown over
// it, looks like the kit's. Closing it closes Fyne's too.
func (st *Stage) Underlay(content fyne.Size) (dismiss func()) {
	const margin = 10
	l := &layer{}
	l.draw = func() Node {
		return painted{shape{}, func(s *surface, b box) {
			s.scrim(b)
			s.sheet(b.centre(content.Width, content.Height).inset(-margin, -margin), shape{})
		}}
	}
	st.push(l)
	return func() { st.close(l) }
}

// Confirm asks before an action. The safe answer comes first for the keyboard.
func (st *Stage) Confirm(title, text, action string, confirmed func()) {
	st.Open(func(dismiss func()) Dialog {
		return Dialog{Title: title, Body: Text(text).Wrap(), Buttons: []Node{
			Button("Cancel", dismiss),
			Button(action, func() {
				dismiss()
				confirmed()
			}).Danger(),
		}}
	})
}

// Item is a choice in a Menu. One with no Pick is a heading.
type Item struct {
	Label, Note string
	Lead        Node
	Chosen      bool
	Pick        func()
}

// Menu drops a list of that width from the control that was just pressed.
func (st *Stage) Menu(width float32, items func() []Item) {
	var from box
	if t := st.pressed; t != nil {
		at := fyne.CurrentApp().Driver().AbsolutePositionForObject(t)
		from = box{at.X, at.Y, t.Size().Width, t.Size().Height}
	}
	l := &layer{menu: true}
	closeMenu := func() { st.close(l) }
	l.draw = func() Node {
		rows := Each(items(), func(item Item) Node { return item.draw(closeMenu) })
		list := Scroll("menu", Pad(6, 6, Column(rows...).Gap(0)))
		return painted{list, func(s *surface, b box) {
			// The list hangs under the control's right end, and moves as far as it must to stay in the window.
			var at box
			at.w = min(max(width, from.w), b.w-16)
			at.h = min(list.height(at.w), b.h-96)
			at.x = max(from.x+from.w-at.w, 8)
			at.y = min(from.y+from.h+4, b.h-at.h-8)
			if above := from.y - at.h - 4; at.y < from.y && above >= 8 { // It would cover its control.
				at.y = above
			}
			outside := keep(s, identity{key: "backdrop"}, func() *backdrop { return &backdrop{press: closeMenu} })
			s.place(outside, b)
			s.sheet(at, list)
		}}
	}
	st.push(l)
}

// draw makes the Item's row, which closes its menu before it is picked.
func (item Item) draw(closeMenu func()) Node {
	if item.Pick == nil {
		return Pad(8, 4, Note(item.Label))
	}
	check := Width(iconSize, If(item.Chosen, Mark(IconCheck, Accent)))
	row := Row(item.Lead, Grow(Text(item.Label)), Note(item.Note), check)
	pick := func() {
		closeMenu()
		item.Pick()
	}
	return Tap(pick, Pad(8, 6, row))
}

// sheet paints content on paper, over a shadow.
func (s *surface) sheet(b box, content Node) {
	for _, spread := range []float32{9, 6, 3} {
		s.fill(box{b.x, b.y + 3, b.w, b.h}.inset(-spread, -spread), cardRadius+spread, color.NRGBA{A: 0x08})
	}
	s.frame(b, cardRadius, s.color(Paper), s.color(Border), 1)
	content.paint(s, b)
}

func (st *Stage) push(l *layer) {
	st.deselect()
	l.surface = st.spareSurfaces.take(func() *surface { return newSurface(st) })
	st.layers = append(st.layers, l)
	st.window.Canvas().Overlays().Add(l.surface)
	l.Resize(st.window.Canvas().Size())
	st.Redraw()
}

// close removes a layer and those over it.
func (st *Stage) close(l *layer) {
	at := slices.Index(st.layers, l)
	if at < 0 {
		return
	}
	closed := st.layers[at:]
	st.layers = slices.Clip(st.layers[:at])
	st.window.Canvas().Overlays().Remove(l.surface)
	for _, l := range closed {
		l.release()
		st.spareSurfaces.give(l.surface)
	}
	st.Redraw()
}

// CloseDialogs leaves only the page.
func (st *Stage) CloseDialogs() {
	if st.HasDialog() {
		st.close(st.layers[1])
	}
}
