package kit

import "image/color"

// ButtonNode is a button.
type ButtonNode struct {
	label string
	icon  Icon
	tip   string
	press func()
	tone  Tone
	// filled and quiet are the two looks other than the outlined one.
	filled, quiet bool
}

// Button runs press when it is clicked, or on Space or Enter. With a nil press it is greyed out.
func Button(label string, press func()) *ButtonNode { return &ButtonNode{label: label, press: press} }

// Icon puts an icon before the label.
func (c *ButtonNode) Icon(icon Icon) *ButtonNode {
	c.icon = icon
	return c
}

// Tip explains it while the pointer or the focus is on it.
func (c *ButtonNode) Tip(tip string) *ButtonNode {
	c.tip = tip
	return c
}

// Primary marks the one thing to do next.
func (c *ButtonNode) Primary() *ButtonNode {
	c.filled = true
	c.tone = onBrand
	return c
}

// Danger marks what cannot be undone.
func (c *ButtonNode) Danger() *ButtonNode {
	c.tone = Bad
	return c
}

// Quiet drops the outline, for a button that recurs in every row.
func (c *ButtonNode) Quiet() *ButtonNode {
	c.quiet = true
	if c.tone == Plain {
		c.tone = Muted
	}
	return c
}

// Enabled greys it out unless on.
func (c *ButtonNode) Enabled(on bool) *ButtonNode {
	if !on {
		c.press = nil
	}
	return c
}

func (c *ButtonNode) content() Node {
	tone := c.tone
	if c.press == nil {
		tone = Faint
	}
	label := Text(c.label)
	label.style.Bold = c.filled
	return Row(If(c.icon != "", Mark(c.icon, tone)), label.Tone(tone)).Gap(5)
}

func (c *ButtonNode) width() float32 {
	switch {
	case c.label == "":
		return controlHeight
	case c.quiet:
		return c.content().width() + 16
	default:
		return c.content().width() + 24
	}
}

func (c *ButtonNode) height(float32) float32 { return controlHeight }

func (c *ButtonNode) paint(s *surface, b box) {
	b = b.leading(c.width(), controlHeight)
	t := s.control(b, controlRadius, behaviour{press: c.press})
	if !s.inView(b) {
		return
	}
	switch {
	case c.filled && c.press != nil:
		s.fill(b, controlRadius, s.solid(Accent))
	case c.tone == Bad && !c.quiet && c.press != nil:
		s.frame(b, controlRadius, s.color(Paper), s.translucent(Bad, 0x70), 1)
	case !c.quiet:
		s.frame(b, controlRadius, s.color(Paper), s.translucent(Faint, 0x80), 1)
	}
	if t.hovered() && c.press != nil {
		s.fill(b, controlRadius, s.translucent(Plain, hoverAlpha))
	}
	Centre(c.content()).paint(s, b.inset(6, 0))
	s.tip(t, b, c.tip)
}

const hoverAlpha = 0x10

// Tap makes a whole row a button. Buttons inside it keep their own presses.
func Tap(press func(), node Node) Node {
	return painted{node, func(s *surface, b box) {
		t := s.control(b, controlRadius, behaviour{press: press})
		if t.hovered() && press != nil {
			s.fill(b, controlRadius, s.translucent(Plain, hoverAlpha*2/3))
		}
		s.paintInButton(node, b)
	}}
}

// paintInButton paints what takes the pointer as a whole, so that none of its text can be selected.
func (s *surface) paintInButton(node Node, b box) {
	outer := s.inButton
	s.inButton = true
	node.paint(s, b)
	s.inButton = outer
}

// SkipTab keeps the Tab key from stopping at the controls in a Node. It is for those with keys of their own.
func SkipTab(node Node) Node {
	return painted{node, func(s *surface, b box) {
		outer := s.skipTab
		s.skipTab = true
		node.paint(s, b)
		s.skipTab = outer
	}}
}

// Link is text that acts when it is clicked.
func Link(label *Label, press func()) Node {
	label.Tone(Accent)
	return painted{label, func(s *surface, b box) {
		b.w = min(b.w, label.width())
		t := s.control(b, 2, behaviour{press: press})
		if t.hovered() {
			s.fill(box{b.x, b.y + b.h - 1, b.w, 1}, 0, s.color(Accent))
		}
		s.paintInButton(label, b)
	}}
}

// Tip explains a Node while the pointer is on it.
func Tip(tip string, node Node) Node {
	if absent(node) || tip == "" {
		return node
	}
	return painted{node, func(s *surface, b box) {
		t := s.spot(s.nextIdentity(), b, behaviour{})
		s.tip(t, b, tip)
		node.paint(s, b)
	}}
}

func (s *surface) tip(t *spot, b box, tip string) {
	if tip != "" && (t.hovered() || t.focused) {
		s.bubble(b, tip)
	}
}

// bubble shows text over b, or under it where there is no room.
func (s *surface) bubble(b box, text string) {
	if !s.stage.paintingTop {
		return
	}
	s.above = append(s.above, func() {
		content := Pad(9, 5, Note(text).Tone(Page).Lines(8))
		w := min(content.width(), 320, s.Size().Width-16)
		at := b.centre(w, content.height(w))
		at.x = clamp(at.x, 8, s.Size().Width-w-8)
		at.y = b.y - at.h - 6
		if at.y < s.top {
			at.y = b.y + b.h + 6
		}
		at.y = min(at.y, s.bottom-at.h-4)
		s.fill(at, controlRadius, s.color(Plain))
		s.paintInButton(content, at)
	})
}

// Switch is on or off, and asks for the other when it is pressed.
func Switch(on bool, set func(bool)) Node {
	const w, h = 34, 20
	return Width(w, painted{shape{w: w, h: h}, func(s *surface, b box) {
		b = b.leading(w, h)
		s.control(b, h/2, behaviour{press: func() { set(!on) }})
		track := s.translucent(Faint, 0x90)
		knob := box{b.x, b.y, h, h}.inset(2, 2)
		if on {
			track = s.solid(Accent)
			knob.x = knob.x + w - h
		}
		s.fill(b, h/2, track)
		s.fill(knob, h/2, color.NRGBA{0xff, 0xff, 0xff, 0xff})
	}})
}

// Segments offers a few choices side by side.
func Segments[T comparable](choices []T, chosen T, label func(T) string, pick func(T)) Node {
	cells := Each(choices, func(choice T) Node {
		text := Text(label(choice)).Tone(Muted).Centre()
		cell := Tap(func() { pick(choice) }, Pad(10, 3, text))
		if choice != chosen {
			return cell
		}
		text.Tone(Plain)
		return painted{cell, func(s *surface, b box) {
			s.frame(b, controlRadius-1, s.color(Paper), s.translucent(Faint, 0x60), 1)
			cell.paint(s, b)
		}}
	})
	row := Pad(2, 2, Row(cells...).Gap(0))
	return painted{row, func(s *surface, b box) {
		b = b.leading(row.width(), controlHeight)
		s.fill(b, controlRadius+1, s.color(Track))
		row.paint(s, b)
	}}
}
