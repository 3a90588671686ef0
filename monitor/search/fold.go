package search

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Words are compared in a folded form, in which case and the two ways to write an accent make no
// difference. Each character folds by itself, so a word's folded form lies in that of any text that has it.

func appendFolded(folded []byte, r rune) []byte {
	r = unicode.ToLower(unicode.ToUpper(r))
	switch {
	case r < utf8.RuneSelf:
		return append(folded, byte(r))
	case r == 'ß':
		return append(folded, "ss"...)
	case r == '’': // Models and phones write an apostrophe that keyboards do not have.
		return append(folded, '\'')
	}
	start := len(folded)
	folded = utf8.AppendRune(folded, r)
	if parts := norm.NFD.Properties(folded[start:]).Decomposition(); parts != nil {
		return append(folded[:start], parts...)
	}
	return folded
}

// foldText appends the folded form of plain text.
func foldText(folded []byte, text string) []byte {
	for _, r := range text {
		if r < utf8.RuneSelf {
			folded = append(folded, lowerASCII(byte(r)))
		} else {
			folded = appendFolded(folded, r)
		}
	}
	return folded
}

func lowerASCII(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// foldJSON appends the folded form of a line of JSON, with its escapes read. The folded form of each of
// its strings then lies in the result, which is had in a fraction of the time that decoding takes.
func foldJSON(folded, line []byte) []byte {
	for len(line) > 0 {
		folded, line = foldPlainRun(folded, line)
		if len(line) == 0 {
			break
		}
		r, size := utf8.DecodeRune(line)
		if r == '\\' {
			r, size = unescape(line)
		}
		if r < utf8.RuneSelf {
			folded = append(folded, lowerASCII(byte(r)))
		} else {
			folded = appendFolded(folded, r)
		}
		line = line[size:]
	}
	return folded
}

// foldPlainRun folds eight bytes at a time, up to the first that is a backslash or no ASCII.
func foldPlainRun(folded, line []byte) (_, rest []byte) {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	for len(line) >= 8 {
		eight := binary.LittleEndian.Uint64(line)
		// Each sum sets the high bit of the bytes that are at least some value. A carry spoils only
		// bytes after one that is no ASCII, and those are dropped.
		capitals := (eight + ones*(0x80-'A')) &^ (eight + ones*(0x80-'Z'-1)) & highBits
		backslashes := ^((eight ^ ones*'\\') + ones*0x7f)
		folded = binary.LittleEndian.AppendUint64(folded, eight|capitals>>2)
		if stops := (eight | backslashes) & highBits; stops != 0 {
			plain := bits.TrailingZeros64(stops) / 8
			return folded[:len(folded)-8+plain], line[plain:]
		}
		line = line[8:]
	}
	return folded, line
}

// unescape reads the escape that text starts with.
func unescape(text []byte) (r rune, size int) {
	if len(text) < 2 {
		return '\\', 1
	}
	if at := strings.IndexByte("bfnrt", text[1]); at >= 0 {
		return rune("\b\f\n\r\t"[at]), 2
	}
	first, isCode := codeUnit(text)
	if !isCode {
		return rune(text[1]), 2
	}
	second, _ := codeUnit(text[6:])
	if pair := utf16.DecodeRune(first, second); pair != utf8.RuneError {
		return pair, 12
	}
	return first, 6
}

// codeUnit reads an escape of the form \u00e9.
func codeUnit(text []byte) (unit rune, ok bool) {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' {
		return 0, false
	}
	code, err := strconv.ParseUint(string(text[2:6]), 16, 16)
	return rune(code), err == nil
}
