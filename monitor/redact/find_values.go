package redact

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	nameAlphabet = alphabet("_.-")
	longestName  = 120
)

// valueHints stand for the phrase that they start or, with none, for a secret-sounding name.
var valueHints = sync.OnceValue(func() *hintIndex[*syntax] {
	var index hintIndex[*syntax]
	index.add(definition().NameHints, nil)
	for _, p := range definition().Phrases {
		index.add(p.Hints, &p.Syntax)
	}
	return &index
})

// findValues finds the values of secret-sounding names, and those in phrases.
func (r *Rules) findValues(text string) []span {
	var found []span
	var name, secret span
	for at, phrase := range valueHints().in(lowerASCII(text)) {
		// What lies within the last secret is not read again, which keeps a long one linear.
		if secret.start <= at && at < secret.end {
			continue
		}
		var value span
		var ok bool
		if phrase != nil {
			value, ok = r.secretAt(text, at, phrase)
		} else if at >= name.end {
			name = nameAround(text, at)
			value, ok = r.secretOf(text, name)
		}
		if ok {
			secret = value
			found = append(found, secret)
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
	if !r.AfterName.matches(windowAfter(text, name.end)) {
		return span{}, false
	}
	words := nameWords(name.of(text))
	index := r.kindOf(words)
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

// knownKinds remembers what kindOf gave, since it is most of the cost of masking prose and the same
// names recur. Each entry is a name's hash with the answer in its last byte, so it keeps no text.
var (
	knownKinds [1024]atomic.Uint64
	kindSeed   = maphash.MakeSeed()
)

// kindOf gives the index of the first of Names that matches, or -1.
func (r *Rules) kindOf(words string) int {
	const lastByte = 0xff
	hash := maphash.String(kindSeed, words)
	entry := &knownKinds[hash%uint64(len(knownKinds))]
	if known := entry.Load(); known&^lastByte == hash&^lastByte {
		return int(known&lastByte) - 1
	}
	index := slices.IndexFunc(r.Names, func(kind nameKind) bool { return kind.Match.matches(words) })
	entry.Store(hash&^lastByte | uint64(index+1))
	return index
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
	if !s.Needs.all(value) {
		return span{}, false
	}
	spared := s.OnlyNoise || s.Unless.any(value) || r.Harmless.any(value)
	if spared && !r.Noise.matches(value) {
		return span{}, false
	}
	if !s.fitsAfter(windowBefore(text, at)) {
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

func (n *noise) matches(value string) bool {
	if !n.Needs.all(value) {
		return false
	}
	inWords := 0
	for _, word := range n.Word.findAll(value) {
		inWords += word.end - word.start
	}
	return 100*inWords <= n.MostWordPercent*len(value)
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
				head := windowAfter(value.of(text), 0)
				if s.Needs.all(head) && !r.Harmless.any(head) {
					found = append(found, value)
				}
			}
		}
	}
	return found
}
