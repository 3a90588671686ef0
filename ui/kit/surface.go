package kit

import (
	"image"
	"image/color"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"
)

// surface is the widget that a tree of Nodes is painted on.
//
// Each painting starts from nothing. It takes rectangles, texts and images from pools, in order, and
// changes only those that differ from last time. If none did, Fyne is not asked to draw. Parts that
// have a state, such as spots and scrollers, are found again by their identity, and are released
// by the first painting that leaves them out.
type surface struct {
	widget.BaseWidget
	palette
	stage *Stage
	// scroller holds the surface, unless it is a whole layer of the window.
	scroller *scroller
	root     Node
	minSize  fyne.Size
	// top and bottom bound what is in view.
	top, bottom float32

	// objects are what Fyne draws, from the back to the front.
	objects []fyne.CanvasObject
	// anchor is refreshed to ask for a repaint. Refreshing the surface would reload every image.
	anchor *canvas.Rectangle
	dirty  bool
	rects  pool[canvas.Rectangle]
	texts  pool[canvas.Text]
	images pool[canvas.Image]

	// kept holds the parts that have a state of their own, for as long as they are painted.
	kept, keptBefore map[identity]any
	// scope is the identity that was last given out, in the Keyed Node that is being painted.
	scope identity
	// textAreas counts the text areas of each scope. They are numbered apart from the controls, so
	// that a paragraph that comes or goes does not move the focus.
	textAreas map[string]int
	// skipTab is set while controls are painted that Tab does not stop at.
	skipTab bool
	// listing is set while the rows of a List are painted.
	listing bool
	// inButton is set while the content of a button is painted, which cannot be selected.
	inButton bool
	// area collects the Labels that are being painted, while they can be selected.
	area *textArea
	// above is painted last, over the rest.
	above []func()
}

// identity names a part from one painting to the next: by the keys of the Keyed Nodes around it, and
// by its place among the parts of the innermost.
type identity struct {
	key string
	n   int
}

// pool hands out the same objects in the same order in each painting.
type pool[T any] struct {
	items []*T
	used  int
}

func (p *pool[T]) next() *T {
	if p.used == len(p.items) {
		p.items = append(p.items, new(T))
	}
	item := p.items[p.used]
	p.used++
	return item
}

// spares are widgets for use again. Fyne's cache of renderers would hold each dropped one for a minute.
type spares[T any] []T

func (s *spares[T]) give(widget T) { *s = append(*s, widget) }

func (s *spares[T]) take(create func() T) T {
	if len(*s) == 0 {
		return create()
	}
	last := len(*s) - 1
	widget := (*s)[last]
	*s = (*s)[:last]
	return widget
}

func newSurface(stage *Stage) *surface {
	s := &surface{stage: stage, root: shape{}, anchor: canvas.NewRectangle(color.Transparent)}
	s.kept = map[identity]any{}
	s.keptBefore = map[identity]any{}
	s.textAreas = map[string]int{}
	s.ExtendBaseWidget(s)
	return s
}

func (s *surface) repaint() {
	size := s.Size()
	s.palette = currentPalette()
	s.top = 0
	s.bottom = size.Height
	if s.scroller != nil {
		s.top = s.scroller.Offset.Y
		s.bottom = s.top + s.scroller.Size().Height
	}
	// Fyne may be walking the last list of objects, so this one is new.
	before := s.objects
	s.objects = make([]fyne.CanvasObject, 0, len(before)+1)
	s.objects = append(s.objects, s.anchor)
	// keptBefore is empty between paintings, so the swap leaves kept empty.
	s.kept, s.keptBefore = s.keptBefore, s.kept
	s.rects.used = 0
	s.texts.used = 0
	s.images.used = 0
	s.scope = identity{}
	clear(s.textAreas)

	s.root.paint(s, box{0, 0, size.Width, size.Height})
	for _, paint := range s.above {
		paint()
	}
	s.above = nil

	for _, gone := range s.keptBefore {
		release(gone)
	}
	clear(s.keptBefore)
	if s.dirty || !slices.Equal(before, s.objects) {
		s.dirty = false
		s.stage.window.Canvas().Refresh(s.anchor)
	}
}

// keep gives the part that was made for this identity before, or a new one.
func keep[T any](s *surface, id identity, create func() T) T {
	part, known := s.keptBefore[id].(T)
	if known {
		delete(s.keptBefore, id)
	} else {
		part = create()
	}
	s.kept[id] = part
	return part
}

func (s *surface) nextIdentity() identity {
	s.scope.n++
	// An identity is taken already when two rows have the same key.
	for s.kept[s.scope] != nil {
		s.scope.n++
	}
	return s.scope
}

