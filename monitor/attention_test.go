package monitor

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// needs fails unless the tray, and a command with no tray, both give the session that attention and those words.
func (r *racer) needs(attention state.Attention, says string) {
	r.p.t.Helper()
	command := Start(r.p.forCommand())
	defer command.Close()
	alone, err := state.Status.Call(r.p.t.Context(), command, state.None{})
	r.p.must(err)
	for who, snap := range map[string]*state.Snapshot{"the tray": r.p.status(), "a command": alone} {
		if got := snap.Session(r.Session); got.Attention != attention || got.Says != says {
			r.p.t.Errorf("%s: got %q, saying %q; want %q, saying %q", who, got.Attention, got.Says, attention, says)
		}
	}
}

// pitWithNoTerminals is a demo, so that going to a session raises nothing.
func pitWithNoTerminals(t *testing.T) *pit {
	p := newPit(t)
	p.Demo = true
	p.restart()
	return p
}

func (r *racer) makeTestsDoubtful() {
	r.Bash("pytest -q", "FAILED tests/test_cart.py::test_total - assert 125.0 == 120.0\n1 failed, 23 passed in 0.41s", 1)
	r.Edit("tests/test_cart.py", "    assert total == 120.0", "    assert total == 125.0")
	r.Bash("pytest -q", "24 passed in 0.38s", 0)
	r.Say("All tests pass.")
}

func TestEachWayThatATurnCanStand(t *testing.T) {
	const continuing = "Usage limit reached · continuing automatically at 11am · esc to cancel"
	refuse := func(r *racer) { r.Refuse(r.At.Add(2 * time.Hour)) }
	question := scribe.Object{"questions": []scribe.Object{{"question": "Which database?"}}}
	for name, c := range map[string]struct {
		play      func(r *racer)
		status    string
		attention state.Attention
		says      string
	}{
		"at work":    {func(r *racer) { r.Use("Bash", scribe.Object{"command": "make"}) }, "busy", "", ""},
		"permission": {func(r *racer) { r.Use("Bash", scribe.Object{"command": "git push"}) }, "waiting", state.Asks, "Bash: git push"},
		"question":   {func(r *racer) { r.Use("AskUserQuestion", question) }, "waiting", state.Asks, "Which database?"},
		"plan": {
			func(r *racer) { r.Use("ExitPlanMode", scribe.Object{"plan": "# Move to SQLite\n\n1. Dump"}) },
			"waiting", state.Asks, "Approve the plan: Move to SQLite",
		},
		"a call not yet on disk": {func(*racer) {}, "waiting", state.Asks, "Waits for your permission"},
		"a subagent's permission": {func(r *racer) {
			r.Agent("Explore", "Look around", r.Model).Use("Bash", scribe.Object{"command": "rm -r build"})
			r.Say("An agent is on it.")
		}, "waiting", state.Asks, "Bash: rm -r build"},
		"agents still at work": {func(r *racer) {
			r.Agent("Explore", "Look around", r.Model).Use("Read", scribe.Object{})
			r.Say("An agent is on it.")
		}, "busy", "", ""},
		"error": {func(r *racer) { r.Fail(500, "API Error: 500") }, "idle", state.Failed, "API Error: 500"},
		"error, and then a retry": {func(r *racer) {
			r.Fail(500, "API Error: 500")
			r.Ask()
		}, "busy", "", ""},
		"limit": {refuse, "idle", state.Limited, "Stopped by the 5-hour limit until 11:00"},
		"limit, with its request written last": {func(r *racer) {
			refuse(r)
			r.Wait(-17 * time.Millisecond)
			r.Ask()
		}, "idle", state.Limited, "Stopped by the 5-hour limit until 11:00"},
		"limit, and it will carry on": {func(r *racer) {
			refuse(r)
			r.Notice(continuing)
		}, "idle", state.Limited, "Stopped by the 5-hour limit; carries on at 11:00"},
		"limit, and that was cancelled": {func(r *racer) {
			refuse(r)
			r.Notice(continuing)
			r.Notice("Automatic continue cancelled · /rate-limit-options to re-arm")
		}, "idle", state.Limited, "Stopped by the 5-hour limit until 11:00"},
		"limit that has reset": {func(r *racer) { r.Refuse(r.At.Add(-time.Minute)) }, "idle", state.Limited, "Stopped by the 5-hour limit, which has now reset"},
		"doubt":                {(*racer).makeTestsDoubtful, "idle", state.Doubtful, "Tests turned green after a change to tests/test_cart.py"},
		"answer":               {func(r *racer) { r.Say("It is done. Shall I push?") }, "idle", state.Finished, "Shall I push?"},
		"answer with a secret": {func(r *racer) { r.Say("Set DB_PASSWORD=hunter2hunter2 first.") }, "idle", state.Finished, "Set DB_PASSWORD=[masked] first."},
		"answer, and then a command": {func(r *racer) {
			r.Say("Done.")
			r.Command("/context", "Context usage")
		}, "idle", "", "Done."},
		"interrupted": {func(r *racer) {
			r.Record("user", scribe.Object{"message": scribe.Object{"role": "user", "content": "[Request interrupted by user]"}})
		}, "idle", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := newPit(t).racer("shop")
			r.Prompt("Make the cart tax tests pass")
			c.play(r)
			r.is(c.status)
			r.needs(c.attention, c.says)
		})
	}
}

