package audit

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const opus = "claude-opus-5-5"

func lacks(t *testing.T, report state.AuditReport, kind state.FindingKind) {
	t.Helper()
	if at := slices.IndexFunc(report.Findings, func(f state.Finding) bool { return f.Kind == kind }); at >= 0 {
		t.Errorf("got %+v, want no finding of that kind", report.Findings[at])
	}
}

// delegate has a subagent write a context of that size to the 5-minute cache.
func delegate(s *scribe.Thread, task, model string, tokens int64) {
	agent := s.Agent("Explore", task, model)
	agent.Context = tokens + 3
	agent.Growth = 0
	agent.Say("Done.")
}

func TestACostlySubagentLeadsAndTestsAreNoRepeatedCommands(t *testing.T) {
	report := run(t, write(t, 2, func(s *scribe.Thread) {
		s.Prompt(s.Session)
		for range 4 {
			for _, command := range []string{"go test ./...", "mise run lint", "git push", "./scripts/check", "cat /tmp/test.log", "which go && make"} {
				s.Bash(command, "", 0)
			}
		}
		delegate(s, "Find the config", opus, 10_000)
		if s.At.Day() == 10 {
			delegate(s, "Read every handler", opus, 496_000)
			delegate(s, "Map the API with TOKEN=hunter2hunter2", opus, 240_000)
		}
	}))
	lacks(t, report, state.RepeatedCommand)
	f := expect(t, report, state.CostlySubagents, 2, 1, "Explore · Read every handler · Opus 5.5 · 1 request")
	if got := report.Findings[0].Kind; got != state.CostlySubagents {
		t.Errorf("got %s first, want the subagents", got)
	}
	// Opus 5.5 writes at $5, and Sonnet 5.6 at half of that. Each request has 3 tokens of input and 1 of output.
	near(t, "the dearest", *f.Instances[0].USD, 2.48+32e-6)
	near(t, "both", *f.USD, 3.68+64e-6)
	if !strings.Contains(f.Detail, "$1.84 less") || strings.Contains(f.Instances[1].Text, "hunter") {
		t.Errorf("got %+v, want a saving of $1.84 and no secret", f)
	}
}

func TestASubagentOnTheCheapestSensibleModelIsNotToldToChangeIt(t *testing.T) {
	report := run(t, write(t, 1, func(s *scribe.Thread) { delegate(s, "Read it all", "claude-sonnet-5-5", 800_000) }))
	if f := expect(t, report, state.CostlySubagents, 1, 1, "Sonnet"); f.Detail != "" || strings.Contains(f.Remedy, "model") {
		t.Errorf("got %+v, want nothing about a cheaper model", f)
	}
}

func TestALargeContextCostsWhatItsExcessIsReadFor(t *testing.T) {
	script := func(context int64) state.AuditReport {
		return run(t, write(t, 2, func(s *scribe.Thread) {
			s.Context = context + 3
			s.Growth = 0
			for range 21 {
				s.Say("Working.")
			}
		}))
	}
	// Twenty requests of each session read 300k too many, at $0.10.
	near(t, "excess", *expect(t, script(400_000), state.LargeContexts, 2, 2, "Grew to 400k tokens, with 21 requests above 100k").USD, 1.2)
	lacks(t, script(120_000), state.LargeContexts)
}

func TestACheaperModelIsAdvisedOnlyWhileTheDearOneIsInUse(t *testing.T) {
	script := func(newest string) state.AuditReport {
		return run(t, write(t, 5, func(s *scribe.Thread) {
			s.Model = opus
			if s.At.Day() > 7 {
				s.Model = newest
			}
			s.Context = 500_003
			s.Growth = 0
			s.Say("Done.")
		}))
	}
	f := expect(t, script(opus), state.CostlyModels, 5, 5, "Opus 5.5 cost $20.00; the same tokens on Sonnet 5.6 cost $10.00")
	near(t, "saving", *f.USD, 10+5*16e-6)
	lacks(t, script("claude-sonnet-5-5"), state.CostlyModels)
}

func TestALifetimeThatIsAlreadyInUseIsNotAdvised(t *testing.T) {
	script := func(newest time.Duration) state.AuditReport {
		return run(t, write(t, 3, func(s *scribe.Thread) {
			s.Lifetime = 5 * time.Minute
			if s.At.Day() == 10 {
				s.Lifetime = newest
			}
			s.Context = 90_000
			for range 4 {
				s.Say("Done.")
				s.Wait(20 * time.Minute)
			}
		}))
	}
	expect(t, script(5*time.Minute), state.CacheLifetime, 12, 3, "20m")
	lacks(t, script(time.Hour), state.CacheLifetime)
}

func TestOneFindingHoldsTheDearestInstancesOfItsKind(t *testing.T) {
	report := run(t, write(t, 3, func(s *scribe.Thread) {
		for n := range 7 {
			turn(s, "Review"+strings.Repeat(" it", n))
		}
	}))
	var got []string
	for _, instance := range expect(t, report, state.RepeatedPrompt, 21, 3, "Review it it it it it it").Instances {
		got = append(got, fmt.Sprintf("%d×%d", instance.Count, len(strings.Fields(instance.Text))))
	}
	if want := []string{"3×7", "3×6", "3×5", "3×4", "3×3"}; !slices.Equal(got, want) {
		t.Errorf("repeats × words: got %v, want %v", got, want)
	}
}
