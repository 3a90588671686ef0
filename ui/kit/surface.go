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
type surface struct {
	widget.BaseWidget
	palette
	stage *Stage
	// scroller holds the surface, unless it is a whole layer of the window.
	scroller *scroller
	root     Node
	least    fyne.Size
	// top and bottom bound what is in view.
	top, bottom float32

	objects, before []fyne.CanvasObject
	// anchor is refreshed to ask for a repaint. Refreshing the surface would reload every image.
	anchor *canvas.Rectangle
	dirty  bool
	rects  pool[canvas.Rectangle]
	texts  pool[canvas.Text]
	images pool[canvas.Image]

	// kept holds the parts that have a state of their own, for as long as they are painted.
	kept, keptBefore map[identity]any
	scope            identity
	// listing is set while the rows of a List are painted.
	listing bool
	// above is painted last, over the rest.
	above []func()
}

// identity tells the parts of a Keyed Node apart, by their order.
type identity struct {
	key string
	n   int
}

type pool[T any] struct {
	items []*T
	used  int
}

func (p *pool[T]) next() *T {
	if p.used++; p.used > len(p.items) {
		p.items = append(p.items, new(T))
	}
	return p.items[p.used-1]
}

// spares are widgets for use again. Fyne would hold on to each dropped one for a minute.
type spares[T any] []T

func (s *spares[T]) give(widget T) { *s = append(*s, widget) }

func (s *spares[T]) take(create func() T) (widget T) {
	if len(*s) == 0 {
		return create()
	}
	widget, *s = (*s)[len(*s)-1], (*s)[:len(*s)-1]
	return widget
}

func newSurface(stage *Stage) *surface {
	s := &surface{stage: stage, root: shape{}, anchor: canvas.NewRectangle(color.Transparent)}
	s.kept, s.keptBefore = map[identity]any{}, map[identity]any{}
	s.ExtendBaseWidget(s)
	return s
}

func (s *surface) repaint() {
	size := s.Size()
	s.palette, s.top, s.bottom = currentPalette(), 0, size.Height
	if s.scroller != nil {
		s.top = s.scroller.Offset.Y
		s.bottom = s.top + s.scroller.Size().Height
	}
	// Fyne may be walking the last list of objects, so this one is new.
	s.before, s.objects = s.objects, append(make([]fyne.CanvasObject, 0, len(s.objects)+1), s.anchor)
	s.kept, s.keptBefore = s.keptBefore, s.kept
	s.rects.used, s.texts.used, s.images.used, s.scope = 0, 0, 0, identity{}

	s.root.paint(s, box{0, 0, size.Width, size.Height})
	for _, paint := range s.above {
		paint()
	}
	s.above = nil

	for _, gone := range s.keptBefore {
		release(gone)
	}
	clear(s.keptBefore)
	if s.dirty || !slices.Equal(s.before, s.objects) {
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
	for s.kept[s.scope] != nil { // Two rows with one key.
		s.scope.n++
	}
	return s.scope
}

// release lets go of the pointer and the focus for a part that is no longer painted.
func release(part any) {
	switch part := part.(type) {
	case *spot:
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
	s.root, s.objects, s.before = shape{}, nil, nil
}

func (s *surface) sees(b box) bool { return b.y+b.h >= s.top && b.y <= s.bottom }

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
	if !s.sees(b) || b.w <= 0 || b.h <= 0 {
		return
	}
	// What reaches far out of view is cut, since it would be drawn pixel by pixel.
	top, bottom := max(b.y, s.top-4*cardRadius), min(b.y+b.h, s.bottom+4*cardRadius)
	b.y, b.h = top, bottom-top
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
	r, radius := s.rects.next(), min(radius, b.w/2, b.h/2)
	if r.FillColor != fill || r.StrokeColor != stroke || r.StrokeWidth != strokeWidth || r.CornerRadius != radius {
		r.FillColor, r.StrokeColor, r.StrokeWidth, r.CornerRadius, s.dirty = fill, stroke, strokeWidth, radius, true
	}
	s.place(r, b)
}

func (s *surface) text(b box, text string, f font, c color.NRGBA) {
	t := s.texts.next()
	if t.Text != text || t.TextSize != f.size || t.TextStyle != f.style || t.Color != c {
		// Fyne keeps a text's texture by its content, so none has to be dropped.
		t.Text, t.TextSize, t.TextStyle, t.Color, s.dirty = text, f.size, f.style, c, true
	}
	s.place(t, b)
}

// image shows a picture that never changes, with its pixels kept square.
func (s *surface) image(b box, picture image.Image) {
	i := s.images.next()
	s.place(i, b)
	if i.Image != picture {
		i.Image, i.ScaleMode, s.dirty = picture, canvas.ImageScalePixels, true
		i.Refresh()
	}
}

func (s *surface) CreateRenderer() fyne.WidgetRenderer { return surfaceRenderer{s} }

type surfaceRenderer struct{ *surface }

func (r surfaceRenderer) Destroy()                     {}
func (r surfaceRenderer) MinSize() fyne.Size           { return r.least }
func (r surfaceRenderer) Objects() []fyne.CanvasObject { return r.objects }
func (r surfaceRenderer) Layout(fyne.Size)             { r.Refresh() }
func (r surfaceRenderer) Refresh() {
	if r.scroller == nil {
		r.stage.Repaint()
	}
}
