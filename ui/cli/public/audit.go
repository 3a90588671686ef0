package public

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type audit struct {
	Sessions     int       `json:"sessions"`
	Found        int       `json:"found"`
	Scripted     int       `json:"scripted"`
	USD          float64   `json:"usd"`
	From         time.Time `json:"from"`
	To           time.Time `json:"to"`
	Findings     []finding `json:"findings"`
	Dismissed    []finding `json:"dismissed"`
	Assumptions  []string  `json:"assumptions"`
	BuiltIn      []string  `json:"built_in"`
	SkippedLines int64     `json:"skipped_lines"`
	Unreadable   []string  `json:"unreadable"`
}

// Audit is what `audit` prints.
func Audit(r state.AuditReport) Document {
	return Document{audit{
		Sessions:     r.Sessions,
		Found:        r.Found,
		Scripted:     r.Scripted,
		USD:          r.USD,
		From:         r.From,
		To:           r.To,
		Findings:     list(r.Findings, newFinding),
		Dismissed:    list(r.Dismissed, newFinding),
		Assumptions:  r.Assumptions,
		BuiltIn:      r.BuiltIn,
		SkippedLines: r.SkippedLines,
		Unreadable:   r.Unreadable,
	}}
}

type finding struct {
	Kind           string      `json:"kind"`
	Title          string      `json:"title"`
	Count          int         `json:"count"`
	Sessions       int         `json:"sessions"`
	Example        string      `json:"example"`
	ExampleSession string      `json:"example_session"`
	ExampleAt      time.Time   `json:"example_at"`
	Minutes        float64     `json:"minutes"`
	USD            *float64    `json:"usd"`
	Tokens         int64       `json:"tokens"`
	Detail         string      `json:"detail"`
	Basis          string      `json:"basis"`
	Remedy         string      `json:"remedy"`
	Fix            *fix        `json:"fix"`
	Replay         *idleReplay `json:"replay"`
	Instances      []instance  `json:"instances"`
	Minor          bool        `json:"minor"`
}

func newFinding(f state.Finding) finding {
	return finding{
		Kind:           string(f.Kind),
		Title:          f.Title,
		Count:          f.Count,
		Sessions:       f.Sessions,
		Example:        f.Example,
		ExampleSession: f.ExampleSession,
		ExampleAt:      f.ExampleAt,
		Minutes:        f.Minutes,
		USD:            f.USD,
		Tokens:         f.Tokens,
		Detail:         f.Detail,
		Basis:          f.Basis,
		Remedy:         f.Remedy,
		Fix:            newFix(f.Fix),
		Replay:         newIdleReplay(f.Replay),
		Instances:      list(f.Instances, newInstance),
		Minor:          f.Minor,
	}
}

type fix struct {
	Effect  string `json:"effect"`
	Command string `json:"command"`
}

func newFix(f *state.Fix) *fix {
	if f == nil {
		return nil
	}
	return &fix{Effect: f.Effect, Command: f.Command}
}

type instance struct {
	Text    string    `json:"text"`
	Count   int       `json:"count"`
	Session string    `json:"session"`
	At      time.Time `json:"at"`
	Minutes float64   `json:"minutes"`
	USD     *float64  `json:"usd"`
}

func newInstance(i state.Instance) instance {
	return instance{Text: i.Text, Count: i.Count, Session: i.Session, At: i.At, Minutes: i.Minutes, USD: i.USD}
}
