package review

import (
	"slices"
	"strings"
)

// A token is a word, a literal or a sign of a line of code, in any language.
type token struct {
	kind tokenKind
	// text is that of a string without its quotes.
	text string
}

type tokenKind uint8

const (
	sign tokenKind = iota
	identifier
	number
	quotation
	// constant is true, false, nil or their like.
	constant
)

func (t token) isLiteral() bool     { return t.kind >= number }
func (t token) is(text string) bool { return t.kind == sign && t.text == text }

var constants = []string{"true", "false", "True", "False", "nil", "null", "None", "undefined"}

// tokensOf splits a line of code, as far as its comment.
func tokensOf(line string) (tokens []token) {
	for line = strings.TrimSpace(line); line != ""; line = strings.TrimLeft(line, " \t") {
		if strings.HasPrefix(line, "//") || strings.HasPrefix(line, "# ") {
			break
		}
		next, length := firstToken(line)
		tokens = append(tokens, next)
		line = line[length:]
	}
	return tokens
}

func firstToken(line string) (first token, length int) {
	switch c := line[0]; {
	case c == '"' || c == '\'' || c == '`':
		end := closingQuote(line)
		return token{quotation, line[1:end]}, min(end+1, len(line))
	case isDigit(c):
		length = span(line, func(c byte) bool { return isWordByte(c) || c == '.' })
		return token{number, line[:length]}, length
	case isWordByte(c):
		length = span(line, isWordByte)
		if slices.Contains(constants, line[:length]) {
			return token{constant, line[:length]}, length
		}
		return token{identifier, line[:length]}, length
	default:
		length = max(span(line, func(c byte) bool { return strings.IndexByte("=!<>|&", c) >= 0 }), 1)
		return token{sign, line[:length]}, length
	}
}

// closingQuote gives the index of the quote that ends the string at the start of line, or the line's length.
func closingQuote(line string) int {
	for i := 1; i < len(line); i++ {
		switch line[i] {
		case '\\':
			i++
		case line[0]:
			return i
		}
	}
	return len(line)
}

// span counts the bytes at the start of text that belong.
func span(text string, belongs func(byte) bool) (length int) {
	for length < len(text) && belongs(text[length]) {
		length++
	}
	return length
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	lower := c | 0x20
	return isDigit(c) || c == '_' || c >= 0x80 || ('a' <= lower && lower <= 'z')
}

// literalsOf gives the texts of the literals.
func literalsOf(tokens []token) (texts []string) {
	for _, t := range tokens {
		if t.isLiteral() {
			texts = append(texts, t.text)
		}
	}
	return texts
}

// sameShape reports whether two lines differ at most in their literals.
func sameShape(a, b []token) bool {
	return slices.EqualFunc(a, b, func(x, y token) bool { return x == y || (x.isLiteral() && y.isLiteral()) })
}

// depthChange counts the brackets that a line opens, less those that it closes.
func depthChange(tokens []token) (change int) {
	for _, t := range tokens {
		switch {
		case t.is("("), t.is("["), t.is("{"):
			change++
		case t.is(")"), t.is("]"), t.is("}"):
			change--
		}
	}
	return change
}

// isSubsequence reports whether whole holds all of part, in order.
func isSubsequence(part, whole []string) bool {
	for _, text := range whole {
		if len(part) > 0 && part[0] == text {
			part = part[1:]
		}
	}
	return len(part) == 0
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
