package review

import (
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// turnSummary is "2 files +5 −1 · tests: 1 failed, 1 passed → 2 passed".
func turnSummary(turn *state.TurnReview) string {
	return words.Join(words.ChangeTotal(turn.Changes), words.UnknownChanges(turn), words.TurnTests(turn))
}

// fileFlag names an act on files.
func fileFlag(kind state.FlagKind, names []string) string {
	switch kind {
	case state.TestsEdited:
		return "Tests turned green after a change to " + words.Some(names)
	case state.TestsSkipped:
		return "Added a skip, xfail or only marker to " + words.Some(names)
	case state.OutsideProject:
		return "Changed " + words.Some(names) + ", outside the project"
	default:
		return "Deleted " + words.Some(names)
	}
}

// falseGreen sets an answer against the run that belies it.
func falseGreen(last state.TestRun) string {
	if last.Failed == nil {
		return "Said that tests pass, but the last run failed"
	}
	return "Said that tests pass, but " + words.Count(*last.Failed) + " failed in the last run"
}

// gitFlag names what git did to its subject: a command, a branch or a commit, which may be unknown.
func gitFlag(kind state.FlagKind, subject string, attempt bool) string {
	var did, tried, joint string
	switch kind {
	case state.ForcePush:
		did = "Force-pushed"
		tried = "Tried to force-push"
		joint = " over "
	case state.HardReset:
		did = "Hard-reset the working tree"
		tried = "Tried to hard-reset the working tree"
		joint = " to "
	default:
		did = "Skipped the hooks of"
		tried = "Tried to skip the hooks of"
		joint = " git "
	}
	if attempt {
		did = tried
	}
	if subject == "" {
		return did
	}
	return did + joint + subject
}
