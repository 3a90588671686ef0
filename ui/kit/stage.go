package kit

import (
	"net/url"

	"fyne.io/fyne/v2"
)

// Stage draws a window, its dialogs and its toast. Use it on the UI thread only.
type Stage struct {
	// OnRune gets the characters that no field and no dialog takes.
	OnRune func(rune)
	// OnRedraw runs after every tree has been made and painted.
	OnRedraw func()
	// NextFrame must run step on the UI thread when the next Frame is due, and then Repaint.
	NextFrame func(step func())

	window fyne.Window
	// layers are the page and then each dialog.
	layers         []*layer
	spareSurfaces  spares[*surface]
	spareScrollers spares[*scroller]

	scale float32
	toast toast
	frame int
	// booked is set while a frame is awaited.
	booked bool

	hovered, pressed *spot
	// pointer is where the pointer is in the view of the hovered spot's surface.
	pointer  fyne.Position
	leaving  bool
	scroller *scroller
	// busy is set while trees are made or painted; again, when that must be repeated.
	busy, again bool
	paintingTop bool
}

type layer struct {
	*surface
	draw func() Node
	node Node
	// menu makes the arrow keys move the focus.
	menu bool
}

// NewStage fills a window of at least that size with what draw returns. Call Redraw to start.
func NewStage(window fyne.Window, least fyne.Size, draw func() Node) *Stage {
	st := &Stage{window: window, scale: 1, OnRune: func(rune) {}, OnRedraw: func() {}}
	page := &layer{surface: newSurface(st), draw: draw}
	page.least = least
	window.SetPadded(false)
	window.SetContent(page.surface)
	window.Canvas().SetOnTypedRune(st.typedRune)
	window.Canvas().SetOnTypedKey(st.typedKey)
	st.layers = []*layer{page}
	return st
}

// Redraw makes every tree again. It follows each press by itself.
func (st *Stage) Redraw() {
	if st.busy {
		st.again = true
		return
	}
	st.busy, st.again = true, false
	for _, l := range st.layers {
		l.node = l.draw()
	}
	st.busy = false
	st.Repaint()
	st.OnRedraw()
	if st.again {
		st.Redraw()
	}
}

// Repaint lays out the last trees again, for a change of size, theme, pointer or focus.
func (st *Stage) Repaint() {
	if st.busy {
		return
	}
	st.busy = true
	defer func() { st.busy = false }()
	// On macOS the scale is 1 and the density shows only in the pixel coordinates.
	const far = 1000
	pixels, _ := st.window.Canvas().PixelCoordinateForPosition(fyne.NewPos(far, 0))
	st.scale = max(float32(pixels)/far, 0.1)
	for _, l := range st.layers {
		st.scroller, st.paintingTop, l.root = nil, l == st.top(), orEmpty(l.node)
		if st.paintingTop && st.toast.text != "" {
			l.root = st.toast.over(l.root)
		}
		l.repaint()
	}
}

func (st *Stage) top() *layer { return st.layers[len(st.layers)-1] }

// Pointing reports whether the pointer is over the page, or a dialog covers it.
func (st *Stage) Pointing() bool {
	return st.hovered != nil && st.hovered.surface.scroller != nil || len(st.layers) > 1
}

func (st *Stage) typedRune(r rune) {
	if len(st.layers) == 1 {
		st.OnRune(r)
	}
}

func (st *Stage) typedKey(event *fyne.KeyEvent) {
	switch top, canvas := st.top(), st.window.Canvas(); {
	case event.Name == fyne.KeyEscape && len(st.layers) > 1:
		st.close(top)
	case event.Name == fyne.KeyEscape:
		canvas.Unfocus()
	case event.Name == fyne.KeyDown && top.menu:
		canvas.FocusNext()
	case event.Name == fyne.KeyUp && top.menu:
		canvas.FocusPrevious()
	case st.scroller != nil:
		st.scroller.key(event.Name)
	}
}

// Copy puts text on the clipboard, and says so.
func (st *Stage) Copy(text string) {
	fyne.CurrentApp().Clipboard().SetContent(text)
	st.Toast("Copied")
}

// OpenLink opens a web address in the browser. It refuses any other kind, which could start a
// program.
func (st *Stage) OpenLink(address string) {
	link, err := url.Parse(address)
	if err != nil || link.Scheme != "https" && link.Scheme != "http" || link.Host == "" {
		st.Fail("Not opened: only web addresses are.")
		return
	}
	if err := fyne.CurrentApp().OpenURL(link); err != nil {
		st.Fail("Could not open the browser: " + err.Error())
	}
}
