package audit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

var (
	start = time.Date(2026, time.March, 10, 12, 0, 0, 0, time.UTC)
	now   = start.AddDate(0, 1, 0)
)

// write plays a script as that many sessions, a day apart, and lists them newest first.
func write(t testing.TB, sessions int, script func(s *scribe.Thread)) (files []client.File) {
	account := t.TempDir()
	for n := range sessions {
		s := scribe.New(account, "/home/dev/shop", fmt.Sprint(n), start.AddDate(0, 0, -n))
		script(s)
		file := client.File{Client: new(claude.Client), Path: s.Path(), Session: s.Session}
		if err := errors.Join(s.Flush(), file.Stat()); err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}

func run(t testing.TB, files []client.File) state.AuditReport {
	t.Helper()
	report, err := Run(t.Context(), files, price.NewList(nil, nil), config.Default().Cache, now)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// expect finds the only finding of a kind, and checks its counts and its example.
func expect(t *testing.T, report state.AuditReport, kind state.FindingKind, count, sessions int, example string) state.Finding {
	t.Helper()
	found := slices.DeleteFunc(slices.Clone(report.Findings), func(f state.Finding) bool { return f.Kind != kind })
	if len(found) != 1 {
		t.Fatalf("%d findings of %s in %+v, want one", len(found), kind, report.Findings)
	}
	if f := found[0]; f.Count != count || f.Sessions != sessions || !strings.Contains(f.Example, example) || f.Remedy == "" || f.Basis == "" {
		t.Errorf("want %d in %d sessions, such as %q; got %+v", count, sessions, example, f)
	}
	return found[0]
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 1e-6 {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func turn(s *scribe.Thread, prompt string) {
	s.Prompt(prompt)
	s.Say("Done.")
}

func TestPrompts(t *testing.T) {
	report := run(t, write(t, 3, func(s *scribe.Thread) {
		turn(s, "Review PR "+fmt.Sprint(s.At.Day())+", please!")
		turn(s, "Something of its own: "+s.Session[9:13]+"x")
		turn(s, "yes")
		s.Wait(time.Hour)
		turn(s, "Continue.")
		turn(s, "it's still failing")
		turn(s, "Why?\n"+strings.Repeat("at line 1234\n", 60))
		s.Agent("Explore", "The same task each time", s.Model).Say("Done.")
	}))
	near(t, "typing twice", expect(t, report, state.RepeatedPrompt, 3, 3, "Review PR 10").Minutes, 2*(5.0+4*1.5)/60)
	near(t, "waiting", expect(t, report, state.Retries, 6, 3, "still failing").Minutes, 3*(2+10.0/60))
	// Each is 196 tokens of input at $2, which two requests read at $0.10.
	near(t, "pasting", *expect(t, report, state.PastedBlocks, 3, 3, "Why? at line").USD, 3*196*2.2/1e6)
}

func TestAScriptsPromptsAreNotTyped(t *testing.T) {
	report := run(t, write(t, 5, func(s *scribe.Thread) {
		s.Entrypoint = "sdk-cli"
		turn(s, "Summarise the nightly log")
	}))
	if len(report.Findings) > 0 {
		t.Errorf("got %+v, want no findings", report.Findings)
	}
}

func TestCommands(t *testing.T) {
	report := run(t, write(t, 2, func(s *scribe.Thread) {
		s.Prompt(s.Session)
		s.Bash("cd /home/dev/shop && node --version 2>&1 | tail -5", "", 0)
		s.Bash("cd web; git status -sb", "", 0)
		s.Bash("git -C . rev-parse --abbrev-ref HEAD", "", 0)
		s.Bash(`echo "cd x; git status"; git branch -D `+s.Session, "", 0)
		s.Agent("Explore", "Lint", s.Model).Bash("node  --version", "", 0)
	}))
	near(t, "three repeats", expect(t, report, state.RepeatedCommand, 4, 2, "node --version").Minutes, 12.0/60)
	expect(t, report, state.GitChecks, 4, 2, "rev-parse")
	if detail := expect(t, report, state.CdPrefix, 4, 2, "cd web").Detail; !strings.HasPrefix(detail, "40% of all commands; 2 led") {
		t.Errorf("got %q, want 40%% of all commands, of which 2 led nowhere", detail)
	}
}

func TestSessionsThatWaitTogetherLoseTheTimeOnce(t *testing.T) {
	report := run(t, write(t, 2, func(s *scribe.Thread) {
		s.At = start
		s.Refuse(start.Add(time.Hour))
		s.Wait(10 * time.Minute)
		s.Refuse(start.Add(time.Hour))
		s.At = start.Add(24 * time.Hour)
		s.Refuse(s.At.Add(3 * time.Hour))
		s.Wait(20 * time.Minute) // Extra usage ends the wait early.
		s.Say("Back.")
	}))
	near(t, "minutes", expect(t, report, state.LimitHits, 6, 2, "5-hour limit").Minutes, 80)
}

func TestPausesAndTheOtherLifetime(t *testing.T) {
	script := func(lifetime, pause time.Duration, context int64) []client.File {
		return write(t, 1, func(s *scribe.Thread) {
			s.Lifetime, s.Context, s.Growth = lifetime, context+3, 0
			for _, prompt := range []string{"one", "two", "after lunch"} {
				turn(s, prompt)
				s.Wait(pause)
			}
		})
	}
	// Sonnet 5.5 reads at $0.10 and writes at $2.50 or $4.
	report := run(t, script(5*time.Minute, 20*time.Minute, 100_000))
	rewrites := expect(t, report, state.ColdRewrites, 2, 1, "A pause of 20m with 100k tokens of context, at: after lunch")
	if near(t, "rewrites", *rewrites.USD, 0.50); rewrites.Tokens != 200_000 || !strings.Contains(rewrites.Detail, "the 1h cache would have cost $0.33 less") {
		t.Errorf("got %+v, want 200,000 tokens and a saving of $0.33 with the 1h cache", rewrites)
	}
	near(t, "saving", *expect(t, report, state.CacheLifetime, 3, 1, "20m").USD, 0.75-0.42)

	report = run(t, script(time.Hour, 2*time.Hour, 100_000))
	if f := expect(t, report, state.CacheLifetime, 3, 1, "No pause"); !strings.Contains(f.Remedy, `"5m"`) {
		t.Errorf("got %+v, want a remedy that names 5m", f)
	}
	report = run(t, script(5*time.Minute, 2*time.Hour, 100_000))
	if f := expect(t, report, state.ColdRewrites, 2, 1, "2h"); len(report.Findings) != 1 || !strings.Contains(f.Detail, "would not have been cheaper: $0.45 more") {
		t.Errorf("got %+v, want one finding, which says that the other lifetime costs $0.45 more", report.Findings)
	}
	for _, files := range [][]client.File{script(time.Hour, 20*time.Minute, 100_000), script(5*time.Minute, 2*time.Hour, 49_000)} {
		if report = run(t, files); len(report.Findings) > 0 {
			t.Errorf("got %+v, want no findings", report.Findings)
		}
	}
}

func TestAnUnpricedModelIsNotFree(t *testing.T) {
	report := run(t, write(t, 1, func(s *scribe.Thread) {
		s.Model, s.Context = "claude-future-9", 100_000
		turn(s, "one")
		s.Wait(2 * time.Hour)
		turn(s, "two")
	}))
	if f := expect(t, report, state.ColdRewrites, 1, 1, "2h"); f.USD != nil || words.FindingCost(f) != "unpriced" {
		t.Errorf("got %+v, want it unpriced", f)
	}
}

func TestAServerIsUnusedOnlyIfNoSessionOrAgentCalledIt(t *testing.T) {
	report := run(t, write(t, 3, func(s *scribe.Thread) {
		s.Servers([]string{"mcp__notes__lookup", "mcp__designs__export", "WebFetch"}, map[string]string{"tracker": "closed"})
		turn(s, s.Session)
		if s.At.Day() == 9 {
			s.Agent("Explore", "Look", s.Model).Call("mcp__notes__lookup", scribe.Object{}, "")
		}
	}))
	expect(t, report, state.UnusedMCP, 3, 3, "mcp__designs__export")
}

func busy(s *scribe.Thread) {
	s.Context = 100_000
	for _, prompt := range []string{"Deploy it with API_TOKEN=hunter2hunter2 <b>now</b> \x1b[2J", "continue"} {
		s.Prompt(prompt)
		s.Bash("cd a && git status", "", 0)
		s.Say("Done.")
		s.Wait(2 * time.Hour)
	}
	s.Refuse(s.At.Add(time.Hour))
}

// A fork copies its parent's records, which would double every figure.
func TestAForkCountsOnce(t *testing.T) {
	files := write(t, 3, busy)
	text, err := os.ReadFile(files[0].Path)
	fork := client.File{Client: new(claude.Client), Path: filepath.Join(filepath.Dir(files[0].Path), "fork.jsonl"), Session: "fork"}
	if err = errors.Join(err, os.WriteFile(fork.Path, []byte(strings.ReplaceAll(string(text), files[0].Session, "fork")), 0o600), fork.Stat()); err != nil {
		t.Fatal(err)
	}
	with, without := run(t, append([]client.File{fork}, files...)), run(t, files)
	with.Sessions--
	if got, want := words.AuditMarkdown(&with, now), words.AuditMarkdown(&without, now); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTheReportIsRankedAndHoldsNoSecret(t *testing.T) {
	report := run(t, write(t, 3, busy))
	var leading []state.FindingKind
	for _, f := range report.Findings {
		if !f.Minor {
			leading = append(leading, f.Kind)
		}
	}
	if want := []state.FindingKind{state.ColdRewrites, state.CacheLifetime, state.LimitHits}; !slices.Equal(leading, want) {
		t.Errorf("got %v as leading findings, want %v", leading, want)
	}
	if first, last := report.Findings[0], report.Findings[len(report.Findings)-1]; first.Minor || !last.Minor {
		t.Errorf("got %s first and %s last, want the minor findings last", first.Kind, last.Kind)
	}
	page := words.AuditMarkdown(&report, now)
	if !strings.Contains(page, "\n    Deploy it with API_TOKEN=[masked] <b>now</b>\n") || strings.Contains(page, "hunter") || strings.Contains(page, "\x1b") {
		t.Errorf("got\n%s\nwant the prompt quoted, with its token masked and no escapes", page)
	}
}

func TestProgressDamageAndCancelling(t *testing.T) {
	files := write(t, 3, busy)
	if err := errors.Join(os.WriteFile(files[1].Path, []byte("not JSON\n"), 0o600), files[1].Stat()); err != nil {
		t.Fatal(err)
	}
	var mu sync.Mutex
	var most state.Progress
	ctx, cancel := context.WithCancel(state.WithProgress(t.Context(), func(p state.Progress) {
		mu.Lock()
		defer mu.Unlock()
		most = state.Progress{Done: max(most.Done, p.Done), Total: p.Total}
	}))
	report, err := Run(ctx, append(files, client.File{Client: new(claude.Client), Path: t.TempDir()}, client.File{Client: new(claude.Client), Path: "gone.jsonl"}), price.NewList(nil, nil), config.Default().Cache, now)
	if err != nil || report.SkippedLines != 1 || len(report.Unreadable) != 1 || most.Done != most.Total || most.Done == 0 {
		t.Errorf("got %+v, %+v, %v; want one skipped line, one unreadable file and complete progress", report, most, err)
	}
	cancel()
	if _, err := Run(ctx, files, price.NewList(nil, nil), config.Default().Cache, now); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
}

func FuzzRun(f *testing.F) {
	f.Add("continue", "cd a && git status", "mcp__a__b")
	f.Fuzz(func(t *testing.T, prompt, command, tool string) {
		report := run(t, write(t, 3, func(s *scribe.Thread) {
			s.Servers([]string{tool}, nil)
			s.Prompt(prompt)
			s.Bash(command, "", 0)
		}))
		for _, f := range report.Findings {
			if strings.ContainsAny(f.Title+f.Example+f.Detail, "\x1b\n") || f.Minutes < 0 {
				t.Errorf("got %+v, want texts of one line with no escapes, and no negative minutes", f)
			}
		}
	})
}

// BenchmarkRun reads thirty sessions of 25 MB.
func BenchmarkRun(b *testing.B) {
	page := strings.Repeat("\tif total := net * (1 + rate); total > limit { return \"too much\" }\n", 50)
	files := write(b, 30, func(s *scribe.Thread) {
		s.Growth = 100
		for n := range 1010 {
			s.Prompt(fmt.Sprint("Fix the cart, part ", n))
			s.Read("cart.go", page+page)
			s.Edit("cart.go", page[:700], page[:900])
			s.Bash(fmt.Sprintf("cd shop && go test -run Test%d ./... 2>&1 | tail -40", n), page, 0)
			s.Say(page[:600])
		}
	})
	b.SetBytes(30 * files[0].Size)
	for b.Loop() {
		run(b, files)
	}
	b.ReportMetric(float64(files[0].Size)/1e6, "MB/session")
}
