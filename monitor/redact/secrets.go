package redact

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

const mask = "[masked]"

// wordStart also accepts what hides the start of a word in raw output: an underscore, an escaped
// line break, a percent escape and a colour code.
const wordStart = `(?:\b|_|\\[nrt]|%[0-9A-F]{2}|\[[\d;]*[mK])`

//go:embed patterns.toml
var patternsFile []byte

// Pattern finds one kind of secret. patterns.toml explains its fields.
type Pattern struct {
	Match string   `json:"match"`
	Hints []string `json:"hints"`
	Fold  bool     `json:"fold"`

	compiled func() *regexp.Regexp
}

// Rules say what a secret is. The mod gets them as JSON.
type Rules []Pattern

// Definition gives the Rules that both the display and the secrets guard follow.
var Definition = sync.OnceValue(func() (patterns Rules) {
	var file struct {
		Pattern []struct {
			Pattern
			Word bool
		}
	}
	if err := toml.Unmarshal(patternsFile, &file); err != nil {
		panic(err)
	}
	for _, entry := range file.Pattern {
		p := entry.Pattern
		if entry.Word {
			p.Match = wordStart + "(?:" + p.Match + ")"
		}
		p.compiled = sync.OnceValue(func() *regexp.Regexp {
			if p.Fold {
				return regexp.MustCompile("(?i)" + p.Match)
			}
			return regexp.MustCompile(p.Match)
		})
		patterns = append(patterns, p)
	}
	return patterns
})

// Secrets masks keys, tokens and passwords.
func Secrets(text string) string {
	lower := strings.ToLower(text)
	for _, p := range Definition() {
		if slices.ContainsFunc(p.Hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			text = p.mask(text)
		}
	}
	return text
}

func (p Pattern) mask(text string) string {
	var masked strings.Builder
	done := 0
	for _, match := range p.compiled().FindAllStringSubmatchIndex(text, -1) {
		group := match[2:]
		for group[0] < 0 {
			group = group[2:]
		}
		masked.WriteString(text[done:group[0]])
		masked.WriteString(mask)
		done = group[1]
	}
	if done == 0 {
		return text
	}
	masked.WriteString(text[done:])
	return masked.String()
}
