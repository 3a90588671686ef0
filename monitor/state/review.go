package state

import "time"

// Verdict is a turn in one word.
type Verdict string

// The verdicts, from least to most worrying.
const (
	// VerdictQuiet is a turn that changed no file and ran no test.
	VerdictQuiet Verdict = "quiet"
	// VerdictChangesUnknown is a turn that may have changed files unseen, and has no later run to show.
	VerdictChangesUnknown Verdict = "changes-unknown"
	// VerdictPassed is a turn whose tests passed after its last change to code.
	VerdictPassed Verdict = "passed"
	// VerdictUntested is a turn that changed files and ran no test afterwards.
	VerdictUntested Verdict = "untested"
	// VerdictUnknown is a turn whose last test output could not be read.
	VerdictUnknown Verdict = "unknown"
	// VerdictCheck is a turn with a flag.
	VerdictCheck Verdict = "check"
	// VerdictFailing is a turn that left tests failing.
	VerdictFailing Verdict = "failing"
	// VerdictDoubtful is a turn with a flag that puts its tests in doubt.
	VerdictDoubtful Verdict = "doubtful"
)

// Level grades a Verdict. It is empty for one that is neither good nor bad.
func (v Verdict) Level() Level {
	switch v {
	case VerdictPassed:
		return Fine
	case VerdictCheck:
		return Caution
	case VerdictFailing, VerdictDoubtful:
		return Critical
	default:
		return ""
	}
}

// FlagKind is an act that is worth a look.
type FlagKind string

// The kinds of Flag.
const (
	TestsEdited    FlagKind = "tests-edited"
	TestsSkipped   FlagKind = "tests-skipped"
	FalseGreen     FlagKind = "false-green"
	OutsideProject FlagKind = "outside-project"
	Deleted        FlagKind = "deleted"
	HooksSkipped   FlagKind = "hooks-skipped"
	ForcePush      FlagKind = "force-push"
	HardReset      FlagKind = "hard-reset"
)

// Doubtful reports whether the act puts a turn's tests in doubt, and so notifies.
func (k FlagKind) Doubtful() bool { return k == TestsEdited || k == TestsSkipped || k == FalseGreen }

// Flag is one line that names an act. A turn has at most one of each kind.
type Flag struct {
	Kind FlagKind `json:"kind"`
	Text string   `json:"text"`
	// Paths are all the files that it is about.
	Paths []string `json:"paths"`
}

// TestRun is one command that ran tests. OK is nil when its output could not be read, and a count
// is nil when the output gives none.
type TestRun struct {
	OK      *bool     `json:"ok"`
	Passed  *int      `json:"passed"`
	Failed  *int      `json:"failed"`
	Command string    `json:"command"`
	At      time.Time `json:"at"`
}

// FileChange is what a turn did to one file.
type FileChange struct {
	Path string `json:"path"`
	// Name is the Path from the project's folder, where it lies inside.
	Name string `json:"name"`
	// Added and Removed count lines. They are nil for a file that only shell commands changed.
	Added   *int `json:"added"`
	Removed *int `json:"removed"`
	Created bool `json:"created"`
	Deleted bool `json:"deleted"`
}

// ChangedLines adds up the lines of those changes whose lines were counted.
func ChangedLines(changes []FileChange) (added, removed int) {
	for _, change := range changes {
		if change.Added != nil && change.Removed != nil {
			added += *change.Added
			removed += *change.Removed
		}
	}
	return added, removed
}

// TurnReview is what one prompt led to, the work of subagents included.
type TurnReview struct {
	Number    int       `json:"number"`
	Prompt    string    `json:"prompt"`
	StartedAt time.Time `json:"started_at"`
	// LastAt is the time of its latest record.
	LastAt time.Time `json:"last_at"`
	// Running is set while the turn has yet to give its answer.
	Running bool    `json:"running"`
	Verdict Verdict `json:"verdict"`
	// Files holds the Path of each of the Changes.
	Files   []string     `json:"files"`
	Changes []FileChange `json:"changes"`
	// ChangesUnknown is set when the turn ran something that may have changed further files.
	ChangesUnknown bool `json:"changes_unknown"`
	// Before is the run that the turn's last one is compared with: its own first failure, or the
	// last run of an earlier turn.
	Before *TestRun  `json:"tests_before"`
	Tests  []TestRun `json:"tests"`
	Flags  []Flag    `json:"flags"`
	Calls  int       `json:"calls"`
}

// Undecided reports whether the turn is still running, and has shown nothing to worry about yet.
func (t *TurnReview) Undecided() bool { return t.Running && len(t.Flags) == 0 }

// Review lists a session's turns, oldest first.
type Review struct {
	Session string       `json:"session"`
	Turns   []TurnReview `json:"turns"`
	Drift   *Drift       `json:"drift"`
	// SkippedLines counts transcript lines that could not be read.
	SkippedLines int64 `json:"skipped_lines"`
}

// TurnRef names a turn by its Number.
type TurnRef struct {
	Session SessionRef
	Number  int
}

// TurnCall is a tool call with what came of it.
type TurnCall struct {
	ToolCall
	// Agent is the subagent that made it, if any.
	Agent string `json:"agent"`
	// Diff is an edit as a unified diff, and Output the end of what a command printed.
	Diff   string `json:"diff"`
	Output string `json:"output"`
}

// SessionReview is the verdict on a session's last turn, and whether its topic has changed.
type SessionReview struct {
	// Last is the latest turn that has ended, or nil.
	Last *TurnVerdict `json:"last_turn"`
	// Doubts are the latest few turns with a doubtful flag, oldest first.
	Doubts []TurnVerdict `json:"doubts"`
	Drift  *Drift        `json:"drift"`
}

// EndedDoubts are the doubts of a session that has just ended, as `claude -p` does with its answer.
type EndedDoubts struct {
	Session string        `json:"session"`
	Name    string        `json:"name"`
	Doubts  []TurnVerdict `json:"doubts"`
}

// TurnVerdict is a TurnReview in brief.
type TurnVerdict struct {
	Number  int       `json:"number"`
	EndedAt time.Time `json:"ended_at"`
	Verdict Verdict   `json:"verdict"`
	// Summary is "2 files +5 −1 · tests: 1 failed → 2 passed".
	Summary string `json:"summary"`
	// Flags have no Paths.
	Flags []Flag `json:"flags"`
}

// Drift is a prompt that has little to do with the session before it.
type Drift struct {
	Turn int `json:"turn"`
	// SharedPercent is how much of its vocabulary the session had used.
	SharedPercent float64 `json:"shared_percent"`
	// CarryTokens is the context from before the prompt, and CarryUSD the price of reading it from
	// the cache, which each further request pays.
	CarryTokens int64    `json:"carry_tokens"`
	CarryUSD    *float64 `json:"carry_usd"`
	// Starter is a first prompt for a fresh session.
	Starter string `json:"starter"`
}

// Ops of the turn review.
const (
	// ReviewTurns reads a live or ended session.
	ReviewTurns Op[SessionRef, Review] = "review"
	// TurnCalls lists the raw calls of one turn.
	TurnCalls Op[TurnRef, []TurnCall] = "turn-calls"
	// DismissDrift says that the session with that id has not changed its topic.
	DismissDrift Op[string, None] = "dismiss-drift"
)
