package kit

// Markdown is what Claude or a reviewer wrote, with its headings, bullets, bold and code. It is
// selected as one text. Nothing in it can be clicked, and nothing is fetched.
func Markdown(source string) Node {
	var rows []Node
	blocks := parsedMarkdown(source)
	for i, b := range blocks {
		var above float32
		switch {
		case i == 0:
		case b.kind == headingBlock:
			above = 12
		case b.marker != "" && blocks[i-1].depth > 0:
			above = 3
		default:
			above = 8
		}
		rows = append(rows, Inset(above, 0, 0, 0, b.draw()))
	}
	return Selectable(Column(rows...).Gap(0))
}

// MarkdownLine is Markdown as one Label, for a row such as a session's last words. It keeps bold and
// code, and runs the text together on one line. Given Lines, it is the first lines of the text.
func MarkdownLine(source string) *Label {
	var joined styledText
	for i, b := range parsedMarkdown(source) {
		if i > 0 {
			joined.write("\n", 0)
		}
		if b.marker != "" {
			joined.write(b.marker+" ", 0)
		}
		joined.text = append(joined.text, b.text...)
		joined.styles = append(joined.styles, b.styles...)
	}
	label := Text(string(joined.text))
	label.styles = string(joined.styles)
	return label
}

// markdownBlocks remembers what texts were parsed into. Only the UI thread uses it.
var markdownBlocks memo[string, []block]

func parsedMarkdown(source string) []block {
	return markdownBlocks.get(source, func() []block { return parseMarkdown(source) })
}

func (b block) draw() Node {
	label := Prose(b.text)
	label.styles = b.styles
	var content Node = label
	switch {
	case b.kind == codeBlock:
		content = Code(b.text)
	case b.kind == headingBlock:
		label.Size(14)
	case b.quoted:
		content = behind(Inset(0, 0, 0, 12, label.Tone(Muted)), func(s *surface, b box) {
			s.fill(box{b.x, b.y, 3, b.h}, 1.5, s.color(Track))
		})
	}
	if b.depth == 0 {
		return content
	}
	const step, deepest = 20, 6
	marker := Text(b.marker).Tone(Muted).Right()
	indent := float32(step*min(b.depth, deepest) - 6)
	return Row(Width(max(indent, marker.width()), marker), Grow(content)).Gap(6).Top()
}
