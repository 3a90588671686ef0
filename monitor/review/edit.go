package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/review/bash"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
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

func (t *trail) editEffect(use transcript.ToolUse, result transcript.ToolResult) effect {
	input, outcome := use.Input(), result.Outcome()
	file := strings.Clone(t.place.resolve(t.dir, input.Path()))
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
	e.counted, e.created = true, outcome.Type == "create" || result.Created()
	act := bash.Modify
	if input.Content != "" && len(outcome.Patch) == 0 && !e.created {
		act = bash.Replace
	}
	return effect{kind: changed, act: act, path: file, edit: e}
}

func (t *trail) shellChange(act bash.Act) effect {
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
		e.newLines, e.oldLines, e.around = telling(added, isCode), telling(removed, isCode), telling(around, isCode)
		// A line that has only moved, or been indented, is as it was.
		both := slices.Clone(e.newLines)
		e.newLines, e.oldLines = without(e.newLines, e.oldLines), without(e.oldLines, both)
	}
	return e
}

// telling keeps the lines that can change what a test checks.
func telling(lines []string, isCode bool) (kept []string) {
	size := 0
	for _, line := range lines {
		if line = strings.TrimSpace(line); (!isCode || !isFiller(line)) && size < maxKept {
			kept, size = append(kept, head(strings.Clone(line), maxKept)), size+len(line)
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

// hunks gives the diff of an edit: Claude Code's own, or else one made from the call's arguments.
func hunks(input transcript.ToolInput, outcome transcript.Outcome) []transcript.Hunk {
	if len(outcome.Patch) > 0 {
		return outcome.Patch
	}
	edits := input.Edits
	if len(edits) == 0 {
		edits = []transcript.Edit{{OldString: input.OldString, NewString: cmp.Or(input.NewString, input.Content, input.NewSource)}}
	}
	var made []transcript.Hunk
	for _, e := range edits {
		before, after := splitLines(e.OldString), splitLines(e.NewString)
		same, tail := 0, 0
		for same < min(len(before), len(after)) && before[same] == after[same] {
			same++
		}
		for tail < min(len(before), len(after))-same && before[len(before)-1-tail] == after[len(after)-1-tail] {
			tail++
		}
		made = append(made, transcript.Hunk{Lines: slices.Concat(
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
func unified(all []transcript.Hunk) string {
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
