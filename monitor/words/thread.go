package words

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// ThreadsWaiting is "2 review threads waiting for you".
func ThreadsWaiting(r *state.Repo) string {
	return Plural(len(r.Threads), "review thread") + " waiting for you"
}

// ThreadPlace is "src/cart.ts:42", with "(outdated)" once the code has changed.
func ThreadPlace(t state.Thread) string {
	place := t.Path
	if t.Line != nil {
		place += fmt.Sprint(":", *t.Line)
	}
	if t.Outdated {
		place += " (outdated)"
	}
	return place
}

// ThreadList numbers threads, each with its place, its link and its comments quoted.
func ThreadList(threads []state.Thread) string {
	var text strings.Builder
	for i, t := range threads {
		if i > 0 {
			text.WriteByte('\n')
		}
		fmt.Fprintf(&text, "%d. %s\n   %s\n", i+1, ThreadPlace(t), t.URL)
		if t.Omitted > 0 {
			fmt.Fprintf(&text, "   (%s left out)\n", Plural(t.Omitted, "earlier comment"))
		}
		for _, c := range append(slices.Clone(t.Earlier), t.Comment) {
			fmt.Fprintf(&text, "   %s:\n   > %s\n", c.Author, strings.ReplaceAll(c.Text, "\n", "\n   > "))
		}
	}
	return text.String()
}
