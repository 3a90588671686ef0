package kit

import (
	"math"
	"sort"
	"strings"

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

// Label is plain text, never markup. It is one line that ends in an ellipsis, unless it wraps.
// An empty Label takes no room.
type Label struct {
	text string
	font
	tone Tone
	// align is the share of a line's spare width that goes before it.
	align    float32
	maxLines int
}

// Text is body text.
func Text(text string) *Label { return &Label{text: text, font: font{size: bodySize}, maxLines: 1} }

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
		w = max(w, l.measure(line))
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
	if !s.inView(b) {
		return
	}
	lines := l.lines(b.w)
	step := l.lineHeight()
	if l.maxLines == 1 {
		b = b.leading(b.w, step)
	}
	for i, line := range lines {
		at := box{b.x, b.y + float32(i)*step, b.w, step}
		if line != "" && s.inView(at) {
			at.w = l.measure(line)
			at.x += (b.w - at.w) * l.align
			s.text(at, line, l.font, s.color(l.tone))
		}
	}
}

// lineBreakKey is all that decides how a text is broken into lines.
type lineBreakKey struct {
	text string
	font
	width    float32
	maxLines int
}

// lineBreaks remembers how texts were broken into lines. Only the UI thread uses it.
var lineBreaks memo[lineBreakKey, []string]

// lines gives the text as it is shown at a width.
func (l *Label) lines(width float32) []string {
	key := lineBreakKey{l.text, l.font, width, l.maxLines}
	return lineBreaks.get(key, func() []string { return l.breakLines(width) })
}

func (l *Label) breakLines(width float32) []string {
	text := strings.TrimRight(l.text, "\n")
	text = strings.NewReplacer("\t", "    ", "\r", "").Replace(text)
	var lines []string
	rest := []rune(text)
	for len(rest) > 0 {
		if len(lines) == l.maxLines-1 {
			return append(lines, l.ellipsis(rest, width))
		}
		var line string
		line, rest = l.breakLine(rest, width)
		lines = append(lines, line)
	}
	return lines
}

// fit counts the characters of text that fit the width along with the suffix.
func (f font) fit(text []rune, suffix string, width float32) int {
	return sort.Search(len(text), func(n int) bool { return f.measure(string(text[:n+1])+suffix) > width+roundingError })
}

func (f font) ellipsis(text []rune, width float32) string {
	line := strings.ReplaceAll(string(text[:min(len(text), longestLine)]), "\n", " ")
	if len(text) <= longestLine && f.measure(line) <= width+roundingError {
		return line
	}
	text = []rune(line)
	return strings.TrimRight(string(text[:f.fit(text, "…", width)]), " ") + "…"
}

// breakLine takes a line that fits. Fyne sets a space beside a character from a fallback font in that
// font too, so such a line can be wider than the sum of its words. It is then taken again, in less room.
func (f font) breakLine(text []rune, width float32) (line string, rest []rune) {
	mayNeedFallback := func(r rune) bool { return r < ' ' || r > '~' }
	for room := width; ; room *= 0.9 {
		line, rest = f.takeWords(text, room)
		mayBeWider := strings.Contains(line, " ") && strings.ContainsFunc(line, mayNeedFallback)
		if !mayBeWider || f.measure(line) <= width+1 {
			return line, rest
		}
	}
}

// takeWords takes the words that fit, or as much of one long word as does. It adds up the
// widths of words, which recur, so that a long text needs little shaping.
func (f font) takeWords(text []rune, width float32) (line string, rest []rune) {
	space := fyne.MeasureText(" ", f.size, f.style).Width
	var used float32
	start := 0
	for {
		end := wordEnd(text, start)
		used += fyne.MeasureText(string(text[start:end]), f.size, f.style).Width
		over := used > width+roundingError || end >= longestLine
		switch {
		case over && start > 0:
			return string(text[:start-1]), text[start:]
		case over:
			end = max(f.fit(text[:end], "", width), 1)
			return string(text[:end]), text[end:]
		case end == len(text):
			return string(text), nil
		case text[end] == '\n':
			return string(text[:end]), text[end+1:]
		}
		used += space
		start = end + 1
	}
}

// wordEnd gives the index after the word that begins at start. No word is longer than longestLine.
func wordEnd(text []rune, start int) int {
	limit := min(len(text), start+longestLine)
	end := start
	for end < limit && text[end] != ' ' && text[end] != '\n' {
		end++
	}
	return end
}
