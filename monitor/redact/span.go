package redact

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// A span is a part of a text, by its byte offsets.
type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }

func (s span) shifted(by int) span { return span{s.start + by, s.end + by} }

// The windows that patterns see around a place, in characters. The mod has the same sizes.
const (
	charsAfter  = 400
	charsBefore = 200
)

func windowAfter(text string, at int) string {
	if len(text)-at <= charsAfter {
		return text[at:]
	}
	count := 0
	for offset := range text[at:] {
		if count == charsAfter {
			return text[at : at+offset]
		}
		count++
	}
	return text[at:]
}

func windowBefore(text string, at int) string {
	start := at
	for count := 0; count < charsBefore && start > 0; count++ {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	return text[start:at]
}

// An alphabet is the ASCII letters and digits, and the signs that it names.
type alphabet string

func (signs alphabet) has(c byte) bool {
	return isLower(c) || isUpper(c) || isDigit(c) || strings.IndexByte(string(signs), c) >= 0
}

// runs yields each unbroken stretch of the alphabet that has at least that length.
func (signs alphabet) runs(text string, length int) iter.Seq[span] {
	return func(yield func(span) bool) {
		start := 0
		for end := 0; end <= len(text); end++ {
			if end < len(text) && signs.has(text[end]) {
				continue
			}
			if end-start >= length && !yield(span{start, end}) {
				return
			}
			start = end + 1
		}
	}
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// lowerASCII leaves other letters alone, so that every offset holds for the result too.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if isUpper(c) {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}
