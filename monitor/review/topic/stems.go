package topic

import (
	"bytes"
	_ "embed"
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

// stemLength is where words are cut, so that "render" meets "rendering" in any language that
// inflects at the end. Korean words have about as many letters in two syllables.
const (
	stemLength   = 5
	koreanLength = 2
)

// A letter below these needs no search in Unicode's tables.
const (
	firstThai     = 0x0E00
	firstHangul   = 0x1100
	firstHiragana = 0x3040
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
		give := func(stem []byte, weight float64) bool { return yield(uint32(xxhash.Sum64(stem)), weight) }
		text := text[:min(len(text), maxText)]
		if strings.ContainsFunc(text, isUnspaced) {
			text = unspaced.Replace(text)
		}
		for word := range split(text) {
			first, _ := utf8.DecodeRune(word)
			letters := utf8.RuneCount(word)
			singular, isPlural := bytes.CutSuffix(word, []byte("s"))
			length := stemLength
			switch {
			case stopWords[string(word)], isPlural && stopWords[string(singular)]:
				continue
			case isUnspaced(first):
				for range letters - 1 {
					if !give(start(word, 2), 0.5) {
						return
					}
					word = word[len(start(word, 1)):]
				}
				continue
			case first >= firstHangul && unicode.Is(unicode.Hangul, first):
				length = koreanLength
				if letters < length || stopWords[string(start(word, length))] {
					continue
				}
			case letters < 3:
				continue
			case letters > 3:
				word = singular
			}
			if !give(start(word, length), 1) {
				return
			}
		}
	}
}

// start gives at most that many letters of a word.
func start(word []byte, letters int) []byte {
	end := 0
	for ; letters > 0 && end < len(word); letters-- {
		_, size := utf8.DecodeRune(word[end:])
		end += size
	}
	return word[:end]
}

// split gives runs of letters in lower case. It parts camelCase, and drops hiragana, which is grammar.
func split(text string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var word []byte
		previous := ' '
		for _, c := range text {
			isHiragana := c >= firstHiragana && unicode.Is(unicode.Hiragana, c)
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
				word = utf8.AppendRune(word, unicode.ToLower(c))
			}
		}
		if len(word) > 0 {
			yield(word)
		}
	}
}

func isUnspaced(c rune) bool {
	return c >= firstThai && (c == 'ー' || unicode.In(c, unicode.Han, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer))
}
