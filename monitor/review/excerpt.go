package review

import (
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

// maxExcerpt bounds the lines that a running turn keeps, for each purpose, to know them again.
const maxExcerpt = 256 << 10

// An excerpt holds lines that a turn wrote or removed, each between line breaks.
type excerpt struct{ strings.Builder }

func (e *excerpt) add(lines []string) {
	for _, line := range lines {
		if e.Len()+len(line) > maxExcerpt {
			return
		}
		if e.Len() == 0 {
			e.WriteByte('\n')
		}
		e.WriteString(strings.TrimSpace(line))
		e.WriteByte('\n')
	}
}

// holdsLine also finds a part of a line, since sed and an edit with no recorded diff give only that.
func (e *excerpt) holdsLine(line string) bool {
	return holdsWord(e.String(), strings.TrimSpace(line))
}

func (e *excerpt) holdsAll(lines []string) bool {
	return !slices.ContainsFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" && !e.holdsLine(line) })
}

// holdsAnchors reports whether every insertion of a diff comes right after a line of the excerpt.
func (e *excerpt) holdsAnchors(diff []client.Hunk) bool {
	for _, hunk := range diff {
		first := slices.IndexFunc(hunk.Lines, isAdded)
		if first == 0 || (first > 0 && !e.holdsLine(lineBefore(hunk.Lines, first))) {
			return false
		}
	}
	return true
}

func isAdded(line string) bool { return strings.HasPrefix(line, "+") }

// lineBefore gives the nearest line of code above an index that was there before the edit, or nothing.
func lineBefore(lines []string, index int) string {
	for _, line := range slices.Backward(lines[:index]) {
		if line != "" && !isAdded(line) && !isFiller(strings.TrimSpace(line[1:])) {
			return line[1:]
		}
	}
	return ""
}
