package kit

import (
	"net/url"

	"fyne.io/fyne/v2"
)

// Stage draws a window, its dialogs and its toast. Use it on the UI thread only.
//
// It holds a stack of layers: the page, and over it each open dialog or menu. Only the top one takes
// the pointer and the keyboard. Redraw asks every layer for a new tree, and is for a change of the
// state. Repaint lays out the trees that it already has, and is for a change of size, theme, pointer
// or focus. What must outlive a tree, such as the focus or a scroll position, is kept by the
// layer's surface.
type Stage struct {
	// OnRune gets the characters that no field and no dialog takes.
	OnRune func(rune)
	// OnRedraw runs after every tree has been made and painted.
	OnRedraw func()
	// OnDialog runs before a dialog opens.
	OnDialog func()
	// OnCopy gets each text that has been put on the clipboard.
	OnCopy func(text string)
	// WheelSpeed multiplies how far the driver says that the mouse wheel has moved.
	WheelSpeed float32
	// NextFrame must run step on the UI thread when the next Frame is due, and then Repaint.
	NextFrame func(step func())

	window fyne.Window
	// layers are the page and then each dialog.
	layers         []*layer
	spareSurfaces  spares[*surface]
	spareScrollers spares[*scroller]

	// scale is the number of the screen's pixels in one of Fyne's units.
	scale float32
	toast toast
	// frame counts the frames of the avatars' animation.
	frame          int
	frameRequested bool

	// hovered is under the pointer, and pressed was the last to be pressed.
	hovered, pressed *spot
	// pointer is where the pointer is in the view of the hovered spot's surface.
	pointer fyne.Position
	// pointerLeft is set from when the pointer leaves a spot until it enters another.
	pointerLeft bool
	// selecting is the text that was last clicked, which alone may have a selection.
	selecting *textArea
	// scroller is the one that the arrow and page keys move: the last that the top layer painted.
	scroller *scroller

	// paused is set while nothing is drawn.
	paused bool
	// drawing is set while trees are made or painted. Fyne calls back into the Stage meanwhile.
	drawing bool
	// redrawPending says that Redraw was called while drawing.
	redrawPending bool
	// paintingTop is set while the top layer is painted, which alone shows tips.
	paintingTop bool
}

// layer is the page, a dialog or a menu: a function that makes a tree, and the surface that shows it.
type layer struct {
	*surface
	draw func() Node
	node Node
	// menu makes the arrow keys move the focus.
	menu bool
}

// NewStage fills a window of at least that size with what draw returns. Call Redraw to start.
func NewStage(window fyne.Window, minSize fyne.Size, draw func() Node) *Stage {
	st := &Stage{window: window, scale: 1, WheelSpeed: 1, OnRune: func(rune) {}, OnRedraw: func() {}, OnDialog: func() {}, OnCopy: func(string) {}}
	page := &layer{surface: newSurface(st), draw: draw}
	page.minSize = minSize
	window.SetPadded(false)
	window.SetContent(page.surface)
	window.Canvas().SetOnTypedRune(st.typedRune)
	window.Canvas().SetOnTypedKey(st.typedKey)
	window.Canvas().AddShortcut(&fyne.ShortcutCopy{}, func(fyne.Shortcut) { st.copySelection() })
	window.Canvas().AddShortcut(&fyne.ShortcutSelectAll{}, func(fyne.Shortcut) { st.selectAll() })
	st.layers = []*layer{page}
	return st
}

// SetMinSize changes how small the window can be made.
func (st *Stage) SetMinSize(size fyne.Size) {
	st.layers[0].minSize = size
	// This is the one call that makes Fyne pass a new limit on at once, and not at the next frame.
	st.window.SetPadded(false)
}

// Pause stops all drawing, or starts it again. Dialogs, the focus and scroll positions are kept meanwhile.
func (st *Stage) Pause(paused bool) {
	st.paused = paused
	st.Redraw()
}

// Redraw makes every tree again. It follows each press by itself.
func (st *Stage) Redraw() {
	if st.paused {
		return
	}
	if st.drawing {
		st.redrawPending = true
		return
	}
	st.drawing = true
	st.redrawPending = false
	for _, l := range st.layers {
		l.node = l.draw()
	}
	st.drawing = false
	st.Repaint()
	st.OnRedraw()
	if st.redrawPending {
		st.Redraw()
	}
}

// Repaint lays out the last trees again, for a change of size, theme, pointer or focus.
func (st *Stage) Repaint() {
	if st.drawing || st.paused {
		return
	}
	st.drawing = true
	defer func() { st.drawing = false }()
	// On macOS, Canvas.Scale is 1 on a Retina screen too. The density shows only in pixel coordinates.
	const far = 1000
	pixels, _ := st.window.Canvas().PixelCoordinateForPosition(fyne.NewPos(far, 0))
	st.scale = max(float32(pixels)/far, 0.1)
	for _, l := range st.layers {
		st.scroller = nil
		st.paintingTop = l == st.top()
		l.root = orEmpty(l.node)
		if st.paintingTop && st.toast.text != "" {
			l.root = st.toast.over(l.root)
		}
		l.repaint()
	}
}

func (st *Stage) top() *layer { return st.layers[len(st.layers)-1] }

// PointerOverPage reports whether the pointer is over the page, or a dialog covers it.
func (st *Stage) PointerOverPage() bool {
	overPage := st.hovered != nil && st.hovered.surface.scroller != nil
	return overPage || st.HasDialog()
}

// HasDialog reports whether a dialog or a menu is open.
func (st *Stage) HasDialog() bool { return len(st.layers) > 1 }

func (st *Stage) typedRune(r rune) {
	if !st.HasDialog() {
		st.OnRune(r)
	}
}

func (st *Stage) typedKey(event *fyne.KeyEvent) {
	top := st.top()
	canvas := st.window.Canvas()
	switch {
	case event.Name == fyne.KeyEscape && st.HasDialog():
		st.close(top)
	case event.Name == fyne.KeyEscape:
		canvas.Unfocus()
		st.deselect()
	case event.Name == fyne.KeyDown && top.menu:
		canvas.FocusNext()
	case event.Name == fyne.KeyUp && top.menu:
		canvas.FocusPrevious()
	case st.scroller != nil:
		st.scroller.scrollByKey(event.Name)
	}
}

// Copy puts text on the clipboard, and says so.
func (st *Stage) Copy(text string) {
	fyne.CurrentApp().Clipboard().SetContent(text)
	st.OnCopy(text)
	st.Toast("Copied")
}

// OpenLink opens a web address in the browser. It refuses any other kind, which could start a
// program.
func (st *Stage) OpenLink(address string) {
	link, err := url.Parse(address)
	if err != nil || !isWebAddress(link) {
		st.ToastError("Not opened: only web addresses are.")
		return
	}
	if err := fyne.CurrentApp().OpenURL(link); err != nil {
		st.ToastError("Could not open the browser: " + err.Error())
	}
}

func isWebAddress(link *url.URL) bool {
	return (link.Scheme == "https" || link.Scheme == "http") && link.Host != ""
}
