package kit

import (
	"math"

	"fyne.io/fyne/v2"
)

const (
	smallSize = 12
	bodySize  = 13
	// longestLine is more characters than any screen shows on a line. It bounds what is measured.
	longestLine = 500
)

type font struct {
	size  float32
	style fyne.TextStyle
}

func (f font) lineHeight() float32 { return float32(math.Ceil(float64(f.size) * 1.38)) }

func (f font) measure(text string) float32 {
	return float32(math.Ceil(float64(fyne.MeasureText(text, f.size, f.style).Width)))
}

// baseline is how far under the middle of a line the letters stand.
func (f font) baseline() float32 {
	size, baseline := fyne.CurrentApp().Driver().RenderedTextSize("x", f.size, f.style, nil)
	return baseline - size.Height/2
}

// Label is text that is shown as it is given, and is never read as markup. It is one line that ends
// in an ellipsis, unless it wraps. One that wraps can be selected, unless it is part of a button. An
// empty Label takes no room.
type Label struct {
	text string
	// styles has the style of each byte of the text, or is empty if all of it is plain.
	styles string
	font
	tone Tone
	// align is the share of a line's spare width that goes before it.
	align    float32
	maxLines int
}

// Text is body text.
func Text(text string) *Label { return &Label{text: text, font: font{size: bodySize}, maxLines: 1} }

// Prose is long text, which wraps and can be selected. Add Mono for code.
func Prose(text string) *Label { return Text(text).Wrap() }

// Note is small, muted text.
func Note(text string) *Label { return Text(text).Size(smallSize).Tone(Muted) }

// Heading names a card or a row.
func Heading(text string) *Label { return Text(text).Size(14).Bold() }

// Title names a page.
func Title(text string) *Label { return Text(text).Size(20).Bold() }

// Figure is a card's one large number.
func Figure(text string) *Label { return Text(text).Size(26).Bold() }

// Size sets the type size.
func (l *Label) Size(size float32) *Label {
	l.size = size
	return l
}

// Tone sets the colour.
func (l *Label) Tone(tone Tone) *Label {
	l.tone = tone
	return l
}

// Bold sets it in bold.
func (l *Label) Bold() *Label {
	l.style.Bold = true
	return l
}

// Mono sets it as code.
func (l *Label) Mono() *Label {
	l.style.Monospace = true
	l.size = bodySize
	return l
}

// Right aligns it to the right.
func (l *Label) Right() *Label {
	l.align = 1
	return l
}

// Centre centres each line.
func (l *Label) Centre() *Label {
	l.align = 0.5
	return l
}

// Wrap lets it take as many lines as it needs, and keeps its line breaks.
func (l *Label) Wrap() *Label { return l.Lines(math.MaxInt) }

// Lines wraps it to at most that many lines.
func (l *Label) Lines(most int) *Label {
	l.maxLines = most
	return l
}

func (l *Label) width() (w float32) {
	for _, line := range l.lines(math.MaxFloat32) {
		w = max(w, line.width)
	}
	return w
}

func (l *Label) height(w float32) float32 {
	if l.maxLines == 1 {
		return l.lineHeight()
	}
	return float32(len(l.lines(w))) * l.lineHeight()
}

func (l *Label) paint(s *surface, b box) {
	if l.maxLines == 1 {
		b = b.leading(b.w, l.lineHeight())
	}
	if l.maxLines > 1 && s.area == nil {
		s.selectable(b, func() { l.paintLines(s, b) })
	} else {
		l.paintLines(s, b)
	}
}

func (l *Label) paintLines(s *surface, b box) {
	var selected span
	if s.area != nil {
		selected = s.area.add(l, b)
	}
	if !s.inView(b) {
		return
	}
	for i, line := range l.lines(b.w) {
		at := l.lineBox(b, i, line)
		if !s.inView(at) {
			continue
		}
		if selected.overlaps(line.span) {
			left := line.xOf(selected.from)
			s.fill(box{at.x + left, at.y, line.xOf(selected.to) - left, at.h}, 0, s.translucent(Accent, 0x50))
		}
		for _, run := range line.runs {
			l.paintRun(s, box{at.x + run.x, at.y, run.width, at.h}, run)
		}
	}
}

// lineBox is where the line of that index lies when the Label is painted in b.
func (l *Label) lineBox(b box, index int, line line) box {
	step := l.lineHeight()
	return box{b.x + (b.w-line.width)*l.align, b.y + float32(index)*step, line.width, step}
}

func (l *Label) paintRun(s *surface, b box, run run) {
	if run.code {
		wash := s.color(l.tone)
		wash.A = 0x18
		s.fill(b.inset(-codePadding, 0.5), 4, wash)
		b.y += l.baseline() - run.baseline()
	}
	s.text(b, run.text, run.font, s.color(l.tone))
}
