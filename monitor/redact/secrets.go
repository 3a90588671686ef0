package redact

import (
	"regexp"
	"sync"
)

var keys = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:sk-[\w-]{20,}|gh[pousr]_\w{20,}|github_pat_\w{20,})`)
})

// Secrets masks keys and tokens.
func Secrets(text string) string { return keys().ReplaceAllString(text, "[masked]") }
