package redact

import (
	"math/rand/v2"
	regexpsyntax "regexp/syntax"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// A backtracker searches as JavaScript's engine does, by trying each choice in turn and remembering
// nothing, and counts its steps.
type backtracker struct {
	program      *regexpsyntax.Prog
	text         string
	steps, limit int
}

func newBacktracker(p *pattern) *backtracker {
	tree := must(regexpsyntax.Parse(p.source, regexpsyntax.Perl))
	return &backtracker{program: must(regexpsyntax.Compile(tree.Simplify()))}
}

// count gives the steps that it takes to find every match, but stops soon after the limit.
func (b *backtracker) count(text string, limit int) int {
	b.text, b.steps, b.limit = text, 0, limit
	for at := 0; at < len(text); {
		at = max(at+1, b.match(uint32(b.program.Start), at))
	}
	return b.steps
}

// match gives the end of a match from that instruction and that place, or -1.
func (b *backtracker) match(instruction uint32, at int) int {
	for ; b.steps <= b.limit; b.steps++ {
		op := &b.program.Inst[instruction]
		instruction = op.Out
		switch op.Op {
		case regexpsyntax.InstMatch:
			return at
		case regexpsyntax.InstFail:
			return -1
		case regexpsyntax.InstCapture, regexpsyntax.InstNop:
		case regexpsyntax.InstAlt, regexpsyntax.InstAltMatch:
			if end := b.match(op.Out, at); end >= 0 {
				return end
			}
			instruction = op.Arg
		case regexpsyntax.InstEmptyWidth:
			if !op.MatchEmptyWidth(b.runeAt(at-1), b.runeAt(at)) {
				return -1
			}
		default:
			if at == len(b.text) || !op.MatchRune(b.runeAt(at)) {
				b.steps++
				return -1
			}
			at++
		}
	}
	return -1
}

// runeAt reads a byte as a character, which is all that a count needs.
func (b *backtracker) runeAt(at int) rune {
	if at < 0 || at >= len(b.text) {
		return -1
	}
	return rune(b.text[at])
}

// A pump is a text that grows by repeating its middle, and then ends in a way that nothing expects.
type pump struct{ head, middle string }

func (p pump) text(length int) string {
	return p.head + strings.Repeat(p.middle, length/len(p.middle)) + "\x00"
}

// pumpsFor makes hostile texts from the pattern's own matches: a match goes well up to some place,
// and then a piece of it repeats.
func pumpsFor(p *pattern, random *rand.Rand) []pump {
	tree := must(regexpsyntax.Parse(p.source, regexpsyntax.Perl))
	var pumps []pump
	for range 40 {
		match := sample(random, tree) + "a"
		end := 1 + random.IntN(len(match))
		start := max(0, end-1-random.IntN(4))
		pumps = append(pumps, pump{match[:start], match[start:end]}, pump{"", match[:end]}, pump{match[:end], " "}, pump{match[:end], "a"})
	}
	return slices.DeleteFunc(pumps, func(p pump) bool { return !utf8.ValidString(p.head) })
}

// searchingPatterns are those that see a text of any length.
func searchingPatterns(r Rules) patterns {
	all := patterns{r.Keys.Body, restOfWord, restOfString, colourCode}
	for _, v := range r.Vendors {
		all = append(all, v.Match)
	}
	for _, s := range r.Sections {
		all = append(all, s.Document, s.Match, s.Value)
	}
	return all
}

// windowPatterns are all the others.
func windowPatterns(r Rules) patterns {
	k := r.Keys
	all := slices.Concat(r.Harmless, r.Noise.Needs, k.Bare, patterns{
		r.Filler, r.AfterName, r.Qualifier, r.Noise.Word, k.Gap, k.LastLine, k.LineStart, k.LineEnd,
		k.Private.Before, k.Private.Start, k.Private.After, k.Public.Before, k.Public.Start, k.Public.After,
	})
	for _, v := range r.Vendors {
		all = append(all, v.Needs...)
	}
	for _, s := range r.Sections {
		all = append(all, s.Needs...)
	}
	for _, kind := range r.Names {
		all = slices.Concat(all, kind.Needs, patterns{kind.Match})
	}
	syntaxes := slices.Clone(r.Assignments)
	for _, p := range r.Phrases {
		syntaxes = append(syntaxes, p.Syntax)
	}
	for _, s := range syntaxes {
		all = slices.Concat(all, s.Needs, s.Unless, patterns{s.Match, s.Before, s.NotBefore})
	}
	all = slices.DeleteFunc(all, func(p *pattern) bool { return p == nil })
	slices.SortFunc(all, func(a, b *pattern) int { return strings.Compare(a.source, b.source) })
	return slices.Compact(all)
}

func TestSearchesTakeLinearStepsWhenTheyBacktrack(t *testing.T) {
	const short, long, mostPerCharacter = 2000, 8000, 300
	random := rand.New(rand.NewPCG(1, 2))
	for _, p := range searchingPatterns(Definition()) {
		engine := newBacktracker(p)
		for _, pump := range pumpsFor(p, random)[:48] {
			few := engine.count(pump.text(short), short*mostPerCharacter)
			many := engine.count(pump.text(long), long*mostPerCharacter)
			if many > 5*few || many > long*mostPerCharacter {
				t.Errorf("%s on %q: got %d steps and then %d, want about four times as many for four times the text", p.source, pump, few, many)
				break
			}
		}
	}
}

func TestWindowsTakeFewStepsWhenTheyBacktrack(t *testing.T) {
	const most = charsAfter * charsAfter * 2
	random := rand.New(rand.NewPCG(1, 2))
	for _, p := range windowPatterns(Definition()) {
		engine := newBacktracker(p)
		for _, pump := range pumpsFor(p, random) {
			if steps := engine.count(windowAfter(pump.text(charsAfter-len(pump.head)%charsAfter-1), 0), most); steps > most {
				t.Errorf("%s on %q: got over %d steps, want fewer", p.source, pump, most)
				break
			}
		}
	}
}
