package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

type scroller struct {
	*container.Scroll
	content *surface
	// lead is room above the content, and reach its least height. They let a row stay under the
	// pointer where the content alone could not scroll that far, until the pointer leaves.
	lead, reach float32
}

// Scroll shows a Node that may be taller than its room, and belongs in Grow. A new key starts
// at the top. The arrow and page keys move the last one on the screen.
func Scroll(key string, node Node) Node {
	node = orEmpty(node)
	return painted{node, func(s *surface, b box) {
		view := keep(s, identity{key: "scroll " + key}, func() *scroller {
			view := s.stage.spareScrollers.take(s.stage.newScroller)
			view.Offset.Y, view.lead, view.reach = 0, 0, 0
			return view
		})
		s.stage.scroller = view
		s.place(view.Scroll, b)
		pinned := s.stage.hovered
		if pinned == nil || pinned.surface != view.content {
			view.Offset.Y, view.lead, view.reach = max(view.Offset.Y-view.lead, 0), 0, 0
		}
		if pinned == nil || pinned.surface != view.content || !pinned.listed {
			view.show(node)
			return
		}
		was := pinned.Position().Y
		view.show(node)
		if moved := pinned.Position().Y - was; moved != 0 && pinned.hovered() {
			view.lead += max(-(view.Offset.Y + moved), 0)
			view.Offset.Y = max(view.Offset.Y+moved, 0)
			view.reach = view.Offset.Y + b.h
			view.show(node)
		}
	}}
}

func (v *scroller) show(node Node) {
	size := v.Size()
	natural := node.height(size.Width)
	height := max(v.lead+natural, size.Height, v.reach)
	v.content.root = painted{node, func(s *surface, b box) {
		s.spot(identity{key: "page"}, b, behaviour{})
		node.paint(s, box{0, v.lead, b.w, natural})
	}}
	v.Offset.Y = min(v.Offset.Y, height-size.Height)
	if v.content.least.Height != height || v.content.Position().Y != -v.Offset.Y {
		v.content.least.Height = height
		v.content.Resize(fyne.NewSize(size.Width, height))
		v.Refresh()
	}
	v.content.repaint()
}

func (st *Stage) newScroller() *scroller {
	content := newSurface(st)
	content.scroller = &scroller{Scroll: container.NewVScroll(content), content: content}
	content.scroller.OnScrolled = func(fyne.Position) { content.scroller.scrolled() }
	return content.scroller
}

func (v *scroller) scrollTo(y float32) {
	v.ScrollToOffset(fyne.NewPos(0, max(min(y, v.content.least.Height-v.Size().Height), 0)))
	v.scrolled()
}

// scrolled paints what has come into view, and finds what now lies under a pointer that has not moved.
func (v *scroller) scrolled() {
	stage := v.content.stage
	if stage.busy {
		return
	}
	stage.Repaint()
	if stage.hovered == nil || stage.hovered.surface != v.content {
		return
	}
	at := stage.pointer.AddXY(0, v.Offset.Y)
	for _, object := range slices.Backward(v.content.objects) {
		if t, is := object.(*spot); is && t.holds(at) {
			if t.pointAt(at) {
				stage.Repaint()
			}
			return
		}
	}
}

// wheel lies over a widget that would keep the mouse wheel to itself, and passes it to the page.
type wheel struct {
	blank
	page *scroller
}

func (w *wheel) Scrolled(event *fyne.ScrollEvent) { w.page.Scrolled(event) }

// reveal scrolls an object of the surface into view.
func (s *surface) reveal(object fyne.CanvasObject) {
	const margin = 24
	top := object.Position().Y - margin
	bottom := top + object.Size().Height + 2*margin
	switch {
	case s.scroller == nil:
	case top < s.top:
		s.scroller.scrollTo(top)
	case bottom > s.bottom:
		s.scroller.scrollTo(min(top, s.top+bottom-s.bottom))
	}
}

func (v *scroller) key(name fyne.KeyName) {
	const line = 48
	page, all := v.Size().Height-line, v.content.least.Height
	steps := map[fyne.KeyName]float32{
		fyne.KeyUp: -line, fyne.KeyDown: line, fyne.KeyPageUp: -page, fyne.KeyPageDown: page, fyne.KeyHome: -all, fyne.KeyEnd: all,
	}
	if step, scrolls := steps[name]; scrolls {
		v.scrollTo(v.Offset.Y + step)
	}
}
