package redact

import (
	"slices"
	"strings"
	"sync"
)

const (
	nameAlphabet alphabet = "_.-"
	longestName           = 120
)

// A hint is a text that starts a phrase or, with no phrase, lies in a secret-sounding name.
type hint struct {
	text   string
	phrase *syntax
}

// hintsByFirstByte lets one pass over a text find every hint.
var hintsByFirstByte = sync.OnceValue(func() *[256][]hint {
	var table [256][]hint
	rules := definition()
	for _, text := range rules.NameHints {
		table[text[0]] = append(table[text[0]], hint{text: text})
	}
	for _, p := range rules.Phrases {
		for _, text := range p.Hints {
			table[text[0]] = append(table[text[0]], hint{text, &p.Syntax})
		}
	}
	return &table
})

// findValues finds the values of secret-sounding names, and those in phrases.
func (r *Rules) findValues(text string) []span {
	var found []span
	lower := lowerASCII(text)
	hints := hintsByFirstByte()
	var name, secret span
	for at := range len(text) {
		// What lies within the last secret is not read again, which keeps a long one linear.
		if secret.start <= at && at < secret.end {
			continue
		}
		for _, h := range hints[lower[at]] {
			if !strings.HasPrefix(lower[at:], h.text) {
				continue
			}
			var value span
			var ok bool
			if h.phrase != nil {
				value, ok = r.secretAt(text, at, h.phrase)
			} else if at >= name.end {
				name = nameAround(text, at)
				value, ok = r.secretOf(text, name)
			}
			if ok {
				secret = value
				found = append(found, secret)
			}
		}
	}
	return found
}

func nameAround(text string, at int) span {
	name := span{at, at}
	for name.start > 0 && nameAlphabet.has(text[name.start-1]) {
		name.start--
	}
	for name.end < len(text) && nameAlphabet.has(text[name.end]) {
		name.end++
	}
	return withoutEscape(text, name)
}

// secretOf finds the secret that a text gives to the name.
func (r *Rules) secretOf(text string, name span) (span, bool) {
	words := nameWords(name.of(text))
	index := slices.IndexFunc(r.Names, func(kind nameKind) bool { return kind.Match.matches(words) })
	if index < 0 || r.Names[index].Ordinary || r.Qualifier.matches(windowBefore(text, name.start)) {
		return span{}, false
	}
	for i := range r.Assignments {
		secret, ok := r.secretAt(text, name.end, &r.Assignments[i], func(value string) bool {
			return r.Names[index].Needs.all(value) && !repeatsName(words, value)
		})
		if ok {
			return secret, true
		}
	}
	return span{}, false
}

// secretAt reads a value in one syntax, and reports whether it is a secret that passes the tests.
func (r *Rules) secretAt(text string, at int, s *syntax, tests ...func(value string) bool) (span, bool) {
	window := windowAfter(text, at)
	found, ok := s.Match.find(window)
	if !ok {
		return span{}, false
	}
	value := found.of(window)
	for _, passes := range tests {
		if !passes(value) {
			return span{}, false
		}
	}
	if !s.Needs.all(value) || !s.fitsAfter(windowBefore(text, at)) || s.Unless.any(value) || r.Harmless.any(value) {
		return span{}, false
	}
	if found.end == len(window) {
		rest, _ := s.Rest.find(text[at+found.end:])
		found.end += rest.end
	}
	return found.shifted(at), true
}

func (s *syntax) fitsAfter(before string) bool {
	if s.Before != nil && !s.Before.matches(before) {
		return false
	}
	return s.NotBefore == nil || !s.NotBefore.matches(before)
}

// nameWords joins the words at the end of a name with underscores: --db.authToken becomes db_auth_Token.
func nameWords(name string) string {
	name = name[max(0, len(name)-longestName):]
	var words []string
	for _, part := range strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(string(nameAlphabet), r) }) {
		start := 0
		for i := 1; i < len(part); i++ {
			if isUpper(part[i]) && !isUpper(part[i-1]) {
				words = append(words, part[start:i])
				start = i
			}
		}
		words = append(words, part[start:])
	}
	return strings.Join(words, "_")
}

var withoutSeparators = strings.NewReplacer("_", "", ".", "", "-", "", " ", "")

// repeatsName reports whether a value only says the end of its name again, as a label or a
// constant does: HeaderAPIKey = "Api-Key".
func repeatsName(name, value string) bool {
	const shortestWord = 3
	value = withoutSeparators.Replace(lowerASCII(value))
	return len(value) >= shortestWord && strings.HasSuffix(withoutSeparators.Replace(lowerASCII(name)), value)
}

func (r *Rules) findSections(text string) []span {
	var found []span
	for _, s := range r.Sections {
		if !strings.Contains(text, s.Hint) || !s.Document.matches(text) {
			continue
		}
		for _, part := range s.Match.findAll(text) {
			for _, value := range s.Value.findAll(part.of(text)) {
				value = value.shifted(part.start)
				if !r.Harmless.any(windowAfter(value.of(text), 0)) {
					found = append(found, value)
				}
			}
		}
	}
	return found
}
