package kit

// Gauge is a bar that is partly full.
type Gauge struct {
	parts     []Part
	tick      *float64
	thickness float32
}

// Part is a stretch of a Gauge. Its Share is of the whole bar, from 0 to 1.
type Part struct {
	Share float64
	Tone  Tone
}

// Meter is a bar filled to that share, from 0 to 1. In a Row it needs Grow or Width.
func Meter(share float64, tone Tone) *Gauge { return Split(Part{share, tone}) }

// Split is a bar of several parts.
func Split(parts ...Part) *Gauge { return &Gauge{parts: parts, thickness: 8} }

// Tick marks a share, such as the time gone.
func (g *Gauge) Tick(share float64) *Gauge {
	g.tick = &share
	return g
}

// Thin makes it fit for a row of a list.
func (g *Gauge) Thin() *Gauge {
	g.thickness = 5
	return g
}

func (g *Gauge) width() float32         { return 80 }
func (g *Gauge) height(float32) float32 { return g.thickness + 6 }

func (g *Gauge) paint(s *surface, b box) {
	bar := b.leading(b.w, g.thickness)
	s.fill(bar, bar.h/2, s.color(Track))
	radius := bar.h / 2
	var gap float32
	if len(g.parts) > 1 {
		radius = 2
		gap = 1
	}
	x := bar.x
	for _, part := range g.parts {
		if part.Share > 0 {
			w := min(max(bar.w*clampShare(part.Share), 2*radius), bar.x+bar.w-x)
			s.fill(box{x, bar.y, w - gap, bar.h}, radius, s.solid(part.Tone))
			x += w
		}
	}
	if g.tick != nil {
		mark := box{bar.x + (bar.w-2)*clampShare(*g.tick), bar.y - 3, 2, bar.h + 6}
		s.fill(mark.inset(-1, 0), 0, s.color(Paper))
		s.fill(mark, 1, s.color(Plain))
	}
}

// clampShare keeps a share between 0 and 1.
func clampShare(share float64) float32 { return float32(clamp(share, 0, 1)) }
