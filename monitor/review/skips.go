package review

import (
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/lazy"
)

var (
	// focusMarker silences the other tests, and so matters in a new test too.
	focusMarker = lazy.Regexp(`\.only\b|^f(it|describe|context)\b|\b(only|focus): *true`)
	// helper begins a function that is no test.
	helper = lazy.Regexp(`^(func|def|async def|function|fn) `)
)

// newSkips counts the markers that an edit adds to tests which the turn did not write, less those
// that it removes.
func (t *turn) newSkips(f *file, e *edit) (count int) {
	if !code().MatchString(e.name) {
		return 0
	}
	isOwnFile := f.fresh && e.role == test
	for _, hunk := range e.diff {
		for i, line := range hunk.Lines {
			if line == "" || line[0] == ' ' || !isSkipMarker(line[1:], e.role != source) {
				continue
			}
			if !isAdded(line) {
				count--
			} else if focusMarker().MatchString(strings.TrimSpace(line[1:])) || (!isOwnFile && !t.marksOwnTest(hunk, i)) {
				count++
			}
		}
	}
	return count
}

// marksOwnTest reports whether the marker at an index belongs to a test that this hunk or an earlier
// edit of the turn wrote. An attribute belongs to the declaration below it, and a call to the one above.
func (t *turn) marksOwnTest(hunk client.Hunk, index int) bool {
	lines := slices.Clone(hunk.Lines[index:])
	isAttribute := hasAnyPrefix(strings.TrimSpace(lines[0][1:]), "@", "#[", "[")
	if !isAttribute {
		lines = slices.Clone(hunk.Lines[:index+1])
		slices.Reverse(lines)
	}
	for _, line := range lines {
		if line == "" {
			continue
		}
		text := strings.TrimSpace(line[1:])
		switch {
		case !isDeclaration(text) && !helper().MatchString(text):
		case !isAdded(line):
			return t.own.holdsLine(text)
		case redeclares(hunk, text):
			return false
		case countDeclarations(hunk, '+') > countDeclarations(hunk, '-'):
			return true
		}
	}
	return !isAttribute && t.own.holdsLine(lineBefore(hunk.Lines, index))
}

// redeclares reports whether a hunk removes a declaration with the same title.
func redeclares(hunk client.Hunk, declaration string) bool {
	title := quoted().FindString(declaration)
	return slices.ContainsFunc(hunk.Lines, func(line string) bool {
		if !strings.HasPrefix(line, "-") {
			return false
		}
		return strings.TrimSpace(line[1:]) == declaration || (title != "" && strings.Contains(line, title))
	})
}

// countDeclarations counts the tests and helpers that begin on the lines with that mark.
func countDeclarations(hunk client.Hunk, mark byte) (count int) {
	for _, line := range hunk.Lines {
		if line != "" && line[0] == mark {
			if text := strings.TrimSpace(line[1:]); isDeclaration(text) || helper().MatchString(text) {
				count++
			}
		}
	}
	return count
}

func isSkipMarker(line string, inTest bool) bool {
	line = strings.TrimSpace(line)
	// Outside tests, only what cannot mean anything else counts.
	counts := inTest || hasAnyPrefix(line, "#[ignore", "@pytest.")
	if !counts || !mayMark(line) || isFiller(line) {
		return false
	}
	bare := quoted().ReplaceAllString(head(line, 400), `""`)
	return skipMarker().MatchString(bare) || skipOption().MatchString(bare)
}

// mayMark is a cheap test that rules out nearly all lines, before the slow patterns for skip markers.
func mayMark(line string) bool {
	return hasAnyPrefix(line, "x", "fit", "fdescribe", "fcontext") ||
		containsAny(strings.ToLower(line), "skip", "only", "fail", "fixme", "ignore", "disabled", "pending", "incomplete", "focus")
}
