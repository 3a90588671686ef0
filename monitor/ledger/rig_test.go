package ledger

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript/scribe"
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
	return &rig{New(filepath.Join(dir, "my data #1 é%20", "ledger.db")), t, filepath.Join(dir, "claude")}
}

func (r *rig) scope() Scope { return Scope{Accounts: []string{r.account}} }

func (r *rig) report(by state.Grouping) state.UsageReport {
	r.t.Helper()
	return r.query(r.scope(), state.UsageQuery{By: by}, noon)
}

func (r *rig) query(scope Scope, query state.UsageQuery, now time.Time) state.UsageReport {
	r.t.Helper()
	_, err := r.Sweep(r.t.Context(), scope, time.Time{})
	must(r.t, err)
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
func (r *rig) fill(sessions, responses int) (billed state.Tokens) {
	for n := range sessions {
		s := scribe.New(r.account, fmt.Sprint("/p", n%7), fmt.Sprint(n), noon.Add(time.Duration(n)*time.Hour))
		s.Growth = 30
		for range responses {
			s.Respond("end_turn", scribe.Object{"type": "text"})
		}
		must(r.t, s.Flush())
		billed.Add(s.Billed, 1)
	}
	return billed
}
