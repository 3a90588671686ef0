package window

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"github.com/pitwall-tray/pitwall/monitor/audit"
	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestTheAuditTab(t *testing.T) {
	r := newRig(t)
	answer(r, state.Audit, func(ctx context.Context, query state.AuditQuery) (state.AuditReport, error) {
		switch query.Sessions {
		case 10:
			return state.AuditReport{}, nil
		case 100:
			return state.AuditReport{}, errors.New("permission denied")
		}
		files, _ := new(claude.Client).List(ctx, "../../testdata/claude-home")
		var mains []client.File
		for _, file := range files {
			if file.Agent == "" {
				mains = append(mains, file)
			}
		}
		report, err := audit.Run(ctx, mains, price.NewList(nil, nil), config.Default().Cache, noon.AddDate(5, 0, 0))
		report.Found = len(mains)
		return report, err
	})
	r.show(&state.Snapshot{})
	r.open(state.View{Tab: state.TabAudit})
	r.sees("7 sessions found", "Stopped by a plan limit", "once", "2h 58m", "You've hit your 5-hour limit", "Assumptions", "Continuing after a limit resets")
	r.press("Copy as Markdown")
	if copied := fyne.CurrentApp().Clipboard().Content(); !strings.Contains(copied, ". Stopped by a plan limit") {
		t.Errorf("clipboard: got %q, want the finding as a heading", copied)
	}
	r.press("10")
	r.sees("No sessions to audit")
	r.press("100")
	r.sees("Permission denied", "Try again")
}

// costlyReport audits three days of one wasteful session.
func costlyReport(t *testing.T) state.AuditReport {
	account := t.TempDir()
	for day, task := range []string{"Find every query on the orders tables", "Check the reports", "Map the billing code"} {
		s := scribe.New(account, "/home/dev/api", task, noon.AddDate(0, 0, -day-1))
		s.Context = 90_000 + 20_000*int64(day)
		s.Prompt("Review the diff")
		agent := s.Agent("Explore", task, "claude-opus-5-5")
		agent.Context = 500_000 - 130_000*int64(day)
		agent.Say("Done.")
		s.Bash("cd orders && git status", "", 0)
		s.Wait(2 * time.Hour)
		s.Prompt("continue")
		s.Say("Done.")
		if err := s.Flush(); err != nil {
			t.Fatal(err)
		}
	}
	files, listErr := new(claude.Client).Sessions(t.Context(), account)
	report, err := audit.Run(t.Context(), files, price.NewList(nil, nil), config.Default().Cache, noon)
	if err := errors.Join(listErr, err); err != nil {
		t.Fatal(err)
	}
	report.Found = len(files)
	return report
}

func TestAFindingIsFixedDismissedAndBroughtBack(t *testing.T) {
	r := newRig(t)
	whole := costlyReport(t)
	answer(r, state.Audit, func(context.Context, state.AuditQuery) (state.AuditReport, error) {
		settings := config.Default()
		settings.Guards.Agents = len(asked(r, state.Guard)) > 0
		report := whole
		report.Findings = slices.Clone(whole.Findings)
		audit.Advise(report.Findings, audit.Setup{Level: state.ConnectMod, Config: settings})
		if len(asked(r, state.DismissFinding)) == 1 {
			report.Dismissed = report.Findings[:1]
			report.Findings = report.Findings[1:]
		}
		return report, nil
	})
	reply(r, state.Guard, "")
	reply(r, state.DismissFinding, "")
	r.show(&state.Snapshot{})
	r.open(state.View{Tab: state.TabAudit})
	r.sees("Costly subagents", "3 subagents in 3 sessions", "Explore · Check the reports", "$2.51", "Smaller findings")
	r.lacks("cd orders")
	r.shoot("audit")
	whole.Findings = slices.DeleteFunc(whole.Findings, func(f state.Finding) bool { return !f.Minor && f.Kind != state.CostlySubagents })

	r.press("Switch it on")
	askedOnly(r, state.Guard, state.GuardChange{Name: "agents", On: true})
	r.lacks("Switch it on")

	r.press("Dismiss")
	r.lacks("Check the reports")
	r.press("Git status and branch checks")
	r.sees("cd orders", "The facts guard")
	r.shoot("audit-minor")
	r.press("Bring back")
	r.sees("Check the reports")
	want := []state.Dismissal{{Kind: state.CostlySubagents, Dismissed: true}, {Kind: state.CostlySubagents}}
	if got := asked(r, state.DismissFinding); !slices.Equal(got, want) {
		t.Errorf("dismissals: got %v, want %v", got, want)
	}
}
