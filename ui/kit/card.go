package kit

// Card is a Column on a sheet of paper.
func Card(children ...Node) Node { return Outlined(Border, children...) }

// Outlined is a Card whose edge draws the eye.
func Outlined(edge Tone, children ...Node) Node {
	return onPaper(edge, Pad(cardPadding+2, cardPadding, Column(children...)))
}

// Sheet is the paper of a Card with no margin, for rows that run from edge to edge.
func Sheet(content Node) Node { return onPaper(Border, content) }

func onPaper(edge Tone, content Node) Node {
	return behind(content, func(s *surface, b box) { s.frame(b, cardRadius, s.color(Paper), s.solid(edge), 1) })
}

// Section is a Card under a heading, and nothing when it has no content.
func Section(title string, children ...Node) Node {
	return If(len(present(children)) > 0, Card(Heading(title), Column(children...)))
}

// Fill paints a surface's tone behind a Node.
func Fill(tone Tone, radius float32, node Node) Node {
	return behind(node, func(s *surface, b box) { s.fill(b, radius, s.color(tone)) })
}

// Tint paints a thin wash of a tone behind a Node.
func Tint(tone Tone, node Node) Node {
	return behind(node, func(s *surface, b box) { s.fill(b, controlRadius, s.translucent(tone, 0x20)) })
}

func behind(node Node, draw func(*surface, box)) Node {
	if absent(node) {
		return nil
	}
	return painted{node, func(s *surface, b box) {
		draw(s, b)
		node.paint(s, b)
	}}
}

// Rule is a hairline across a Column.
func Rule() Node {
	return shape{h: 1, draw: func(s *surface, b box) { s.fill(b, 0, s.color(Border)) }}
}

// Rows is a Column with a Rule between its rows.
func Rows(rows ...Node) *Stack {
	var ruled []Node
	for i, row := range present(rows) {
		ruled = append(ruled, If(i > 0, Rule()), row)
	}
	return Column(ruled...)
}

// Entry is the usual row of a list: a mark, a title over a note, and what follows at the right.
func Entry(lead Node, title, note string, trailing ...Node) Node {
	words := Column(Text(title), Note(note)).Gap(0)
	cells := append([]Node{lead, Grow(words)}, trailing...)
	return Row(cells...).Gap(10)
}

// Stat is a figure under its name.
func Stat(name, value string) Node { return Column(Note(name), Text(value).Size(16).Bold()).Gap(1) }

// Code is text as a terminal would show it.
func Code(text string) Node { return Fill(Page, controlRadius, Pad(10, 8, Prose(text).Mono())) }

// Chip is a word on a tint.
func Chip(text string, tone Tone) Node {
	if text == "" {
		return nil
	}
	const h = 21
	content := Pad(8, 2, Note(text).Tone(tone))
	return painted{content, func(s *surface, b box) {
		b = b.leading(content.width(), h)
		s.fill(b, h/2.0, s.translucent(tone, 0x22))
		content.paint(s, b)
	}}
}

// Dot is a small disc, as in a chart's legend.
func Dot(tone Tone) Node {
	return shape{8, 8, func(s *surface, b box) { s.fill(b.leading(8, 8), 4, s.solid(tone)) }}
}

// Banner is a message across the page, with what can be done about it.
func Banner(tone Tone, title, text string, actions ...Node) Node {
	icon := IconInfo
	if tone == Warn || tone == Bad {
		icon = IconAlert
	}
	words := Selectable(Column(Phrase(title).Bold().Wrap(), Phrase(text).Wrap()).Gap(2))
	cells := append([]Node{Mark(icon, tone), Grow(words)}, actions...)
	return Tint(tone, Pad(14, 10, Row(cells...).Gap(10)))
}

// Empty says why there is nothing to show, and what would change that.
func Empty(icon Icon, title, text string, actions ...Node) Node {
	badge := shape{52, 52, func(s *surface, b box) {
		s.fill(b, 26, s.color(Track))
		s.icon(b.centre(26, 26), icon, s.color(Muted))
	}}
	return EmptyWithPicture(badge, title, text, actions...)
}

// EmptyWithPicture is Empty under a picture of the caller's.
func EmptyWithPicture(picture Node, title, text string, actions ...Node) Node {
	return Pad(0, 44, Centre(Width(440, Column(
		Centre(picture),
		Text(title).Size(16).Bold().Centre().Wrap(),
		Phrase(text).Tone(Muted).Centre().Wrap(),
		If(len(present(actions)) > 0, Pad(0, 6, Centre(Flow(actions...)))),
	))))
}

// Loading says what is awaited, and how far it has come when total is not 0.
func Loading(text string, done, total int64) Node {
	return Pad(0, 44, Centre(Width(280, Column(
		Text(text).Tone(Muted).Centre(),
		If(total > 0, Meter(float64(done)/float64(max(total, 1)), Accent)),
	))))
}
