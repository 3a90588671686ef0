package monitor

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestPastSessionsAreDatedFilteredAndForgottenWithTheirTranscripts(t *testing.T) {
	p := newPit(t)
	account := t.TempDir()
	start := p.clock().Add(-72 * time.Hour).Truncate(time.Hour)
	write := func(dir, prompt, model string, after time.Duration) *scribe.Thread {
		s := scribe.New(account, dir, prompt, start.Add(after))
		s.Prompt(prompt)
		if model != "" {
			s.Model = model
			s.Say("done")
			s.Agent("Explore", "look", model).Write("by-"+model+".txt", "x")
		}
		p.must(s.Flush())
		return s
	}
	// The newest is written first, so that the files' own times mislead.
	write("/gone/work/api", "unanswered retry", "", 30*time.Hour)
	write("/gone/play/api", "toy retry", "claude-opus-4", 25*time.Hour)
	write("/gone/work/api/.worktrees/fix", "fix paging", "claude-opus-4-5", time.Hour)
	oldest := write("/gone/work/api", "design retry", "claude-sonnet-4-5", 0)

	p.command(account, func(m *Monitor) {
		expect := func(query state.SessionsQuery, want string) {
			t.Helper()
			report, err := state.Sessions.Call(t.Context(), m, query)
			var got []string
			for _, row := range report.Rows {
				got = append(got, fmt.Sprintf("%s %q %dh", row.Project, row.Title, row.LastAt.Sub(start)/time.Hour))
			}
			if err != nil {
				got = []string{err.Error()}
			}
			if strings.Join(got, ", ") != want {
				t.Errorf("%+v: got %s, want %s", query, got, want)
			}
		}
		only := func(f state.Filter) state.SessionsQuery { return state.SessionsQuery{Filter: f} }
		const unanswered, toy = `work/api "unanswered retry" 30h`, `play/api "toy retry" 25h`
		const fix, design = `work/api "fix paging" 1h`, `work/api "design retry" 0h`
		expect(state.SessionsQuery{Text: "RETRY"}, unanswered+", "+toy+", "+design)
		expect(state.SessionsQuery{Text: "by-claude-sonnet design"}, design)
		expect(only(state.Filter{Project: "work/api"}), unanswered+", "+fix+", "+design)
		expect(only(state.Filter{Project: "api"}), `"api" fits the projects play/api, work/api; name one`)
		expect(only(state.Filter{Model: "opus"}), toy+", "+fix)
		expect(only(state.Filter{Model: "claude-opus-4"}), toy)
		expect(only(state.Filter{Since: start.Add(time.Hour), Until: start.Add(26 * time.Hour)}), toy+", "+fix)

		recent, err := state.Recent.Call(t.Context(), m, 1)
		if err != nil || len(recent) != 1 || recent[0].LastAt.Sub(start)/time.Hour != 30 {
			t.Errorf("got %v (%v), want the session whose last message is the latest", recent, err)
		}

		p.must(os.Remove(oldest.Path()))
		expect(state.SessionsQuery{Text: "design"}, "")
		expect(only(state.Filter{Model: "sonnet"}), `work/api "" 0h`)
	})
	saved, err := os.ReadFile(p.Paths.File("titles.json"))
	if err != nil || !strings.Contains(string(saved), "fix paging") || strings.Contains(string(saved), "design retry") {
		t.Errorf("got the saved titles %s (%v), want only those that still have a transcript", saved, err)
	}
}

// BenchmarkSearchAsACommand searches the config folder in PITWALL_BENCH_DIR, or a made-up one, with a
// ledger that is up to date and titles that the first search has saved. It also reports the time to the first batch.
func BenchmarkSearchAsACommand(b *testing.B) {
	p := newPit(b)
	account := os.Getenv("PITWALL_BENCH_DIR")
	if account == "" {
		account = b.TempDir()
		for i := range 200 {
			p.past(account, fmt.Sprint("session", i), p.clock().Add(-time.Hour), 50)
		}
	}
	p.command(account, func(m *Monitor) { p.usageOf(m, state.ByDay) })
	for _, text := range []string{"zebrafish", "test", "usage token input"} {
		b.Run(text, func(b *testing.B) {
			var waited time.Duration
			for b.Loop() {
				start := time.Now()
				first := sync.OnceFunc(func() { waited += time.Since(start) })
				ctx := state.WithProgress(b.Context(), func(state.Progress) { first() })
				p.command(account, func(m *Monitor) {
					_, err := state.Sessions.Call(ctx, m, state.SessionsQuery{Text: text})
					p.must(err)
				})
			}
			b.ReportMetric(float64(waited.Milliseconds())/float64(b.N), "ms-to-first/op")
		})
	}
}
