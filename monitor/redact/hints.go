package redact

import (
	"iter"
	"strings"
)

// A hintIndex finds many short texts in one pass, each standing for a rule. It is what lets most
// texts pass without any pattern being tried, or even compiled.
type hintIndex[Rule any] [256][]hint[Rule]

type hint[Rule any] struct {
	text string
	rule Rule
}

func (index *hintIndex[Rule]) add(texts []string, rule Rule) {
	for _, text := range texts {
		index[text[0]] = append(index[text[0]], hint[Rule]{text, rule})
	}
}

// in yields the place and the rule of each hint in a text, from left to right.
func (index *hintIndex[Rule]) in(text string) iter.Seq2[int, Rule] {
	return func(yield func(int, Rule) bool) {
		for at := range len(text) {
			for _, h := range index[text[at]] {
				// The second byte tells most hints apart, at less cost than a comparison of strings.
				if len(h.text) > 1 && (at+1 == len(text) || h.text[1] != text[at+1]) {
					continue
				}
				if strings.HasPrefix(text[at:], h.text) && !yield(at, h.rule) {
					return
				}
			}
		}
	}
}
