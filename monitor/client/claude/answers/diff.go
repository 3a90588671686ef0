package answers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// wholeDiff has every line of both texts, each after a space, a plus or a minus. It leaves out no
// unchanged line, since all of a request must show.
func wholeDiff(before, after string) string {
	old := lines(before)
	var all []string
	next := 0
	keepUpTo := func(end int) {
		for ; next < end; next++ {
			all = append(all, " "+old[next])
		}
	}
	// Line breaks that both texts end in would only add an empty line.
	if (before == "" || strings.HasSuffix(before, "\n")) && (after == "" || strings.HasSuffix(after, "\n")) {
		old = old[:max(len(old)-1, 0)]
	} else {
		before = ended(before)
		after = ended(after)
	}
	const headerLines = 3
	unified := slices.Collect(strings.Lines(string(diff.Diff("", []byte(before), "", []byte(after)))))
	for _, line := range unified[min(headerLines, len(unified)):] {
		var start int
		if _, err := fmt.Sscanf(line, "@@ -%d", &start); err == nil {
			keepUpTo(start - 1)
			continue
		}
		all = append(all, strings.TrimSuffix(line, "\n"))
		if line[0] != '+' {
			next++
		}
	}
	keepUpTo(len(old))
	return strings.Join(all, "\n")
}

func lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// ended adds a line break, so that one which the text already ends in shows as an empty line.
func ended(text string) string {
	if text == "" {
		return ""
	}
	return text + "\n"
}
