package answers

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/pitwall-tray/pitwall/monitor/redact"
)

// isHidden reports whether a character would not show as itself: a control, a mark of direction, a
// space of no width or of an odd kind, or what stands in for bytes that are no text.
func isHidden(r rune) bool {
	const blankBraille = 0x2800
	isIgnorable := unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
	return !unicode.IsPrint(r) || isIgnorable || r == blankBraille || r == unicode.ReplacementChar
}

// showsWhole reports whether one line of that length shows text exactly as it is.
func showsWhole(text string, length int) bool {
	return !strings.ContainsFunc(text, isHidden) && redact.Line(text, length) == text
}

// escape writes out each hidden character but the line break and the tab, which the window shows.
func escape(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if isHidden(r) && r != '\n' && r != '\t' {
			fmt.Fprintf(&shown, "‹U+%04X›", r)
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}
