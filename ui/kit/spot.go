package kit

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// behaviour is what a part of the screen does.
type behaviour struct {
	press func()
	// steps is how many values lie side by side in it, for the pointer or the arrow keys to pick.
	steps int
}

// blank is a canvas object that shows nothing. Unlike a widget, it has no renderer for Fyne to keep.
type blank struct {
	position fyne.Position
	size     fyne.Size
}

func (b *blank) MinSize() fyne.Size      { return fyne.Size{} }
func (b *blank) Move(to fyne.Position)   { b.position = to }
func (b *blank) Position() fyne.Position { return b.position }
func (b *blank) Resize(to fyne.Size)     { b.size = to }
func (b *blank) Size() fyne.Size         { return b.size }
func (b *blank) Visible() bool           { return true }
func (b *blank) Hide()                   {}
func (b *blank) Show()                   {}
func (b *blank) Refresh()                {}

func (b *blank) contains(at fyne.Position) bool {
	at = at.Subtract(b.position)
	return at.X >= 0 && at.Y >= 0 && at.X < b.size.Width && at.Y < b.size.Height
}

// spot is an invisible rectangle that takes the pointer and the keyboard for a part of a surface.
//
// Fyne sends events to objects, and remembers which object has the focus. So a spot outlives the
// Node that placed it: each painting finds it again by its identity, and gives it a new place and a
// new behaviour. Tab visits spots in the order in which they were painted.
type spot struct {
	blank
	behaviour
	surface *surface
	// step is the one of the behaviour's steps that is picked.
	step int
	// inList is set for a spot in a row of a List.
	inList bool
	// skipTab is set for a spot that Tab does not stop at.
	skipTab bool
	focused bool
	// keyHeld is set once a key has pressed the spot, until a key next goes down. A key that is held
	// down repeats, and a repeat must not confirm what the first press armed.
	keyHeld bool
}

func (s *surface) spot(id identity, b box, does behaviour) *spot {
	t := keep(s, id, func() *spot { return &spot{surface: s} })
	t.behaviour = does
	t.inList = s.listing
	t.skipTab = s.skipTab
	s.place(t, b)
	return t
}

// control makes b respond, and rings it while it has the focus.
func (s *surface) control(b box, radius float32, does behaviour) *spot {
	t := s.spot(s.nextIdentity(), b, does)
	if t.focused {
		s.above = append(s.above, func() {
			s.frame(b.inset(-3, -3), radius+3, color.NRGBA{}, s.color(Accent), 2)
		})
	}
	return t
}

func (t *spot) hovered() bool { return t.surface.stage.hovered == t }

func (t *spot) release() {
	stage := t.surface.stage
	t.behaviour = behaviour{}
	if t.hovered() {
		stage.hovered = nil
	}
	if stage.window.Canvas().Focused() == t {
		stage.window.Canvas().Unfocus()
	}
}

// Disabled keeps Tab from stopping at a spot that does nothing, or that has a key of its own.
func (t *spot) Disabled() bool { return t.skipTab || (t.press == nil && t.steps == 0) }
func (t *spot) Disable()       {}
func (t *spot) Enable()        {}

func (t *spot) Cursor() desktop.Cursor {
	if t.press == nil {
		return desktop.DefaultCursor
	}
	return desktop.PointerCursor
}

func (t *spot) Tapped(*fyne.PointEvent) {
	t.surface.stage.deselect()
	if t.press != nil {
		t.surface.stage.pressed = t
		t.press()
		t.surface.stage.Redraw()
	}
}

func (t *spot) MouseIn(event *desktop.MouseEvent) { t.MouseMoved(event) }

func (t *spot) MouseMoved(event *desktop.MouseEvent) {
	stage := t.surface.stage
	stage.pointerLeft = false
	if t.pointAt(t.position.Add(event.Position)) {
		stage.Repaint()
	}
}

// pointAt puts the pointer at a place on the spot's surface, and reports whether that needs a repaint.
func (t *spot) pointAt(at fyne.Position) (changed bool) {
	stage := t.surface.stage
	across := (at.X - t.position.X) / max(t.size.Width, 1)
	step := clamp(int(across*float32(t.steps)), 0, t.steps-1)
	changed = !t.hovered() || step != t.step
	t.step = step
	stage.hovered = t
	stage.pointer = at.SubtractXY(0, t.surface.top)
	return changed
}

func (t *spot) MouseOut() {
	// The pointer may be passing to the next spot, so it counts as gone only at the next frame.
	stage := t.surface.stage
	stage.pointerLeft = true
	stage.NextFrame(func() {
		if stage.pointerLeft {
			stage.hovered = nil
			stage.pointerLeft = false
		}
	})
}

func (t *spot) FocusGained() {
	t.focused = true
	t.step = max(t.steps-1, 0)
	t.surface.reveal(t)
	t.surface.stage.Repaint()
}

func (t *spot) FocusLost() {
	t.focused = false
	t.surface.stage.Repaint()
}

func (t *spot) KeyDown(*fyne.KeyEvent) { t.keyHeld = false }
func (t *spot) KeyUp(*fyne.KeyEvent)   {}

func (t *spot) TypedRune(r rune) { t.surface.stage.typedRune(r) }

func (t *spot) TypedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeySpace, fyne.KeyReturn, fyne.KeyEnter:
		if !t.keyHeld {
			t.keyHeld = true
			t.Tapped(nil)
		}
	case fyne.KeyLeft:
		t.step = max(t.step-1, 0)
		t.surface.stage.Repaint()
	case fyne.KeyRight:
		t.step = clamp(t.step+1, 0, t.steps-1)
		t.surface.stage.Repaint()
	default:
		t.surface.stage.typedKey(event)
	}
}

// backdrop takes a click beside a menu. Unlike a spot, it never has the focus.
type backdrop struct {
	blank
	press func()
}

func (b *backdrop) Tapped(*fyne.PointEvent) { b.press() }
