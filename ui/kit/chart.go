package kit

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/srwiley/rasterx"
	fix "golang.org/x/image/math/fixed"
)

// Point is a value of a Line. X runs from 0 to 1.
type Point struct {
	X, Y   float64
	Marked bool
}

// Line is a chart of values over time, with the area under them tinted.
type Line struct {
	Height float32
	Points []Point
	// Top is the value at the top edge. Left at 0, the chart fits the points.
	Top  float64
	Tone Tone
	// Ceiling rules a line along the top edge, for a Top that is a limit.
	Ceiling bool
	// Ahead carries the line on in dashes, as a forecast.
	Ahead []Point
	// Tip describes the point that the pointer or the arrow keys are on.
	Tip func(i int) string
}

// Spread spaces values evenly.
func Spread(values []float64) []Point {
	points := make([]Point, len(values))
	for i, value := range values {
		points[i] = Point{X: float64(i) / float64(max(len(values)-1, 1)), Y: value}
	}
	return points
}

func (l Line) width() float32         { return 120 }
func (l Line) height(float32) float32 { return l.Height }

// plot is a Line's picture, with what it was drawn from. It is drawn again only when that changes.
type plot struct {
	corners, ahead []Point
	size           image.Point
	color          color.NRGBA
	picture        image.Image
}

func (l Line) paint(s *surface, b box) {
	const margin = 4
	// mostSteps bounds the presses of an arrow key that cross the chart.
	const mostSteps = 60
	if len(l.Points) == 0 {
		return
	}
	t := s.control(b, 4, behaviour{steps: min(len(l.Points)*2, mostSteps)})
	drawn := keep(s, s.nextIdentity(), func() *plot { return &plot{} })
	if !s.inView(b) {
		return
	}
	top := l.Top
	for _, p := range l.Points {
		top = max(top, p.Y, math.SmallestNonzeroFloat32)
	}
	area := b.inset(margin, margin)
	at := func(p Point) box {
		return box{x: area.x + area.w*clampShare(p.X), y: area.y + area.h*(1-clampShare(p.Y/top))}
	}
	s.fill(box{area.x, area.y + area.h, area.w, 1}, 0, s.color(Border))
	if l.Ceiling {
		s.fill(box{area.x, area.y, area.w, 1}, 0, s.color(Border))
	}

	next := plot{size: image.Pt(s.pixels(b.w), s.pixels(b.h)), color: s.solid(l.Tone), picture: drawn.picture}
	inPicture := func(points []Point) (corners []Point) {
		for _, p := range points {
			corners = append(corners, Point{X: float64(at(p).x - b.x), Y: float64(at(p).y - b.y)})
		}
		return corners
	}
	next.corners = inPicture(l.Points)
	next.ahead = inPicture(l.Ahead)
	sameShape := slices.Equal(next.corners, drawn.corners) && slices.Equal(next.ahead, drawn.ahead)
	if next.size != drawn.size || next.color != drawn.color || !sameShape {
		next.picture = l.draw(s, next, box{margin, margin, area.w, area.h})
		*drawn = next
	}
	s.image(b, drawn.picture)

	dot := func(p Point, tone Tone) { s.frame(at(p).inset(-4, -4), 4, s.solid(tone), s.color(Paper), 1) }
	nearest := 0
	pickedX := float64(t.step) / float64(t.steps-1)
	for i, p := range l.Points {
		if p.Marked {
			s.fill(box{at(p).x, area.y, 1, area.h}, 0, s.translucent(Purple, 0x80))
			dot(p, Purple)
		}
		if math.Abs(p.X-pickedX) <= math.Abs(l.Points[nearest].X-pickedX) {
			nearest = i
		}
	}
	if !t.hovered() && !t.focused {
		dot(l.Points[len(l.Points)-1], l.Tone)
		return
	}
	dot(l.Points[nearest], Plain)
	s.bubble(at(l.Points[nearest]).inset(-4, -4), l.Tip(nearest))
}

