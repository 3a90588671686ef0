package words

import (
	"fmt"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Verdict is "tests pass", "check this" or the like.
func Verdict(v state.Verdict) string {
	switch v {
	case state.VerdictQuiet:
		return "no changes"
	case state.VerdictChangesUnknown:
		return "changes unknown"
	case state.VerdictPassed:
		return "tests pass"
	case state.VerdictUntested:
		return "not tested"
	case state.VerdictUnknown:
		return "tests unknown"
	case state.VerdictFailing:
		return "tests fail"
	case state.VerdictDoubtful:
		return "tests in doubt"
	default:
		return "check this"
	}
}

// VerdictMark stands for the verdict's dot where there is only text.
func VerdictMark(v state.Verdict) string {
	switch v.Level() {
	case state.Fine:
		return "✓"
	case state.Caution:
		return "!"
	case state.Critical:
		return "✗"
	default:
		return "○"
	}
}

// ChangeTotal is "2 files +5 −1", or empty for no change.
func ChangeTotal(changes []state.FileChange) string {
	if len(changes) == 0 {
		return ""
	}
	added, removed := state.ChangedLines(changes)
	if added+removed == 0 {
		return Plural(len(changes), "file")
	}
	return Plural(len(changes), "file") + " " + LineCounts(added, removed)
}

// LineCounts is "+4 −1".
func LineCounts(added, removed int) string { return "+" + Count(added) + " −" + Count(removed) }

// TurnFiles is "60 files +410 −96: a.go, b.go and 58 more", or empty for no change.
func TurnFiles(turn *state.TurnReview) string {
	names := make([]string, len(turn.Changes))
	for i, change := range turn.Changes {
		names[i] = change.Name
	}
	if len(names) == 0 {
		return ""
	}
	return ChangeTotal(turn.Changes) + ": " + Some(names)
}

// UnknownChanges says that a turn's list of files may be incomplete, unless its verdict says so already.
func UnknownChanges(turn *state.TurnReview) string {
	switch {
	case !turn.ChangesUnknown || turn.Verdict == state.VerdictChangesUnknown:
		return ""
	case len(turn.Changes) == 0:
		return "changes unknown"
	default:
		return "other changes unknown"
	}
}

// Some names at most two of a list: "a", "a and b", "a, b and 58 more". Long paths lose their start.
func Some(names []string) string {
	const longest = 40
	var shown []string
	for _, name := range names[:min(len(names), 2)] {
		if letters := []rune(name); len(letters) > longest {
			name = "…" + string(letters[len(letters)-longest+1:])
		}
		shown = append(shown, name)
	}
	if len(names) <= 2 {
		return strings.Join(shown, " and ")
	}
	return fmt.Sprintf("%s and %s more", strings.Join(shown, ", "), Count(len(names)-2))
}

// TurnTests is "tests: 1 failed, 1 passed → 2 passed", or empty when the turn ran none.
func TurnTests(turn *state.TurnReview) string {
	if len(turn.Tests) == 0 {
		return ""
	}
	after := TestRun(turn.Tests[len(turn.Tests)-1])
	if turn.Before == nil || TestRun(*turn.Before) == after {
		return "tests: " + after
	}
	return "tests: " + TestRun(*turn.Before) + " → " + after
}

// TestRun is "1 failed, 1 passed", "passed" or "unknown".
func TestRun(run state.TestRun) string {
	var parts []string
	switch {
	case run.OK == nil:
		return "unknown"
	case run.Failed != nil && *run.Failed > 0:
		parts = append(parts, Count(*run.Failed)+" failed")
	case !*run.OK:
		return "failed"
	}
	if run.Passed != nil && *run.Passed > 0 {
		parts = append(parts, Count(*run.Passed)+" passed")
	}
	if len(parts) == 0 {
		return "passed"
	}
	return strings.Join(parts, ", ")
}

// Drift is "New topic? Each request carries 109k old tokens, ≈ $0.02", or empty for nil.
func Drift(drift *state.Drift) string {
	if drift == nil {
		return ""
	}
	return NewTopic + " " + DriftCost(drift)
}

// NewTopic is the question that a Drift asks.
const NewTopic = "New topic?"

// DriftCost says what carrying the old context costs.
func DriftCost(drift *state.Drift) string {
	switch {
	case drift.CarryTokens == 0:
		return "Each request carries the old context"
	case drift.CarryUSD == nil:
		return "Each request carries " + Tokens(drift.CarryTokens) + " old tokens"
	default:
		return "Each request carries " + Tokens(drift.CarryTokens) + " old tokens, " + About(*drift.CarryUSD)
	}
}

// TurnVerdict is Verdict, or "running" for a turn that has shown nothing to worry about yet.
func TurnVerdict(turn *state.TurnReview) string {
	if turn.Undecided() {
		return "running"
	}
	return Verdict(turn.Verdict)
}

// TurnPrompt names a turn.
func TurnPrompt(turn *state.TurnReview) string {
	if turn.Prompt == "" {
		return "(no text)"
	}
	return turn.Prompt
}

// NoTurns stands in for the review of a session that has had no prompt.
const NoTurns = "No turns yet. Each shows here with the files that it changed and what its tests said."

// NoCalls stands in for the calls of a turn that made none.
const NoCalls = "This turn used no tools."

// CallNote is "subagent · failed", or empty.
func CallNote(call state.TurnCall) string {
	var notes []string
	if call.Agent != "" {
		notes = append(notes, "subagent")
	}
	if call.Failed {
		notes = append(notes, "failed")
	}
	return Join(notes...)
}
