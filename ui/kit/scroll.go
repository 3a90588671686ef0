package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

type scroller struct {
	*container.Scroll
	content *surface
}

// Scroll shows a Node that may be taller than its room, and belongs in Grow. A new key starts
// at the top. The arrow and page keys move the last one on the screen.
func Scroll(key string, node Node) Node {
	node = orEmpty(node)
	return painted{node, func(s *surface, b box) {
		view := keep(s, identity{key: "scroll " + key}, func() *scroller { return newScroller(s.stage) })
		s.stage.scroller = view
		height := max(node.height(b.w), b.h)
		view.content.root = painted{node, func(s *surface, b box) {
			s.spot(identity{key: "page"}, b, behaviour{})
			node.paint(s, b)
		}}
		changed := view.content.least.Height != height
		view.content.least.Height = height
		view.Offset.Y = min(view.Offset.Y, height-b.h)
		s.place(view.Scroll, b)
		if changed {
			view.content.Resize(fyne.NewSize(view.Size().Width, height))
			view.Refresh()
		}
		view.content.repaint()
	}}
}

func newScroller(stage *Stage) *scroller {
	content := newSurface(stage)
	content.scroller = &scroller{container.NewVScroll(content), content}
	content.scroller.OnScrolled = func(fyne.Position) { stage.repaint() }
	return content.scroller
}

func (v *scroller) scrollTo(y float32) {
	v.ScrollToOffset(fyne.NewPos(0, max(min(y, v.content.least.Height-v.Size().Height), 0)))
	v.content.stage.repaint()
}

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
