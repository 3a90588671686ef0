package kit

import "unicode/utf8"

// Marked is a Label of one line with a wash behind parts of it, as a search shows its words. Each mark
// is a start and an end, in bytes.
func Marked(label *Label, marks [][2]int) Node {
	if absent(label) {
		return nil
	}
	characters := func(bytes int) int { return utf8.RuneCountInString(label.text[:clamp(bytes, 0, len(label.text))]) }
	return painted{label, func(s *surface, b box) {
		at := b.leading(b.w, label.lineHeight())
		for _, line := range label.lines(b.w) {
			for _, mark := range marks {
				marked := span{characters(mark[0]), characters(mark[1])}
				if marked.overlaps(line.span) {
					left := line.xOf(marked.from)
					s.fill(box{at.x + left - 1, at.y, line.xOf(marked.to) - left + 2, at.h}, 3, s.translucent(Warn, 0x48))
				}
			}
		}
		label.paint(s, b)
	}}
}

// Scrolled is how far the page is scrolled down.
func (st *Stage) Scrolled() float32 {
	if st.scroller == nil {
		return 0
	}
	return st.scroller.Offset.Y
}

// ScrollTo draws the page as it now is, and scrolls it that far down.
func (st *Stage) ScrollTo(y float32) {
	st.Redraw()
	if st.scroller != nil {
		st.scroller.scrollTo(y)
	}
}