// release lets go of the pointer and the focus for a part that is no longer painted.
func release(part any) {
	switch part := part.(type) {
	case *spot:
		part.release()
	case *textArea:
		part.release()
	case *scroller:
		part.content.release()
		part.content.stage.spareScrollers.give(part)
	}
}

func (s *surface) release() {
	for _, part := range s.kept {
		release(part)
	}
	clear(s.kept)
	s.root = shape{}
	s.objects = nil
}

// inView reports whether any of b is scrolled into view.
func (s *surface) inView(b box) bool { return b.y+b.h >= s.top && b.y <= s.bottom }

// snap moves a length onto the screen's pixels, so that edges and text are sharp.
func (s *surface) snap(v float32) float32 {
	scale := s.stage.scale
	return float32(math.Round(float64(v*scale))) / scale
}

func (s *surface) place(object fyne.CanvasObject, b box) {
	at := fyne.NewPos(s.snap(b.x), s.snap(b.y))
	size := fyne.NewSize(s.snap(b.x+b.w)-at.X, s.snap(b.y+b.h)-at.Y)
	if object.Position() != at || object.Size() != size {
		object.Move(at)
		object.Resize(size)
		s.dirty = true
	}
	s.objects = append(s.objects, object)
}

func (s *surface) fill(b box, radius float32, fill color.NRGBA) {
	s.frame(b, radius, fill, color.NRGBA{}, 0)
}

func (s *surface) frame(b box, radius float32, fill, stroke color.NRGBA, strokeWidth float32) {
	if !s.inView(b) || b.w <= 0 || b.h <= 0 {
		return
	}
	// What reaches far out of view is cut, since it would be drawn pixel by pixel.
	top := max(b.y, s.top-4*cardRadius)
	bottom := min(b.y+b.h, s.bottom+4*cardRadius)
	b.y = top
	b.h = bottom - top
	if radius == 0 || b.h < 8*radius || fill.A != 0xff {
		s.rectangle(b, radius, fill, stroke, strokeWidth)
		return
	}
	// Without a GPU, each pixel of a rounded shape costs more than one of a plain shape. So a
	// card is two rounded ends, joined by a plain middle and two edges.
	end := 2*radius + 2
	s.rectangle(box{b.x, b.y, b.w, end}, radius, fill, stroke, strokeWidth)
	s.rectangle(box{b.x, b.y + b.h - end, b.w, end}, radius, fill, stroke, strokeWidth)
	middle := b.inset(0, end/2)
	s.fill(middle, 0, fill)
	s.fill(box{b.x, middle.y, strokeWidth, middle.h}, 0, stroke)
	s.fill(box{b.x + b.w - strokeWidth, middle.y, strokeWidth, middle.h}, 0, stroke)
}

func (s *surface) rectangle(b box, radius float32, fill, stroke color.NRGBA, strokeWidth float32) {
	radius = min(radius, b.w/2, b.h/2)
	r := s.rects.next()
	if r.FillColor != fill || r.StrokeColor != stroke || r.StrokeWidth != strokeWidth || r.CornerRadius != radius {
		r.FillColor = fill
		r.StrokeColor = stroke
		r.StrokeWidth = strokeWidth
		r.CornerRadius = radius
		s.dirty = true
	}
	s.place(r, b)
}

func (s *surface) text(b box, text string, f font, c color.NRGBA) {
	t := s.texts.next()
	if t.Text != text || t.TextSize != f.size || t.TextStyle != f.style || t.Color != c {
		// Fyne keeps a text's texture by its content, so the text needs no Refresh.
		t.Text = text
		t.TextSize = f.size
		t.TextStyle = f.style
		t.Color = c
		s.dirty = true
	}
	s.place(t, b)
}

// image shows a picture that never changes, with its pixels kept square.
func (s *surface) image(b box, picture image.Image) {
	i := s.images.next()
	s.place(i, b)
	if i.Image != picture {
		i.Image = picture
		i.ScaleMode = canvas.ImageScalePixels
		s.dirty = true
		i.Refresh()
	}
}

func (s *surface) CreateRenderer() fyne.WidgetRenderer { return surfaceRenderer{s} }

type surfaceRenderer struct{ *surface }

func (r surfaceRenderer) Destroy()                     {}
func (r surfaceRenderer) MinSize() fyne.Size           { return r.minSize }
func (r surfaceRenderer) Objects() []fyne.CanvasObject { return r.objects }
func (r surfaceRenderer) Layout(fyne.Size)             { r.Refresh() }
func (r surfaceRenderer) Refresh() {
	if r.scroller == nil {
		r.stage.Repaint()
	}
}
