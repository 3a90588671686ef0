package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/bash"
	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/session"
)

// maxKept is how much of the lines that one edit adds to a test is kept, to know them again.
const maxKept = 64 << 10

// An edit is what a change did to a file's lines, as far as the transcript shows.
type edit struct {
	// counted is set when added and removed are known.
	counted        bool
	added, removed int
	created        bool
	// skips is the number of skip, xfail and only markers that it adds, less those it removes.
	skips int
	// role is what the changed lines are to the tests.
	role role
	// The rest is for tests. newLines and oldLines are the lines that matter, and around holds
	// those that an insertion lies between.
	newLines, oldLines, around []string
}

func (t *thread) editEffect(call *session.Call) effect {
	input := call.Input()
	outcome := call.Outcome()
	file := strings.Clone(t.place.resolve(t.Dir, input.Path))
	var added, removed, around []string
	for _, hunk := range hunks(input, outcome) {
		for i, line := range hunk.Lines {
			switch {
			case strings.HasPrefix(line, "+"):
				added = append(added, line[1:])
			case strings.HasPrefix(line, "-"):
				removed = append(removed, line[1:])
			case i+1 < len(hunk.Lines) && strings.HasPrefix(hunk.Lines[i+1], "+"):
				around = append(around, line)
			}
		}
	}
	e := newEdit(t.place.name(file), added, removed, around)
	e.counted = true
	e.created = outcome.Created
	act := bash.Modify
	if input.Whole && len(outcome.Patch) == 0 && !e.created {
		act = bash.Replace
	}
	return effect{kind: changed, act: act, path: file, edit: e}
}

func (t *thread) shellChange(act bash.Act) effect {
	e := newEdit(t.place.name(act.Path), splitLines(act.Added), splitLines(act.Removed), nil)
	e.counted = act.Added != "" && act.Kind != bash.Modify
	return effect{kind: changed, act: act.Kind, path: act.Path, edit: e}
}

func newEdit(name string, added, removed, around []string) *edit {
	e := &edit{added: len(added), removed: len(removed), role: roleOf(name)}
	if e.role == source && touchesTests(name, added, removed) {
		e.role = support
	}
	e.skips = countSkips(name, added) - countSkips(name, removed)
	if e.role != source {
		isCode := code().MatchString(name)
		e.around = significantLines(around, isCode)
		// A line that has only moved, or been indented, is as it was.
		newLines, oldLines := significantLines(added, isCode), significantLines(removed, isCode)
		e.newLines = without(slices.Clone(newLines), oldLines)
		e.oldLines = without(oldLines, newLines)
	}
	return e
}

// significantLines keeps the lines that can change what a test checks.
func significantLines(lines []string, isCode bool) (kept []string) {
	size := 0
	for _, line := range lines {
		line = strings.TrimSpace(line)
		if (!isCode || !isFiller(line)) && size < maxKept {
			kept = append(kept, head(strings.Clone(line), maxKept))
			size += len(line)
		}
	}
	return kept
}

func without(lines, taken []string) []string {
	left := map[string]int{}
	for _, line := range taken {
		left[line]++
	}
	return slices.DeleteFunc(lines, func(line string) bool {
		left[line]--
		return left[line] >= 0
	})
}

// hunks gives the diff of an edit: the client's own, or else one made from the call's arguments.
func hunks(input client.ToolInput, outcome client.Outcome) []client.Hunk {
	if len(outcome.Patch) > 0 {
		return outcome.Patch
	}
	var made []client.Hunk
	for _, e := range input.Edits {
		before, after := splitLines(e.Old), splitLines(e.New)
		same, tail := 0, 0
		for same < min(len(before), len(after)) && before[same] == after[same] {
			same++
		}
		for tail < min(len(before), len(after))-same && before[len(before)-1-tail] == after[len(after)-1-tail] {
			tail++
		}
		made = append(made, client.Hunk{Lines: slices.Concat(
			marked(" ", before[:same]), marked("-", before[same:len(before)-tail]),
			marked("+", after[same:len(after)-tail]), marked(" ", before[len(before)-tail:]),
		)})
	}
	return made
}

func marked(mark string, lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = mark + line
	}
	return out
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// unified writes hunks as a diff.
func unified(all []client.Hunk) string {
	var lines []string
	for i, hunk := range all {
		if hunk.NewStart > 0 {
			lines = append(lines, fmt.Sprintf("@@ line %d", hunk.NewStart))
		} else if i > 0 {
			lines = append(lines, "@@")
		}
		lines = append(lines, hunk.Lines...)
	}
	return strings.Join(lines, "\n")
}
