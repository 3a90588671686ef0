package ledger

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const samples = "../../testdata/claude-home"

var (
	noon   = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)
	prices = price.NewList(nil, nil)
)

type tester interface {
	Helper()
	Fatal(...any)
	Context() context.Context
}

func must(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rig is a ledger and a config folder of its own.
type rig struct {
	*Ledger
	t       tester
	account string
}

func newRig(t *testing.T) *rig {
	r := rigIn(t, t.TempDir())
	t.Cleanup(r.Close)
	return r
}

func rigIn(t tester, dir string) *rig {
	return &rig{New(filepath.Join(dir, "my data #1 é%20", "ledger.db"), new(claude.Client)), t, filepath.Join(dir, "claude")}
}

func (r *rig) scope() Scope { return Scope{Accounts: []string{r.account}} }

func (r *rig) report(by state.Grouping) state.UsageReport {
	r.t.Helper()
	return r.query(r.scope(), state.UsageQuery{By: by}, noon)
}

func (r *rig) query(scope Scope, query state.UsageQuery, now time.Time) state.UsageReport {
	r.t.Helper()
	done, err := r.Refresh(r.t.Context(), Refresh{Scope: scope, Now: now, BackupEvery: Weekly})
	must(r.t, err)
	must(r.t, done.BackupErr)
	report, err := r.Report(r.t.Context(), scope, query, prices, now)
	must(r.t, err)
	return report
}

// outputs gives each row's output tokens, by key.
func outputs(report state.UsageReport) string {
	rows := map[string]int64{}
	for _, row := range report.Rows {
		rows[row.Key] = row.Output
	}
	return fmt.Sprint(rows)
}

func (r *rig) add(name string, text []byte) string {
	path := filepath.Join(r.account, "projects", filepath.FromSlash(name))
	must(r.t, os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(r.t, err)
	_, err = file.Write(text)
	must(r.t, err)
	must(r.t, file.Close())
	return path
}

// reply is an assistant line of session "s" unless more says otherwise.
func reply(id string, input, output int, more scribe.Object) []byte {
	line := scribe.Object{"type": "assistant", "sessionId": "s", "cwd": "/p", "requestId": "req_" + id, "timestamp": noon}
	model := any("claude-sonnet-5-5")
	for key, value := range more {
		if line[key] = value; key == "model" {
			model = value
		}
	}
	line["message"] = scribe.Object{"id": id, "model": model, "stop_reason": line["stop"], "usage": scribe.Object{"input_tokens": input, "output_tokens": output}}
	text, _ := json.MarshalIndent(line, "", "")
	for i, c := range text {
		if c == '\n' {
			text[i] = ' ' // Spaced as no version of Claude Code does.
		}
	}
	return append(text, '\n')
}

// fill writes sessions of that many responses, and returns what they were billed.
func (r *rig) fill(sessions, responses int) state.Tokens {
	return r.fillAs("", noon, sessions, responses)
}

// fillAs is fill for sessions of another name, which start an hour apart.
func (r *rig) fillAs(name string, start time.Time, sessions, responses int) (billed state.Tokens) {
	for n := range sessions {
		s := scribe.New(r.account, fmt.Sprint("/p", n%7), fmt.Sprint(name, n), start.Add(time.Duration(n)*time.Hour))
		s.Growth = 30
		for range responses {
			s.Respond("end_turn", scribe.Object{"type": "text"})
		}
		must(r.t, s.Flush())
		billed.Add(s.Billed, 1)
	}
	return billed
}

// counted gives a closed ledger that has read such sessions, and what they were billed.
func counted(t *testing.T, sessions, responses int) (*rig, state.Tokens) {
	r := newRig(t)
	billed := r.fill(sessions, responses)
	r.expect(billed)
	r.Close()
	return r, billed
}

// cleanUp deletes the transcripts, as Claude Code does after 30 days.
func (r *rig) cleanUp() { must(r.t, os.RemoveAll(filepath.Join(r.account, "projects"))) }

// exec changes the closed ledger behind Pitwall's back.
func (r *rig) exec(statements string) {
	r.t.Helper()
	r.Close()
	db, err := connect(r.path, "")
	must(r.t, err)
	_, err = db.Exec(statements)
	must(r.t, err)
	must(r.t, db.Close())
}

func (r *rig) content(path string) []byte {
	text, err := os.ReadFile(path)
	must(r.t, err)
	return text
}

// damage changes a file in place and keeps its time, as a failing disk would. With nil it deletes it.
func (r *rig) damage(path string, change func(text []byte) []byte) {
	info, err := os.Stat(path)
	must(r.t, err)
	text := change(r.content(path))
	if text == nil {
		must(r.t, os.Remove(path))
		return
	}
	must(r.t, os.WriteFile(path, text, 0o600))
	must(r.t, os.Chtimes(path, info.ModTime(), info.ModTime()))
}

func (r *rig) addReading(used float64, at time.Time) {
	reading := state.Reading{Account: r.account, Session: "s", Window: state.FiveHour, UsedPercent: used, At: at, ResetsAt: at.Add(time.Hour)}
	must(r.t, r.AddReadings(r.t.Context(), []state.Reading{reading}))
}

// readingsOf lists the figures of a folder's readings.
func (r *rig) readingsOf(account string) string {
	readings, err := r.Readings(r.t.Context(), time.Time{})
	must(r.t, err)
	used := []float64{}
	for _, reading := range readings {
		if reading.Account == account {
			used = append(used, reading.UsedPercent)
		}
	}
	return fmt.Sprint(used)
}

// archive gives a closed ledger whose transcripts are gone, and all that it answers. It has a side
// request and readings, which came after the backup was last checked.
func archive(t testing.TB, sessions, responses int) (r *rig, answers string) {
	r = rigIn(t, t.TempDir())
	t.Cleanup(r.Close)
	r.fill(sessions, responses)
	r.report(state.ByDay)
	side := client.SideRequest{ID: "1", Account: r.account, Session: "s", Model: "claude-opus-5-5", At: noon, Tokens: state.Tokens{Output: 40}}
	must(t, r.AddSide(t.Context(), []client.SideRequest{side}))
	r.addReading(12, noon)
	r.addReading(34.5, noon.Add(time.Minute))
	r.cleanUp()
	answers = r.answers()
	r.Close()
	return r, answers
}

// answers is every report, any loss, and the readings.
func (r *rig) answers() (text string) {
	r.t.Helper()
	for _, by := range []state.Grouping{state.ByDay, state.ByModel, state.ByProject, state.BySession} {
		report := r.report(by)
		for _, row := range report.Rows {
			text += fmt.Sprintln(row.Key, row.Requests, row.Tokens)
		}
		text += fmt.Sprintln("lost", report.Loss != nil, "skipped", report.SkippedLines)
	}
	return text + r.readingsOf(r.account)
}

func (r *rig) expectWhole(want string) {
	r.t.Helper()
	if got := r.answers(); got != want {
		r.t.Fatal(fmt.Sprintf("got\n%s\nwant\n%s", got, want))
	}
}