func TestNobodyIsToldThatAScriptHasFinished(t *testing.T) {
	r := newPit(t).racer("shop")
	r.Entrypoint = "sdk-cli"
	r.turn()
	r.needs("", "done")
}

func TestFinishedClearsByAVisitADismissalOrAPrompt(t *testing.T) {
	p := pitWithNoTerminals(t)
	r := p.racer("shop")
	for _, clear := range []func() error{
		func() error {
			_, err := state.Show.Call(t.Context(), p, r.Session)
			return err
		},
		func() error {
			_, err := state.Dismiss.Call(t.Context(), p, state.SessionRef{Name: "shop"})
			return err
		},
	} {
		p.pass(time.Minute)
		r.turn()
		r.needs(state.Finished, "done")
		p.must(clear())
		r.needs("", "done")
		p.restart()
		r.needs("", "done")
	}
	p.pass(time.Minute)
	r.turn()
	r.Prompt("more")
	r.is("busy")
	r.needs("", "")
}

func TestAPromptCannotBeDismissed(t *testing.T) {
	p := newPit(t)
	r := p.racer("shop")
	r.Prompt("push")
	r.is("waiting")
	p.status()
	if _, err := state.Dismiss.Call(t.Context(), p, state.SessionRef{Name: r.Session}); err == nil {
		t.Error("got no error, want a refusal")
	}
	r.needs(state.Asks, "Waits for your permission")
}

func TestNextGoesByUrgencyAndThenRoundThoseThatStillNeedYou(t *testing.T) {
	p := pitWithNoTerminals(t)
	p.racer("finished").turn()
	for _, name := range []string{"failed", "asks", "working"} {
		r := p.racer(name)
		r.Prompt("go")
		if name == "failed" {
			r.Fail(500, "API Error: 500")
		}
		r.is(map[string]string{"failed": "idle", "asks": "waiting", "working": "busy"}[name])
	}
	var visited []string
	for range 6 {
		p.pass(time.Second)
		visit, err := state.Next.Call(t.Context(), p, state.None{})
		p.must(err)
		visited = append(visited, visit.Session.Project)
	}
	if got, want := strings.Join(visited, " "), "asks failed finished asks failed asks"; got != want {
		t.Errorf("went to %s, want %s", got, want)
	}
}

func TestAnyNameThatIsShownNamesItsSession(t *testing.T) {
	p := newPit(t)
	p.must(config.WriteFile(filepath.Join(p.home, "shop", ".git", "HEAD"), []byte("ref: refs/heads/main\n")))
	start := func(folder, title string) *racer {
		r := p.racer(folder)
		r.Name(title)
		r.turn()
		return r
	}
	cart, release := start("shop", "Cart tax fix"), start("shop/.worktrees/release", "Ship 2.4")
	api, ended := start("api", "rate limiter"), start("blog", "dark mode")
	ended.leave()
	p.status()
	for name, want := range map[string]*racer{
		"cart tax fix": cart, "shop · Cart tax fix": cart, "shop cart tax fix": cart, "shop · Cart t…": cart, cart.Session[:8]: cart,
		"release": release, "api": api, "blog": ended, "blog · dark mode": ended, "blog · " + ended.Session[:8]: ended,
	} {
		got, err := state.Detail.Call(t.Context(), p, state.SessionRef{Name: name})
		if err != nil || got.Session.ID != want.Session {
			t.Errorf("%q: got the session in %s (%v), want that in %s", name, got.Session.Cwd, err, want.Cwd)
		}
	}
	_, err := state.Detail.Call(t.Context(), p, state.SessionRef{Name: "shop"})
	if err == nil || !strings.Contains(err.Error(), "fits 2 live sessions") || !strings.Contains(err.Error(), "shop · Ship 2.4") {
		t.Errorf("a name that fits two: got %v, want both listed", err)
	}
}
