package redact

import (
	"regexp"
	"slices"
	"sync"
)

// Rules say what a secret is. They are data, which this package and the mod's mask.ts follow step
// for step, so that the display and the secrets guard agree.
//
// JavaScript's engine backtracks, so the rules keep to two habits that make matching linear. A
// pattern that is tried at a name or a hint sees only a short window of the text. A pattern that
// searches a longer text repeats without bound only at its very end, where it cannot fail.
type Rules struct {
	// Vendors are the forms that are secrets wherever they stand.
	Vendors []vendor `json:"vendors"`
	// Filler marks a vendor's form as a placeholder.
	Filler *pattern `json:"filler"`

	// NameHints are lower-case texts, one of which is in every secret-sounding name.
	NameHints []string `json:"nameHints"`
	// AfterName is a quick test of whether any assignment may follow a name.
	AfterName *pattern `json:"afterName"`
	// Names sorts names into kinds. The first kind that matches decides.
	Names []nameKind `json:"names"`
	// Qualifier makes a name ordinary by the word before it, as in "public key".
	Qualifier *pattern `json:"qualifier"`
	// Assignments are the ways in which a name is given a value.
	Assignments []syntax `json:"assignments"`
	// Phrases are the places where a secret stands without a name of its own.
	Phrases []phrase `json:"phrases"`
	// Harmless values are no secrets under any name.
	Harmless patterns `json:"harmless"`
	// Noise is a secret even where it starts like code or a placeholder.
	Noise noise `json:"noise"`

	Sections []section `json:"sections"`
	Keys     keyRules  `json:"keys"`
}

// A vendor is the form of one service's keys. Match is tried only on text that holds one of the
// hints, in the same case.
type vendor struct {
	Hints []string `json:"hints"`
	Match *pattern `json:"match"`
	// Needs tells a key from ordinary text that begins in the same way.
	Needs patterns `json:"needs,omitempty"`
}

// A nameKind matches names whose words are joined by underscores, as in db_Password for dbPassword.
// The less surely the name means a secret, the more it needs of the value.
type nameKind struct {
	Match    *pattern `json:"match"`
	Ordinary bool     `json:"ordinary,omitempty"`
	Needs    patterns `json:"needs,omitempty"`
}

// A syntax finds a value at one place in a text: the end of a name, or the start of a phrase.
type syntax struct {
	// Match is tried on the text after the place. Its first group that takes part is the value.
	Match *pattern `json:"match"`
	// Before and NotBefore are tried on the text up to the place.
	Before    *pattern `json:"before,omitempty"`
	NotBefore *pattern `json:"notBefore,omitempty"`
	// A secret matches all of Needs and none of Unless.
	Needs  patterns `json:"needs,omitempty"`
	Unless patterns `json:"unless,omitempty"`
	// OnlyNoise is for a syntax that is too loose for any other value.
	OnlyNoise bool `json:"onlyNoise,omitempty"`
	// Rest matches what remains of a secret that is longer than the window.
	Rest *pattern `json:"rest"`
}

// A phrase is a syntax that is tried wherever one of its lower-case hints starts.
type phrase struct {
	Hints  []string `json:"hints"`
	Syntax syntax   `json:"syntax"`
}

// noise knows a generated password: it matches all of Needs, and little of it is made of words.
type noise struct {
	Needs           patterns `json:"needs"`
	Word            *pattern `json:"word"`
	MostWordPercent int      `json:"mostWordPercent"`
}

// A section is a part of a document in which every value is a secret, whatever its name.
type section struct {
	// Hint is in every such document, and Document knows one for sure.
	Hint     string   `json:"hint"`
	Document *pattern `json:"document"`
	Match    *pattern `json:"match"`
	Value    *pattern `json:"value"`
	Needs    patterns `json:"needs,omitempty"`
}

// Definition gives the Rules that both the display and the secrets guard follow.
func Definition() Rules { return *definition() }

var definition = sync.OnceValue(newRules)

func newRules() *Rules {
	values := newValueTests()
	return &Rules{
		Vendors:     vendors(values),
		Filler:      expr(filler),
		NameHints:   nameHints(),
		AfterName:   expr(afterName),
		Names:       nameKinds(values),
		Qualifier:   expr(qualifier),
		Assignments: assignments(values),
		Phrases:     phrases(values),
		Harmless:    harmless(),
		Noise:       generatedPassword(),
		Sections:    sections(),
		Keys:        privateKeys(),
	}
}

// A pattern is a regular expression that Go and JavaScript read alike, apart from a leading (?i),
// which the mod turns into a flag. It has no \s and no bare dot, on which the two differ. It is
// compiled when it is first used, which for most patterns and most commands is never.
type pattern struct {
	source   string
	once     sync.Once
	compiled *regexp.Regexp
}

func expr(source string) *pattern { return &pattern{source: source} }

// MarshalText gives the mod the pattern's source.
func (p *pattern) MarshalText() ([]byte, error) { return []byte(p.source), nil }

func (p *pattern) regexp() *regexp.Regexp {
	p.once.Do(func() { p.compiled = regexp.MustCompile(p.source) })
	return p.compiled
}

func (p *pattern) matches(text string) bool { return p.regexp().MatchString(text) }

// find gives the first group that takes part in the first match.
func (p *pattern) find(text string) (span, bool) {
	match := p.regexp().FindStringSubmatchIndex(text)
	if match == nil {
		return span{}, false
	}
	return firstGroup(match), true
}

// findAll gives the first group that takes part in each match.
func (p *pattern) findAll(text string) []span {
	var found []span
	for _, match := range p.regexp().FindAllStringSubmatchIndex(text, -1) {
		found = append(found, firstGroup(match))
	}
	return found
}

func firstGroup(match []int) span {
	group := match[2:]
	for group[0] < 0 {
		group = group[2:]
	}
	return span{group[0], group[1]}
}

type patterns []*pattern

func (ps patterns) any(text string) bool {
	return slices.ContainsFunc(ps, func(p *pattern) bool { return p.matches(text) })
}

func (ps patterns) all(text string) bool {
	return !slices.ContainsFunc(ps, func(p *pattern) bool { return !p.matches(text) })
}
