package public

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type review struct {
	Session      string       `json:"session"`
	Turns        []turnReview `json:"turns"`
	Drift        *drift       `json:"drift"`
	SkippedLines int64        `json:"skipped_lines"`
}

// Review is what `review` prints.
func Review(r state.Review) Document {
	return Document{review{
		Session:      r.Session,
		Turns:        list(r.Turns, newTurnReview),
		Drift:        optional(r.Drift, newDrift),
		SkippedLines: r.SkippedLines,
	}}
}

type turnReview struct {
	Number         int          `json:"number"`
	Prompt         string       `json:"prompt"`
	StartedAt      time.Time    `json:"started_at"`
	LastAt         time.Time    `json:"last_at"`
	Running        bool         `json:"running"`
	Verdict        string       `json:"verdict"`
	Files          []string     `json:"files"`
	Changes        []fileChange `json:"changes"`
	ChangesUnknown bool         `json:"changes_unknown"`
	TestsBefore    *testRun     `json:"tests_before"`
	Tests          []testRun    `json:"tests"`
	Flags          []flag       `json:"flags"`
	Calls          int          `json:"calls"`
}

func newTurnReview(t state.TurnReview) turnReview {
	return turnReview{
		Number:         t.Number,
		Prompt:         t.Prompt,
		StartedAt:      t.StartedAt,
		LastAt:         t.LastAt,
		Running:        t.Running,
		Verdict:        string(t.Verdict),
		Files:          t.Files,
		Changes:        list(t.Changes, newFileChange),
		ChangesUnknown: t.ChangesUnknown,
		TestsBefore:    optional(t.Before, newTestRun),
		Tests:          list(t.Tests, newTestRun),
		Flags:          list(t.Flags, newFlag),
		Calls:          t.Calls,
	}
}

type fileChange struct {
	Path    string `json:"path"`
	Name    string `json:"name"`
	Added   *int   `json:"added"`
	Removed *int   `json:"removed"`
	Created bool   `json:"created"`
	Deleted bool   `json:"deleted"`
}

func newFileChange(c state.FileChange) fileChange {
	return fileChange{
		Path:    c.Path,
		Name:    c.Name,
		Added:   c.Added,
		Removed: c.Removed,
		Created: c.Created,
		Deleted: c.Deleted,
	}
}

type testRun struct {
	OK      *bool     `json:"ok"`
	Passed  *int      `json:"passed"`
	Failed  *int      `json:"failed"`
	Command string    `json:"command"`
	At      time.Time `json:"at"`
}

func newTestRun(r state.TestRun) testRun {
	return testRun{
		OK:      r.OK,
		Passed:  r.Passed,
		Failed:  r.Failed,
		Command: r.Command,
		At:      r.At,
	}
}

type flag struct {
	briefFlag
	Paths []string `json:"paths"`
}

func newFlag(f state.Flag) flag {
	return flag{briefFlag: newBriefFlag(f), Paths: f.Paths}
}

type briefFlag struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

func newBriefFlag(f state.Flag) briefFlag {
	return briefFlag{Kind: string(f.Kind), Text: f.Text}
}

type drift struct {
	Turn          int      `json:"turn"`
	SharedPercent float64  `json:"shared_percent"`
	CarryTokens   int64    `json:"carry_tokens"`
	CarryUSD      *float64 `json:"carry_usd"`
	Starter       string   `json:"starter"`
}

func newDrift(d state.Drift) drift {
	return drift{
		Turn:          d.Turn,
		SharedPercent: d.SharedPercent,
		CarryTokens:   d.CarryTokens,
		CarryUSD:      d.CarryUSD,
		Starter:       d.Starter,
	}
}

// TurnCalls is what `review --turn` prints.
func TurnCalls(calls []state.TurnCall) Document {
	return Document{list(calls, newTurnCall)}
}

type turnCall struct {
	Tool      string    `json:"tool"`
	Summary   string    `json:"summary"`
	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at"`
	Failed    bool      `json:"failed"`
	Agent     string    `json:"agent"`
	Diff      string    `json:"diff"`
	Output    string    `json:"output"`
}

func newTurnCall(c state.TurnCall) turnCall {
	return turnCall{
		Tool:      c.Tool,
		Summary:   c.Summary,
		StartedAt: c.StartedAt,
		EndedAt:   c.EndedAt,
		Failed:    c.Failed,
		Agent:     c.Agent,
		Diff:      c.Diff,
		Output:    c.Output,
	}
}

type sessionReview struct {
	LastTurn *turnVerdict `json:"last_turn"`
	Drift    *drift       `json:"drift"`
}

func newSessionReview(r state.SessionReview) sessionReview {
	return sessionReview{LastTurn: optional(r.Last, newTurnVerdict), Drift: optional(r.Drift, newDrift)}
}

type turnVerdict struct {
	Number  int         `json:"number"`
	EndedAt time.Time   `json:"ended_at"`
	Verdict string      `json:"verdict"`
	Summary string      `json:"summary"`
	Flags   []briefFlag `json:"flags"`
}

func newTurnVerdict(v state.TurnVerdict) turnVerdict {
	return turnVerdict{
		Number:  v.Number,
		EndedAt: v.EndedAt,
		Verdict: string(v.Verdict),
		Summary: v.Summary,
		Flags:   list(v.Flags, newBriefFlag),
	}
}
