package topic

import (
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"
)

const (
	// shortestName leaves out "e.g" and "iOS".
	shortestName = 6
	// longestTyped is the length in bytes above which a path or a value has been pasted.
	longestTyped = 100
	// A prompt is output when it has this many pieces of code, and they are this share of its words.
	outputPieces = 4
	outputShare  = 0.2
)

// failure matches the start of what a program prints when it goes wrong.
var failure = pattern(`(?i)^\W*(\w*(error|exception)\b ?[:\[]|(fatal|panic|warning|remote):|traceback \(|fail(ed)?:|npm err)`)

// names gives a hash for each file name and identifier in a text, such as cart.go, tax_rate and addItem.
func names(text string) (hashes []uint32) {
	parts := func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' && c != '.' }
	for word := range strings.FieldsFuncSeq(text, parts) {
		if len(word) < shortestName {
			continue
		}
		if word = strings.Trim(word, "._"); isName(word) {
			hashes = append(hashes, uint32(xxhash.Sum64String(word)))
		}
	}
	return hashes
}

// isName takes a capitalised word with one hump, such as GitHub, for a brand.
func isName(word string) bool {
	if len(word) < shortestName || unicode.IsDigit(rune(word[0])) {
		return false
	}
	humps := 0
	previous := ' '
	for _, c := range word {
		if unicode.IsUpper(c) && unicode.IsLower(previous) {
			humps++
		}
		previous = c
	}
	isCamelCase := humps == 1 && unicode.IsLower(rune(word[0]))
	return strings.ContainsAny(word, "._") || humps > 1 || isCamelCase
}

// isFinding reports whether a prompt opens with a piece of code as its subject, as a reviewer's remark on the work does.
func isFinding(prompt string) bool {
	words := strings.Fields(prompt)
	if len(words) > 1 && strings.EqualFold(words[0], "the") {
		words = words[1:]
	}
	return len(words) > 0 && len(names(words[0])) > 0
}

// isOutput reports whether a prompt is mostly what a program printed. However strange its words, that
// is the result of trying the work at hand.
func isOutput(prompt string) bool {
	words := strings.Fields(prompt)
	pieces := 0
	for _, word := range words {
		word = strings.TrimRight(word, ".,:;?!)")
		if len(word) > longestTyped && !strings.HasPrefix(word, "http") && strings.ContainsAny(word, `/\=`) {
			return true
		}
		if isName(word) || strings.ContainsAny(word, `/\=[]{}<>|$@:_`) {
			pieces++
		}
	}
	isMostlyCode := pieces >= outputPieces && float64(pieces) >= outputShare*float64(len(words))
	return isMostlyCode || failure().MatchString(prompt)
}
