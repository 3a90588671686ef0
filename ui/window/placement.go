package window

import (
	"context"
	"image"
	"time"

	"fyne.io/fyne/v2"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// largestSide is more units than any screen has. A saved size beyond it is damage.
const largestSide = 16000

// restore takes up the layout that was saved, as far as the first View leaves it open.
func (w *Window) restore(saved state.WindowLayout, first state.View) {
	w.savedLayout = saved
	w.layout = saved
	for _, p := range []*state.Placement{&w.layout.Full, &w.layout.Compact} {
		if min(p.Width, p.Height) <= 0 || max(p.Width, p.Height) > largestSide {
			*p = state.Placement{}
		}
	}
	if w.tabs[saved.Tab] != nil {
		w.current = saved.Tab
	}
	w.compact = saved.Mode == state.ModeCompact
	w.compact = w.wantsCompact(first)
	w.resize()
	w.Redraw()
}

// placement is that of the mode that the window is in.
func (w *Window) placement() *state.Placement {
	if w.compact {
		return &w.layout.Compact
	}
	return &w.layout.Full
}

// sizes gives the first size and the least size of the mode that the window is in.
func (w *Window) sizes() (first, least fyne.Size) {
	if w.compact {
		return usualCompact, smallestCompact
	}
	return usual, smallest
}

// resize gives the window the size that it last had in this mode.
func (w *Window) resize() {
	size, least := w.sizes()
	if p := w.placement(); p.Width > 0 {
		size = fyne.NewSize(float32(p.Width), float32(p.Height)).Max(least)
	}
	w.SetMinSize(least)
	w.native.Resize(size)
}

// placeFrame moves the window to where it last was in this mode, or as near as there is a screen.
func (w *Window) placeFrame() {
	w.frame.setOnTop(w.compact)
	screens := w.frame.screens()
	if len(screens) == 0 {
		return
	}
	scale := w.native.Canvas().Scale()
	size := w.drawnSize()
	p := *w.placement()
	corner := image.Pt(p.X, p.Y)
	if p.Width == 0 {
		screen := screenOf(image.Rectangle{Max: size}.Add(w.frame.position()), screens)
		corner = firstCorner(size, screen, w.compact)
	}
	bounds := keepOnScreen(image.Rectangle{Max: size}.Add(corner), screens)
	if bounds.Size() != size {
		w.native.Resize(fyne.NewSize(float32(bounds.Dx())/scale, float32(bounds.Dy())/scale))
	}
	w.frame.move(bounds.Min)
	w.frame.setMaximised(p.Maximised)
}

// drawnSize is the size of the canvas, in the desktop's coordinates.
func (w *Window) drawnSize() image.Point {
	canvas := w.native.Canvas()
	return image.Pt(int(canvas.Size().Width*canvas.Scale()), int(canvas.Size().Height*canvas.Scale()))
}

// firstCorner puts the full window in the middle of a screen, and the compact one at its top right.
func firstCorner(size image.Point, screen image.Rectangle, compact bool) image.Point {
	const margin = 16
	if compact {
		return image.Pt(screen.Max.X-size.X-margin, screen.Min.Y+margin)
	}
	return screen.Min.Add(screen.Size().Sub(size).Div(2))
}

// screenOf gives the screen that has the most of a window, or the first if none has any.
func screenOf(bounds image.Rectangle, screens []image.Rectangle) image.Rectangle {
	shared := func(screen image.Rectangle) int {
		both := screen.Intersect(bounds)
		return both.Dx() * both.Dy()
	}
	best := screens[0]
	for _, screen := range screens {
		if shared(screen) > shared(best) {
			best = screen
		}
	}
	return best
}

// keepOnScreen moves and shrinks a window as little as it takes for all of it to be on one screen.
func keepOnScreen(bounds image.Rectangle, screens []image.Rectangle) image.Rectangle {
	screen := screenOf(bounds, screens)
	size := image.Pt(min(bounds.Dx(), screen.Dx()), min(bounds.Dy(), screen.Dy()))
	corner := image.Pt(
		max(min(bounds.Min.X, screen.Max.X-size.X), screen.Min.X),
		max(min(bounds.Min.Y, screen.Max.Y-size.Y), screen.Min.Y),
	)
	return image.Rectangle{Max: size}.Add(corner)
}

// noteLayout records the window as it is now. Fyne tells of no move, so this is asked each second.
func (w *Window) noteLayout() {
	w.layout.Tab = w.current
	w.layout.Mode = state.ModeFull
	if w.compact {
		w.layout.Mode = state.ModeCompact
	}
	if w.resting.Load() {
		return // Windows parks a minimised window far off the screen.
	}
	p := w.placement()
	p.Maximised = w.frame.maximised()
	if !p.Maximised || p.Width == 0 {
		corner := w.frame.position()
		size := w.native.Canvas().Size()
		p.X, p.Y = corner.X, corner.Y
		p.Width, p.Height = int(size.Width+0.5), int(size.Height+0.5)
	}
}

// saveLayout has the tray keep the layout if it has changed. The tray logs a failure to write it.
func (w *Window) saveLayout() {
	if !w.resting.Load() {
		w.frame.correctSize(w.drawnSize())
	}
	w.noteLayout()
	if layout := w.layout; layout != w.savedLayout {
		call(w, state.SaveLayout, layout, func(state.None, error) { w.savedLayout = layout })
	}
}

// saveLayoutNow is saveLayout for a window that has closed.
func (w *Window) saveLayoutNow() {
	if w.layout == w.savedLayout {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second/2)
	defer cancel()
	_, _ = state.SaveLayout.Call(ctx, w.backend, w.layout) // A tray that has quit has all but the last second.
}
