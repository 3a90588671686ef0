package topic

import (
	_ "embed"
	"iter"
	"strings"
	"sync"
	"unicode"

	"github.com/cespare/xxhash/v2"
)

// stemLength is where words are cut, so that "render" meets "rendering" in any language that
// inflects at the end. Korean words have about as many letters in two syllables.
const (
	stemLength   = 5
	koreanLength = 2
)

//go:embed stopwords.txt
var stopList string

// stops are the words that name no topic, and unspaced those of languages that have no spaces.
var stops = sync.OnceValues(func() (words map[string]bool, unspaced *strings.Replacer) {
	words = map[string]bool{}
	var pairs []string
	for line := range strings.Lines(stopList) {
		line, _, _ = strings.Cut(line, "#")
		for _, word := range strings.Fields(line) {
			words[word] = true
			if isUnspaced([]rune(word)[0]) {
				pairs = append(pairs, word, " ")
			}
		}
	}
	return words, strings.NewReplacer(pairs...)
})

// stems gives a hash for each word that can name a topic, and how much of a word it is.
func stems(text string) iter.Seq2[uint32, float64] {
	return func(yield func(uint32, float64) bool) {
		stopWords, unspaced := stops()
		give := func(stem []rune, weight float64) bool { return yield(uint32(xxhash.Sum64String(string(stem))), weight) }
		for word := range split(unspaced.Replace(text[:min(len(text), maxText)])) {
			length := stemLength
			switch {
			case stopWords[string(word)], stopWords[strings.TrimSuffix(string(word), "s")]:
				continue
			case isUnspaced(word[0]):
				for i := range len(word) - 1 {
					if !give(word[i:i+2], 0.5) {
						return
					}
				}
				continue
			case unicode.Is(unicode.Hangul, word[0]):
				length = koreanLength
				if len(word) < length || stopWords[string(word[:length])] {
					continue
				}
			case len(word) < 3:
				continue
			case word[len(word)-1] == 's' && len(word) > 3:
				word = word[:len(word)-1]
			}
			if !give(word[:min(len(word), length)], 1) {
				return
			}
		}
	}
}

// split gives runs of letters in lower case. It parts camelCase, and drops hiragana, which is grammar.
func split(text string) iter.Seq[[]rune] {
	return func(yield func([]rune) bool) {
		var word []rune
		previous := ' '
		for _, c := range text + " " {
			isHiragana := c >= 0x3040 && unicode.Is(unicode.Hiragana, c)
			isMark := c > unicode.MaxASCII && unicode.IsMark(c)
			isLetter := (unicode.IsLetter(c) && !isHiragana) || isMark
			beginsCamelWord := unicode.IsUpper(c) && unicode.IsLower(previous)
			endsWord := !isLetter || beginsCamelWord || isUnspaced(c) != isUnspaced(previous)
			if len(word) > 0 && endsWord {
				if !yield(word) {
					return
				}
				word = word[:0]
			}
			previous = c
			if isLetter {
				word = append(word, unicode.ToLower(c))
			}
		}
	}
}

func isUnspaced(c rune) bool {
	return c >= 0xE00 && (c == 'ー' || unicode.In(c, unicode.Han, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer))
}
