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

// LastVerdict is "✗ tests in doubt · Tests turned green after a change to tests/conftest.py", or
// empty before a turn has ended.
func LastVerdict(review state.SessionReview) string {
	last := review.Last
	if last == nil {
		return ""
	}
	detail := last.Summary
	if len(last.Flags) > 0 {
		detail = last.Flags[0].Text
	}
	return Join(VerdictMark(last.Verdict)+" "+Verdict(last.Verdict), detail)
}

// TurnSummary is "2 files +5 −1 · tests: 1 failed, 1 passed → 2 passed".
func TurnSummary(turn *state.TurnReview) string {
	return Join(ChangeTotal(turn.Changes), TurnTests(turn))
}

// ChangeTotal is "2 files +5 −1", or empty for no change.
func ChangeTotal(changes []state.FileChange) string {
	if len(changes) == 0 {
		return ""
	}
	var added, removed int
	for _, change := range changes {
		if change.Added != nil && change.Removed != nil {
			added, removed = added+*change.Added, removed+*change.Removed
		}
	}
	if added+removed == 0 {
		return Plural(len(changes), "file")
	}
	return Plural(len(changes), "file") + " " + lineCounts(added, removed)
}

// Change is "+5 −1", "new +12", "deleted" or "by a command".
func Change(change state.FileChange) string {
	switch {
	case change.Deleted:
		return "deleted"
	case change.Added == nil || change.Removed == nil:
		return "by a command"
	case change.Created:
		return "new +" + Count(*change.Added)
	default:
		return lineCounts(*change.Added, *change.Removed)
	}
}

func lineCounts(added, removed int) string { return "+" + Count(added) + " −" + Count(removed) }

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

// FileFlag names an act on files.
func FileFlag(kind state.FlagKind, names []string) string {
	switch kind {
	case state.TestsEdited:
		return "Tests turned green after a change to " + Some(names)
	case state.TestsSkipped:
		return "Added a skip, xfail or only marker to " + Some(names)
	case state.OutsideProject:
		return "Changed " + Some(names) + ", outside the project"
	default:
		return "Deleted " + Some(names)
	}
}

// FalseGreen sets an answer against the run that belies it.
func FalseGreen(last state.TestRun) string {
	if last.Failed == nil {
		return "Said that tests pass, but the last run failed"
	}
	return "Said that tests pass, but " + Count(*last.Failed) + " failed in the last run"
}

// GitFlag names what git did to its subject: a command, a branch or a commit, which may be unknown.
func GitFlag(kind state.FlagKind, subject string, attempt bool) string {
	did, do, joint := "Skipped the hooks of", "skip the hooks of", " git "
	switch kind {
	case state.ForcePush:
		did, do, joint = "Force-pushed", "force-push", " over "
	case state.HardReset:
		did, do, joint = "Hard-reset the working tree", "hard-reset the working tree", " to "
	default:
	}
	if attempt {
		did = "Tried to " + do
	}
	if subject == "" {
		return did
	}
	return did + joint + subject
}

// Doubt is the notification for a turn whose tests are in doubt.
func Doubt(session string, turn state.TurnVerdict) (title, body string) {
	var lines []string
	for _, flag := range turn.Flags {
		if flag.Kind.Doubtful() {
			lines = append(lines, flag.Text+".")
		}
	}
	return "Check the tests: " + session, strings.Join(append(lines, Capital(turn.Summary)), "\n")
}

// TurnVerdict is Verdict, or "running" for a turn that has shown nothing to worry about yet.
func TurnVerdict(turn *state.TurnReview) string {
	if turn.Running && len(turn.Flags) == 0 {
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
