package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/bash"
	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/session"
)

// An edit is what a change did to a file's lines, as far as the transcript shows.
type edit struct {
	// name is the file's path from the project's folder.
	name string
	// counted is set when addedLines and removedLines are all that changed.
	counted                  bool
	addedLines, removedLines []string
	// diff is empty where the transcript does not spell the change out.
	diff    []client.Hunk
	created bool
	// role is what the changed lines are to the tests.
	role role
	// addsTests is set when it declares more tests than it removes.
	addsTests bool
}

func (t *thread) editEffect(call *session.Call) effect {
	input := call.Input()
	outcome := call.Outcome()
	file := strings.Clone(t.place.resolve(t.Dir, input.Path))
	e := newEdit(t.place.name(file), hunks(input, outcome))
	e.counted = true
	e.created = outcome.Created
	act := bash.Modify
	if input.Whole && len(outcome.Patch) == 0 && !e.created {
		act = bash.Replace
	}
	if outcome.Deleted {
		act = bash.Delete
	}
	if input.Whole {
		t.saveScript(file, e)
	}
	return effect{kind: changed, act: act, path: file, edit: e}
}

func (t *thread) shellChange(act bash.Act) effect {
	var diff []client.Hunk
	if strings.TrimSpace(act.Removed+act.Added) != "" {
		diff = []client.Hunk{{Lines: slices.Concat(marked("-", splitLines(act.Removed)), marked("+", splitLines(act.Added)))}}
	}
	e := newEdit(t.place.name(act.Path), diff)
	e.counted = act.Added != "" && act.Kind != bash.Modify && act.Kind != bash.Rewrite
	if act.Kind == bash.Replace {
		t.saveScript(act.Path, e)
	}
	return effect{kind: changed, act: act.Kind, path: act.Path, edit: e, inPlace: act.InPlace}
}

func newEdit(name string, diff []client.Hunk) *edit {
	e := &edit{name: name, diff: diff, role: roleOf(name)}
	for _, hunk := range diff {
		for _, line := range hunk.Lines {
			if added, is := strings.CutPrefix(line, "+"); is {
				e.addedLines = append(e.addedLines, added)
			} else if removed, is := strings.CutPrefix(line, "-"); is {
				e.removedLines = append(e.removedLines, removed)
			}
		}
	}
	if e.role == source && touchesTests(name, e.addedLines, e.removedLines) {
		e.role = support
	}
	if e.role == test || strings.HasSuffix(name, ".rs") {
		e.addsTests = countTests(e.addedLines) > countTests(e.removedLines)
	}
	if e.addsTests {
		e.role = test
	}
	return e
}

func countTests(lines []string) (count int) {
	for _, line := range lines {
		if isDeclaration(strings.TrimSpace(line)) {
			count++
		}
	}
	return count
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
