package redact

import (
	"slices"
	"strings"
	"sync"
)

// A vendor's key lies within one run of these characters, which is never shorter than this.
const (
	vendorAlphabet    = alphabet("_.~+/=:|%@-")
	shortestVendorKey = 15
)

var vendorHints = sync.OnceValue(func() *hintIndex[*vendor] {
	var index hintIndex[*vendor]
	for _, v := range definition().Vendors {
		index.add(v.Hints, &v)
	}
	return &index
})

func (r *Rules) findVendors(text string) []span {
	var found []span
	for run := range vendorAlphabet.runs(text, shortestVendorKey) {
		run = withoutEscape(text, run)
		word := run.of(text)
		var tried []*vendor
		for _, v := range vendorHints().in(word) {
			if slices.Contains(tried, v) {
				continue
			}
			tried = append(tried, v)
			for _, key := range v.Match.findAll(word) {
				head := windowAfter(key.of(word), 0)
				if v.Needs.all(head) && !r.Filler.matches(head) {
					found = append(found, key.shifted(run.start))
				}
			}
		}
	}
	return found
}

// withoutEscape drops from the start of a run the letter of an escape such as \n.
func withoutEscape(text string, run span) span {
	afterBackslash := run.start > 0 && text[run.start-1] == '\\'
	if afterBackslash && strings.IndexByte("nrt", text[run.start]) >= 0 {
		run.start++
	}
	return run
}
