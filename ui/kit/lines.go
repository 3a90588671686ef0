package kit

import (
	"sort"
	"strings"

	"fyne.io/fyne/v2"
)

// style is how a character differs from the rest of its Label.
type style byte

const (
	boldStyle style = 1 << iota
	codeStyle
)

// codePadding is the room at each end of a piece of code within a sentence.
const codePadding = 3

// span is a range of a text's characters, from the first up to the one after the last.
type span struct{ from, to int }

func (a span) overlaps(b span) bool { return max(a.from, b.from) < min(a.to, b.to) }

// line is one line of a Label at some width. Its span counts the characters of the Label's own text,
// so a selection that is made on the screen gives back exactly that text.
type line struct {
	span
	runs  []run
	width float32
}

// run is a part of a line in one style.
type run struct {
	span
	// source is the part of the Label's text, and text is what is shown for it.
	source []rune
	text   string
	font
	code     bool
	x, width float32
}

// xOf is how far into the line the character at that offset begins.
func (l line) xOf(offset int) float32 {
	for _, r := range l.runs {
		if offset < r.from+len(r.source) {
			return r.x + r.measure(shown(r.source[:max(offset-r.from, 0)]))
		}
	}
	return l.width
}

// offsetAt is the place between two characters that is nearest to x.
func (l line) offsetAt(x float32) int {
	if x >= l.width {
		return l.to
	}
	passed := sort.Search(l.to-l.from, func(n int) bool { return (l.xOf(l.from+n)+l.xOf(l.from+n+1))/2 > x })
	return l.from + passed
}

// lineBreakKey is all that decides how a text is broken into lines.
type lineBreakKey struct {
	text, styles string
	font
	width    float32
	maxLines int
}

// lineBreaks remembers how texts were broken into lines. Only the UI thread uses it.
var lineBreaks memo[lineBreakKey, []line]

// lines gives the text as it is shown at a width.
func (l *Label) lines(width float32) []line {
	key := lineBreakKey{l.text, l.styles, l.font, width, l.maxLines}
	return lineBreaks.get(key, func() []line { return newTypesetter(l).breakLines(width, l.maxLines) })
}

var controlCharacters = strings.NewReplacer("\t", "    ", "\r", "", "\n", " ")

// shown is how characters look on one line.
func shown(text []rune) string { return controlCharacters.Replace(string(text)) }

// typesetter breaks the text of one Label into lines.
type typesetter struct {
	font
	text []rune
	// styles has an entry for each character.
	styles []style
}

func newTypesetter(l *Label) typesetter {
	t := typesetter{font: l.font}
	for at, r := range strings.TrimRight(l.text, "\n") {
		var look style
		if l.styles != "" {
			look = style(l.styles[at])
		}
		t.text = append(t.text, r)
		t.styles = append(t.styles, look)
	}
	return t
}

func (t typesetter) breakLines(width float32, maxLines int) []line {
	var lines []line
	for from := 0; from < len(t.text); {
		if len(lines) == maxLines-1 {
			return append(lines, t.lastLine(from, width))
		}
		var next line
		next, from = t.breakLine(from, width)
		lines = append(lines, next)
	}
	return lines
}

// set lays out a span of the text, and a suffix after it, as one line.
func (t typesetter) set(from, to int, suffix string) line {
	l := line{span: span{from, to}}
	for from < to || suffix != "" {
		r := t.firstRun(from, to)
		from = r.to
		if from == to {
			r.text += suffix
			suffix = ""
		}
		r.x = l.width + r.padding()
		r.width = r.measure(r.text)
		l.width = r.x + r.width + r.padding()
		l.runs = append(l.runs, r)
	}
	return l
}

// firstRun gives as much of a span as is in one style, not yet measured.
func (t typesetter) firstRun(from, to int) run {
	look := t.styles[from]
	end := from
	for end < to && t.styles[end] == look {
		end++
	}
	r := run{span: span{from, end}, source: t.text[from:end], font: t.font, code: look&codeStyle != 0}
	r.text = shown(r.source)
	if r.code {
		r.style = fyne.TextStyle{Monospace: true}
	} else if look&boldStyle != 0 {
		r.style.Bold = true
	}
	return r
}

func (r run) padding() float32 {
	if r.code {
		return codePadding
	}
	return 0
}

// advance is the width of a span, not rounded up, so that those of many words can be added.
func (t typesetter) advance(from, to int) (width float32) {
	for from < to {
		r := t.firstRun(from, to)
		width += fyne.MeasureText(r.text, r.size, r.style).Width
		startsStyle := from == 0 || t.styles[from-1] != t.styles[from]
		if startsStyle {
			width += 2 * r.padding()
		}
		from = r.to
	}
	return width
}

// fit gives the end of the longest start of a span that fits the width along with the suffix.
func (t typesetter) fit(from, to int, suffix string, width float32) int {
	return from + sort.Search(to-from, func(n int) bool { return t.set(from, from+n+1, suffix).width > width+roundingError })
}

// lastLine is all the rest of the text, or as much as fits before an ellipsis.
func (t typesetter) lastLine(from int, width float32) line {
	to := min(len(t.text), from+longestLine)
	if whole := t.set(from, to, ""); to == len(t.text) && whole.width <= width+roundingError {
		return whole
	}
	to = t.fit(from, to, "…", width)
	for to > from && strings.ContainsRune(" \t\n", t.text[to-1]) {
		to--
	}
	cut := t.set(from, to, "…")
	// The ellipsis stands for the rest, so selecting it selects that.
	cut.to = len(t.text)
	return cut
}

// breakLine takes a line that fits. Fyne sets a space beside a character from a fallback font in that
// font too, and each run is rounded up, so a line can be wider than the sum of its words. It is then
// taken again, in less room.
func (t typesetter) breakLine(from int, width float32) (taken line, next int) {
	for room := width; ; room *= 0.95 {
		to, next := t.takeWords(from, room)
		taken = t.set(from, to, "")
		if taken.width <= width+1 || to <= t.wordEnd(from) {
			return taken, next
		}
	}
}

// takeWords takes the words that fit, or as much of one long word as does. It adds up the
// widths of words, which recur, so that a long text needs little shaping.
func (t typesetter) takeWords(from int, width float32) (to, next int) {
	var used float32
	start := from
	for {
		end := t.wordEnd(start)
		used += t.advance(start, end)
		over := used > width+roundingError || end-from >= longestLine
		switch {
		case over && start > from:
			return start - 1, start
		case over:
			end = max(t.fit(from, end, "", width), from+1)
			return end, end
		case end == len(t.text):
			return end, end
		case t.text[end] == '\n':
			return end, end + 1
		}
		used += t.advance(end, end+1)
		start = end + 1
	}
}

// wordEnd gives the index after the word that begins at start. No word is longer than longestLine.
func (t typesetter) wordEnd(start int) int {
	limit := min(len(t.text), start+longestLine)
	end := start
	for end < limit && t.text[end] != ' ' && t.text[end] != '\n' {
		end++
	}
	return end
}
