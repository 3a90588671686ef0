package redact

import (
	"cmp"
	"slices"
	"strings"
)

const mask = "[masked]"

// colourCode matches the codes with which a program such as grep highlights part of a name or a key.
var colourCode = expr(`\x1b\[[\d;]{0,40}[mK]`)

// Secrets masks keys, tokens and passwords. It keeps every line break, so lines keep their numbers.
// A text that holds a secret loses its colour codes.
func Secrets(text string) string {
	plain := text
	if strings.Contains(text, "\x1b") {
		plain = colourCode.regexp().ReplaceAllString(text, "")
	}
	found := findSecrets(plain)
	if len(found) == 0 {
		return text
	}
	var masked strings.Builder
	done := 0
	for _, secret := range found {
		masked.WriteString(plain[done:secret.start])
		masked.WriteString(mask)
		done = secret.end
	}
	masked.WriteString(plain[done:])
	return masked.String()
}

// findSecrets gives the secrets of a text in order, with those that overlap joined.
func findSecrets(text string) []span {
	rules := definition()
	found := slices.Concat(rules.findVendors(text), rules.findValues(text), rules.findSections(text), rules.Keys.find(text))
	slices.SortFunc(found, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var joined []span
	for _, next := range found {
		if last := len(joined) - 1; last >= 0 && next.start <= joined[last].end {
			joined[last].end = max(joined[last].end, next.end)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}
