package audit

import (
	"encoding/json"
	"math"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/cache"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const pausedContext = 200_000

// replayed audits one session that pauses once, and is left open after its next turn.
func replayed(t *testing.T, pause time.Duration, prepare func(*scribe.Thread)) []state.Finding {
	t.Helper()
	report := run(t, write(t, 1, func(s *scribe.Thread) {
		s.Model, s.Context, s.Growth, s.Step = opus, pausedContext, 0, 0
		s.Prompt("Look at the cart")
		prepare(s)
		s.Wait(pause)
		s.Prompt("Go on")
		s.Say("Done.")
	}))
	return []state.Finding{expect(t, report, state.ColdRewrites, 1, 1, "A pause of")}
}

func answers(s *scribe.Thread) { s.Say("Shall I?") }

func TestTheReplayPricesEachChoice(t *testing.T) {
	usd := func(tokens state.Tokens) float64 {
		return *price.NewList(nil, nil).Estimate(price.Class{Model: opus}, tokens)
	}
	renewal := usd(state.Tokens{CacheRead: pausedContext, CacheWrite5m: 1, Input: 40, Output: 50})
	summary := usd(state.Tokens{CacheRead: pausedContext, CacheWrite5m: 1, Output: cache.SummaryTokens})
	rewrite := usd(state.Tokens{CacheWrite1h: pausedContext - 3})
	replay := replayed(t, 90*time.Minute, answers)[0].Replay

	// One renewal bridges the pause. Three follow the last request, and the window ends before anything more is due.
	keepWarm := state.IdleOutcome{Renewals: 4, Resumed: 1, SpentUSD: 4 * renewal, SavedUSD: rewrite - usd(state.Tokens{CacheRead: pausedContext - 3})}
	compact := state.IdleOutcome{Compactions: 2, Resumed: 1, SpentUSD: 2*summary + usd(state.Tokens{CacheWrite1h: cache.CompactedTokens}), SavedUSD: rewrite}
	for i, want := range []state.IdleOutcome{keepWarm, keepWarm, compact} {
		got := replay.Trials[i].IdleOutcome
		sameCounts := got.Renewals == want.Renewals && got.Compactions == want.Compactions && got.Resumed == want.Resumed
		if !sameCounts || math.Abs(got.SpentUSD-want.SpentUSD) > 1e-9 || math.Abs(got.SavedUSD-want.SavedUSD) > 1e-9 {
			t.Errorf("trial %d: got %+v, want %+v", i, got, want)
		}
	}
	if math.Abs(replay.RewritesUSD-rewrite) > 1e-9 {
		t.Errorf("the rewrites cost %v, want %v", replay.RewritesUSD, rewrite)
	}
}

func TestTheReplayClaimsNoSavingThatTheTrayWouldNotMake(t *testing.T) {
	for name, c := range map[string]struct {
		pause   time.Duration
		prepare func(*scribe.Thread)
		// resumed is for keeping warm, keeping warm and then compacting, and compacting.
		resumed [3]int
	}{
		"a night": {10 * time.Hour, answers, [3]int{0, 1, 1}},
		"a script": {90 * time.Minute, func(s *scribe.Thread) {
			s.Entrypoint = "sdk-cli"
			s.Prompt("Check the links")
			answers(s)
		}, [3]int{}},
		"an open prompt": {90 * time.Minute, func(s *scribe.Thread) { s.Use("Bash", scribe.Object{"command": "git push"}) }, [3]int{1, 1, 0}},
		"a closed session": {90 * time.Minute, func(s *scribe.Thread) {
			answers(s)
			s.Leave(1)
		}, [3]int{}},
		"the end of a window": {90 * time.Minute, func(s *scribe.Thread) {
			for range 10 {
				answers(s)
				s.Wait(27 * time.Minute)
			}
			answers(s)
		}, [3]int{}},
	} {
		trials := replayed(t, c.pause, c.prepare)[0].Replay.Trials
		if got := [3]int{trials[0].Resumed, trials[1].Resumed, trials[2].Resumed}; got != c.resumed {
			t.Errorf("%s: the choices avoid %v rewrites, want %v", name, got, c.resumed)
		}
	}
}

func TestTheBestChoiceIsOfferedUntilItHolds(t *testing.T) {
	findings := replayed(t, 90*time.Minute, answers)
	setup := Setup{Level: state.ConnectMod, Config: config.Default()}
	Advise(findings, setup)
	var order state.IdleOrder
	if err := json.Unmarshal(findings[0].Fix.Button.Args, &order); err != nil || order.Choice != state.IdleKeepWarm {
		t.Fatalf("the button orders %+v (%v), want keep-warm", order, err)
	}

	paths := config.PathsUnder(t.TempDir())
	for _, change := range append(order.With, state.Change{Key: "cache.when_idle", Value: string(order.Choice)}) {
		if err := config.Set(paths, change.Key, change.Value); err != nil {
			t.Fatal(err)
		}
	}
	setup.Config, _ = config.Load(paths)
	if Advise(findings, setup); findings[0].Fix != nil {
		t.Errorf("once it holds, the audit offers %+v, want nothing", findings[0].Fix)
	}
}
