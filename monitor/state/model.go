package state

import (
	"strings"
	"unicode"
)

// SplitModel takes "claude-sonnet-5-5" apart into "sonnet" and "5.5". An id of another form has no family.
func SplitModel(id string) (family, version string) {
	_, name, _ := strings.Cut(id, "claude-")
	var numbers []string
	for _, part := range strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-@[:", r) }) {
		switch {
		case len(part) <= 2 && strings.TrimFunc(part, unicode.IsDigit) == "":
			numbers = append(numbers, part)
		case family == "":
			family = part
		default:
			return family, strings.Join(numbers, ".")
		}
	}
	return family, strings.Join(numbers, ".")
}

// ModelFamily is "opus", "sonnet" and so on, or empty for an id of another form.
func ModelFamily(id string) string {
	family, _ := SplitModel(id)
	return family
}
