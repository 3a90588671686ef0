package window

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func sampleSessions(_ context.Context, q state.SessionsQuery) (report state.UsageReport, _ error) {
	report.Rows = []state.UsageRow{
		{Key: "shop", Project: "shop", Title: "cart tax fix", Branch: "fix/tax", Resume: "claude --resume shop"},
		{Key: "ancient", Project: "work/api", Title: "Design the webhook retry queue", Branch: "main", Resume: "claude --resume ancient"},
		{Key: "5f0c91d2-gone", Project: "blog"},
	}
	for i := range report.Rows {
		row := &report.Rows[i]
		row.LastAt = minutesAgo(float64(5 + 2000*i))
		row.Totals = state.Totals{Requests: int64(40 + 71*i), CostUSD: new(1.25 + 3*float64(i))}
	}
	report.Total = state.Totals{Requests: 333, CostUSD: new(12.75)}
	if q.Text != "" {
		report.Rows = report.Rows[:2]
		report.Rows[0].Match = &state.Match{In: state.InAnswer, Line: "A failed charge now goes to the retry queue.", Marks: [][2]int{{32, 37}}}
		report.Rows[1].Match = &state.Match{In: state.InFile, Line: "hooks/retry.go", Marks: [][2]int{{6, 11}}}
	}
	return report, nil
}

func onHistory(t *testing.T) *rig {
	r := furnished(t, state.TabUsage)
	answer(r, state.Sessions, sampleSessions)
	r.press("History")
	return r
}

func lastAsked[In, Out any](r *rig, op state.Op[In, Out]) In {
	all := asked(r, op)
	return all[len(all)-1]
}

func TestADayOpensToItsSessionsAndASessionToItsTab(t *testing.T) {
	r := onHistory(t)
	r.shoot("history")
	r.press("Mon 9 Mar")
	if got, want := lastAsked(r, state.Sessions).Since, noon.AddDate(0, 0, -1); !got.Equal(want) {
		t.Errorf("asked for sessions since %v, want the row's own %v", got, want)
	}
	r.sees("3 sessions", "Live shop · fix/tax", "Today 11:55", "Transcript deleted blog · 5f0c91d2")
	r.shoot("history-day")
	r.press("Design the webhook retry queue")
	r.sees("claude --resume ancient", "work/api · Design the webhook retry queue")
	r.open(state.View{Tab: state.TabUsage})
	r.lacks("Export CSV…")
	r.press("History")
	r.press("Days")
	r.sees("Cache read")
}

func TestAHeadingSortsTheTableAndItsExport(t *testing.T) {
	r := onHistory(t)
	r.press("Last 30 days")
	r.press("Last 7 days")
	r.press("Cost")
	r.press("Cost")
	path := filepath.Join(t.TempDir(), "usage.csv")
	r.chooses(path)
	r.press("Export CSV…")
	r.until("the file", func() bool { return strings.Contains(r.text(), "Saved") })
	text, _ := os.ReadFile(path)
	if lines := strings.Split(string(text), "\n"); len(lines) != 9 || !strings.HasPrefix(lines[1], "2026-03-08,40,") {
		t.Errorf("got %q, want seven days with the cheapest, 8 March, first", text)
	}
	if r.find("Sun 8 Mar").Y > r.find("Tue 10 Mar").Y {
		t.Error("got the latest day above the cheapest, want the cheapest first")
	}
}

func TestDatesAreReadAsTheCommandLineReadsThem(t *testing.T) {
	r := onHistory(t)
	r.press("Last 30 days")
	r.press("Other dates…")
	test.Type(r.w.native.Canvas().Focused(), "x")
	r.press("Apply")
	r.sees("The first day is not a date.")
	r.shoot("history-dates")
	r.press("Cancel")
	r.press("Last 30 days")
	r.press("Yesterday")
	if got := lastAsked(r, state.Usage); got.Until.Sub(got.Since) != 24*time.Hour || got.Since.Day() != 9 {
		t.Errorf("got %v to %v, want 9 March", got.Since, got.Until)
	}
}

func TestASearchShowsResultsAsTheyComeAndTypingCancelsIt(t *testing.T) {
	r := furnished(t, state.TabOverview)
	answer(r, state.Sessions, func(ctx context.Context, q state.SessionsQuery) (state.UsageReport, error) {
		report, _ := sampleSessions(ctx, q)
		if q.Text == "retry" {
			return report, nil
		}
		state.Sessions.ReportPartial(ctx, state.Progress{Done: 1, Total: 2}, state.UsageReport{Rows: report.Rows[:1]})
		<-ctx.Done()
		return report, ctx.Err()
	})
	r.w.typed('/')
	field := r.w.native.Canvas().Focused()
	test.Type(field, "retr")
	r.until("the first result", func() bool { return strings.Contains(r.text(), "A failed charge") })
	r.sees("Searching…")
	test.Type(field, "y")
	r.settle() // This returns only once the earlier searches have been cancelled.
	r.sees("2 sessions", "File hooks/retry.go")
	r.shoot("history-search")
	field.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
	r.settle()
	r.sees("Tue 10 Mar")
}

