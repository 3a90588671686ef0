package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// scroller is the state behind a Scroll: Fyne's scroll container, around a surface of its own.
//
// It also keeps a row of a List still under the pointer while rows come and go above it, so that a
// click lands on what was aimed at. Where the content alone could not scroll far enough for that,
// it is padded until the pointer leaves.
type scroller struct {
	*container.Scroll
	content *surface
	wheel   wheelCatcher
	// padTop is empty room above the content, and minHeight makes such room below it.
	padTop, minHeight float32
}

// Scroll shows a Node that may be taller than its room, and belongs in Grow. A new key starts
// at the top. The arrow and page keys move the last one on the screen.
func Scroll(key string, node Node) Node {
	node = orEmpty(node)
	return painted{node, func(s *surface, b box) {
		view := keep(s, identity{key: "scroll " + key}, s.stage.takeScroller)
		s.stage.scroller = view
		s.place(view.Scroll, b)
		hovered := s.stage.hovered
		switch {
		case hovered == nil || hovered.surface != view.content:
			view.dropPadding()
			view.show(node)
		case hovered.inList:
			view.showKeepingStill(node, hovered, b.h)
		default:
			view.show(node)
		}
	}}
}

// takeScroller gives a spare scroller or a new one, scrolled to its top.
func (st *Stage) takeScroller() *scroller {
	view := st.spareScrollers.take(st.newScroller)
	view.dropPadding()
	view.Offset.Y = 0
	return view
}

func (v *scroller) dropPadding() {
	v.Offset.Y = max(v.Offset.Y-v.padTop, 0)
	v.padTop = 0
	v.minHeight = 0
}

// showKeepingStill shows node. If that moves the hovered spot, it scrolls by as much.
func (v *scroller) showKeepingStill(node Node, hovered *spot, viewHeight float32) {
	before := hovered.Position().Y
	v.show(node)
	moved := hovered.Position().Y - before
	if moved == 0 || !hovered.hovered() {
		return
	}
	offset := v.Offset.Y + moved
	if offset < 0 {
		v.padTop -= offset
		offset = 0
	}
	v.Offset.Y = offset
	v.minHeight = offset + viewHeight
	v.show(node)
}

func (v *scroller) show(node Node) {
	size := v.Size()
	natural := node.height(size.Width)
	height := max(v.padTop+natural, size.Height, v.minHeight)
	// The view is snapped to whole pixels, and what it loses by that is no reason for a scrollbar.
	if height < size.Height+1 {
		height = size.Height
	}
	v.content.root = painted{node, func(s *surface, b box) {
		// This spot does nothing, but tells the Stage that the pointer is over the content.
		s.spot(identity{key: "page"}, b, behaviour{})
		s.place(&v.wheel, b)
		node.paint(s, box{0, v.padTop, b.w, natural})
	}}
	v.Offset.Y = min(v.Offset.Y, height-size.Height)
	if v.content.minSize.Height != height || v.content.Position().Y != -v.Offset.Y {
		v.content.minSize.Height = height
		v.content.Resize(fyne.NewSize(size.Width, height))
		v.Refresh()
	}
	v.content.repaint()
}

func (st *Stage) newScroller() *scroller {
	content := newSurface(st)
	content.scroller = &scroller{Scroll: container.NewVScroll(content), content: content}
	content.scroller.wheel.page = content.scroller
	content.scroller.OnScrolled = func(fyne.Position) { content.scroller.scrolled() }
	return content.scroller
}

func (v *scroller) scrollTo(y float32) {
	end := v.content.minSize.Height - v.Size().Height
	v.ScrollToOffset(fyne.NewPos(0, clamp(y, 0, end)))
	v.scrolled()
}

// scrolled paints what has come into view, and finds what now lies under a pointer that has not moved.
func (v *scroller) scrolled() {
	stage := v.content.stage
	if stage.drawing {
		return
	}
	stage.Repaint()
	if stage.hovered == nil || stage.hovered.surface != v.content {
		return
	}
	at := stage.pointer.AddXY(0, v.Offset.Y)
	for _, object := range slices.Backward(v.content.objects) {
		if t, is := object.(*spot); is && t.contains(at) {
			if t.pointAt(at) {
				stage.Repaint()
			}
			return
		}
	}
}

// wheelCatcher passes the mouse wheel to the page, at the kit's speed. One lies under the page's
// content, and one over each Field, since Fyne's Entry would keep the wheel even with nothing to scroll.
type wheelCatcher struct {
	blank
	page *scroller
}

func (w *wheelCatcher) Scrolled(event *fyne.ScrollEvent) {
	faster := *event
	faster.Scrolled.DY *= w.page.content.stage.WheelSpeed
	w.page.Scrolled(&faster)
}

// reveal scrolls an object of the surface into view.
func (s *surface) reveal(object fyne.CanvasObject) {
	s.revealBand(object.Position().Y, object.Size().Height)
}

// revealBand scrolls the part of the surface from y down, of that height, into view.
func (s *surface) revealBand(y, height float32) {
	if s.scroller == nil {
		return
	}
	const margin = 24
	top := y - margin
	bottom := top + height + 2*margin
	switch {
	case top < s.top:
		s.scroller.scrollTo(top)
	case bottom > s.bottom:
		s.scroller.scrollTo(min(top, s.top+bottom-s.bottom))
	}
}

// scrollByKey scrolls for an arrow or page key, and ignores any other.
func (v *scroller) scrollByKey(name fyne.KeyName) {
	const line = 48
	page := v.Size().Height - line
	all := v.content.minSize.Height
	steps := map[fyne.KeyName]float32{
		fyne.KeyUp:       -line,
		fyne.KeyDown:     line,
		fyne.KeyPageUp:   -page,
		fyne.KeyPageDown: page,
		fyne.KeyHome:     -all,
		fyne.KeyEnd:      all,
	}
	if step, scrolls := steps[name]; scrolls {
		v.scrollTo(v.Offset.Y + step)
	}
}