func (l Line) draw(s *surface, p plot, area box) image.Image {
	picture := image.NewRGBA(image.Rectangle{Max: p.size})
	scale := float64(s.stage.scale)
	transform := rasterx.Identity.Scale(scale, scale)
	first := p.corners[0]
	last := p.corners[len(p.corners)-1]
	if len(p.ahead) > 0 {
		pen := rasterx.NewDasher(scanner(picture))
		pen.SetStroke(fix.Int26_6(1.5*scale*64), 4<<6, rasterx.RoundCap, rasterx.RoundCap, rasterx.RoundGap, rasterx.Round, []float64{3 * scale, 4 * scale}, 0)
		pen.SetColor(p.color)
		pathThrough(last, p.ahead).AddTo(&rasterx.MatrixAdder{Adder: pen, M: transform})
		pen.Draw()
	}
	line := pathThrough(first, p.corners[1:])
	floor := float64(area.y + area.h)
	under := slices.Clone(line)
	under.Line(rasterx.ToFixedP(last.X, floor))
	under.Line(rasterx.ToFixedP(first.X, floor))
	under.Stop(true)
	brush := rasterx.NewFiller(scanner(picture))
	brush.SetColor(s.translucent(l.Tone, 0x28))
	under.AddTo(&rasterx.MatrixAdder{Adder: brush, M: transform})
	brush.Draw()
	stroke(picture, line, transform, 2*scale, p.color)
	return picture
}

func pathThrough(start Point, corners []Point) (path rasterx.Path) {
	path.Start(rasterx.ToFixedP(start.X, start.Y))
	for _, corner := range corners {
		path.Line(rasterx.ToFixedP(corner.X, corner.Y))
	}
	return path
}

// Bars is a chart with a bar for each value, over a scale.
type Bars struct {
	Height float32
	Values []float64
	// Scale writes a value of the scale, Label names a bar, and Tip describes it.
	Scale      func(float64) string
	Label, Tip func(i int) string
}

func (c Bars) width() float32         { return 240 }
func (c Bars) height(float32) float32 { return c.Height }

func (c Bars) paint(s *surface, b box) {
	const (
		axis       = 58 // the width of the scale at the left
		line       = 17 // the height of a label
		labelWidth = 84
		widestBar  = 56
	)
	if len(c.Values) == 0 {
		return
	}
	area := box{b.x + axis, b.y + line/2.0, b.w - axis, b.h - line*1.5 - 4}
	t := s.control(area, 4, behaviour{steps: len(c.Values)})
	if !s.inView(b) {
		return
	}
	top := roundUp(slices.Max(c.Values))
	for _, share := range []float32{0, 0.5, 1} {
		y := area.y + area.h*(1-share)
		s.fill(box{area.x, y, area.w, 1}, 0, s.color(Border))
		Note(c.Scale(top*float64(share))).Size(11).Right().paint(s, box{b.x, y - line/2.0, axis - 8, line})
	}
	slot := area.w / float32(len(c.Values))
	labelEvery := int(math.Ceil(float64(labelWidth / slot)))
	for i, value := range c.Values {
		column := box{area.x + float32(i)*slot, area.y, slot, area.h}
		w := slot
		if slot >= 4 {
			w = min(slot*0.72, widestBar)
		}
		h := area.h * clampShare(value/top)
		if value > 0 {
			h = max(h, 1)
		}
		bar := box{column.x + (slot-w)/2, area.y + area.h - h, w, h}
		ink := s.solid(Accent)
		if i == t.step && (t.hovered() || t.focused) {
			s.fill(column, 0, s.translucent(Plain, hoverAlpha))
			s.bubble(bar, c.Tip(i))
			ink = s.color(Plain)
		}
		s.fill(bar, float32(min(int(w/4), 3)), ink)
		label := column.centre(slot*float32(labelEvery)-6, line)
		label.y = b.y + b.h - line
		hasLabel := i%labelEvery == labelEvery/2
		if hasLabel && label.x+label.w <= b.x+b.w {
			Note(c.Label(i)).Size(11).Centre().paint(s, label)
		}
	}
}

// roundUp gives the top of a scale: a round number, no less than value, whose half is round too.
func roundUp(value float64) float64 {
	if value <= 0 {
		return 1
	}
	power := math.Pow(10, math.Floor(math.Log10(value)))
	steps := []float64{1, 2, 3, 4, 6, 8, 10}
	at, _ := slices.BinarySearch(steps, value/power)
	return steps[min(at, len(steps)-1)] * power
}
