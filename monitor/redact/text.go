package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Text removes terminal escapes and control characters, other than line breaks and tabs, and
// masks secrets.
func Text(text string) string { return Secrets(Plain(text)) }

// Line is Text on one line of at most that many characters. It masks before it cuts.
func Line(text string, length int) string {
	// A huge text is not searched to its end: what makes a secret known lies within the margin.
	const margin = 4 << 10
	if length < len(text) && len(text) > utf8.UTFMax*length+2*margin {
		head := oneLine(text[:utf8.UTFMax*length+2*margin])
		if len(head) > utf8.UTFMax*length+margin {
			return Cut(head, length)
		}
	}
	return Cut(oneLine(text), length)
}

func oneLine(text string) string { return strings.Join(strings.Fields(Text(text)), " ") }

// Plain removes terminal escapes and control characters, other than line breaks and tabs.
func Plain(text string) string {
	if strings.Contains(text, "\x1b") {
		text = ansi.Strip(text)
	}
	return strings.Map(func(r rune) rune {
		isControl := r != '\n' && r != '\t' && unicode.IsControl(r)
		turnsText := r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
		if isControl || turnsText {
			return -1
		}
		return r
	}, text)
}

// Cut shortens text to that many characters, ending in an ellipsis.
func Cut(text string, length int) string {
	count, last := 0, 0
	for at := range text {
		if count++; count > length {
			return strings.TrimRight(text[:last], " ") + "…"
		}
		last = at
	}
	return text
}
