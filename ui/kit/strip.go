package kit

// Strip is a row of bars, each a share of the full height, of which one is chosen. The pointer picks
// another, and so do the arrow keys and Enter.
type Strip struct {
	Height float32
	Bars   []Part
	Chosen int
	Pick   func(i int)
	Tip    func(i int) string
}

func (c Strip) width() float32         { return 240 }
func (c Strip) height(float32) float32 { return c.Height }

func (c Strip) paint(s *surface, b box) {
	const (
		widestSlot = 72
		gap        = 4
		radius     = 3
	)
	if len(c.Bars) == 0 {
		return
	}
	slot := min((b.w+gap)/float32(len(c.Bars)), widestSlot)
	b.w = slot*float32(len(c.Bars)) - gap
	var t *spot
	pointedAt := func() int { return min(t.step, len(c.Bars)-1) }
	t = s.control(b, radius, behaviour{steps: len(c.Bars), press: func() { c.Pick(pointedAt()) }})
	for i, bar := range c.Bars {
		column := box{b.x + float32(i)*slot, b.y, slot - gap, b.h}
		ink := s.translucent(bar.Tone, 0x58)
		if i == pointedAt() && (t.hovered() || t.focused) {
			ink = s.translucent(bar.Tone, 0xa0)
			s.bubble(column, c.Tip(i))
		}
		if i == c.Chosen {
			ink = s.solid(bar.Tone)
		}
		h := max(column.h*clampShare(bar.Share), radius)
		s.fill(column, radius, s.translucent(Plain, hoverAlpha/2))
		s.fill(box{column.x, column.y + column.h - h, column.w, h}, radius, ink)
	}
}