// sampleGroups gives the rows of a report by window, project or model.
func sampleGroups(_ context.Context, q state.UsageQuery) (report state.UsageReport, _ error) {
	tokens := func(n int64) state.Tokens {
		return state.Tokens{Input: 40 * n, Output: 700 * n, CacheRead: 90_000 * n, CacheWrite1h: 3000 * n}
	}
	var total float64
	add := func(row state.UsageRow, usd float64) {
		n := int64(usd * 9)
		row.Totals = state.Totals{Requests: n, Tokens: tokens(n), CostUSD: &usd}
		row.LastAt = minutesAgo(float64(5 + 1900*len(report.Rows)))
		row.Opens = &state.Filter{}
		report.Rows = append(report.Rows, row)
		report.Total.Requests += n
		total += usd
	}
	switch q.By {
	case state.ByWindow:
		for i := range 9 {
			start := noon.Add(time.Duration(11*i-90) * time.Hour)
			round := state.Round{StartsAt: start, EndsAt: start.Add(5 * time.Hour), PeakPercent: min(float64(22+i*37%90), 100)}
			if round.PeakPercent == 100 {
				round.ReachedAt = start.Add(4 * time.Hour)
			}
			add(state.UsageRow{Key: start.Format(time.RFC3339), Label: words.RoundSpan(round, noon.Location()), Round: &round}, round.PeakPercent*0.31)
		}
		add(state.UsageRow{Key: state.OutsideWindows, Label: words.OutsideWindows}, 1204.5)
	case state.ByProject:
		for i, name := range strings.Fields("shop work/api customer-billing-service blog play/api docs infra theme dotfiles mobile-app scraper notes cli") {
			add(state.UsageRow{Key: "/home/me/" + name, Label: name}, 1420/float64(1+i*i))
		}
	case state.ByModel:
		for i, id := range []string{"claude-opus-4-5", "claude-sonnet-4-5", "claude-haiku-4-5"} {
			add(state.UsageRow{Key: id, Label: words.Model(id)}, 1420/float64(1+4*i*i))
		}
	}
	report.Total.Tokens = tokens(report.Total.Requests)
	report.Total.CostUSD = &total
	return report, nil
}

func TestEachGroupingHasItsOwnColumns(t *testing.T) {
	r := onHistory(t)
	answer(r, state.Usage, sampleGroups)
	r.press("5-hour window")
	r.sees("Peak", "100%", words.OutsideWindows)
	r.shoot("history-by-window")
	r.press("Project")
	r.sees("Last used", "shop 50%", "work/api 25%")
	r.shoot("history-by-project")
	r.press("Model")
	r.sees("Cache write", "Haiku 4.5 4.7%")
	r.shoot("history-by-model")
}

func TestClientsAndMachinesAreOfferedOnlyWithMoreThanOne(t *testing.T) {
	r := onHistory(t)
	r.lacks("All machines", "All clients", "Machine", "Client")

	several := func(report state.UsageReport) state.UsageReport {
		report.Clients = []state.ClientName{state.ClaudeCode, state.Codex}
		report.Machines = []string{state.LocalMachine, "box"}
		return report
	}
	answer(r, state.Usage, func(_ context.Context, _ state.UsageQuery) (state.UsageReport, error) {
		report := state.UsageReport{Total: state.Totals{Requests: 700, CostUSD: new(40.0)}}
		for i, name := range []string{state.LocalMachine, "box"} {
			report.Rows = append(report.Rows, state.UsageRow{
				Key: name, Label: words.MachineName(name), Opens: &state.Filter{Machine: name},
				Totals: state.Totals{Requests: int64(500 - 300*i), CostUSD: new(30 - 20*float64(i))},
			})
		}
		return several(report), nil
	})
	answer(r, state.Sessions, func(ctx context.Context, q state.SessionsQuery) (state.UsageReport, error) {
		report, err := sampleSessions(ctx, q)
		report.Rows[1].Client = state.Codex
		report.Rows[2].Machine = "box"
		return several(report), err
	})
	r.press("Model")
	r.press("Machine")
	r.sees("This machine", "All clients")
	r.shoot("history-machines")
	r.press("Session")
	r.sees("blog on box · 5f0c91d2", "work/api · Codex · main")
	r.lacks("Transcript deleted")
	r.shoot("history-machine-sessions")
	r.press("All machines")
	r.press("box")
	if got := lastAsked(r, state.Sessions).Machine; got != "box" {
		t.Errorf("got sessions asked for on %q, want box", got)
	}
	r.press("blog on box · 5f0c91d2")
	if got, want := lastAsked(r, state.Detail).Name, "box:5f0c91d2-gone"; got != want {
		t.Errorf("got the session %q asked for, want %q", got, want)
	}
}
