//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/bridge"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// warmPhrase is in the prompt of every renewal.
	warmPhrase = "keeps the prompt cache warm"
	// largeContext has a rewrite that is worth a warning under either lifetime.
	largeContext = 450_000
)

// idleWorld has a connected account on a plan, whose caches fall due that long after each request.
func idleWorld(t *testing.T, due time.Duration, settings string) *world {
	t.Helper()
	w := newWorld(t)
	w.dueAfter(due, settings)
	w.plan(40)
	w.api.On("read it all", fakeapi.Reply{Text: "Read.", Context: largeContext})
	w.pitwall("connect")
	return w
}

func (w *world) dueAfter(due time.Duration, settings string) {
	w.write(w.paths.Config, fmt.Sprintf("[cache]\nlead_1h = %q\nlead_5m = %q\n%s\n", time.Hour-due, 5*time.Minute-due, settings))
}

func (w *world) renewals() []fakeapi.Request {
	return slices.DeleteFunc(w.api.Requests(), func(r fakeapi.Request) bool { return !strings.Contains(r.Prompt, warmPhrase) })
}

// wantSpent checks how many renewals and compactions have reached the API so far.
func (w *world) wantSpent(when string, renewals, compactions int) {
	w.t.Helper()
	if got := len(w.renewals()); got != renewals || w.compactions() != compactions {
		w.t.Fatalf("%s: the API had %d renewals and %d compactions, want %d and %d", when, got, w.compactions(), renewals, compactions)
	}
}

// awaitIdle waits until the tray's view of a session holds, and gives that view.
func (w *world) awaitIdle(id, what string, holds func(*state.Session) bool) (found state.Session) {
	w.t.Helper()
	defer func() {
		if w.t.Failed() {
			w.t.Logf("the session was %s, with %+v and %+v", found.State, found.WhenIdle, found.Cache)
		}
	}()
	eventually(w.t, what, func() bool {
		snap, err := state.Status.Call(w.t.Context(), w.backend(), state.None{})
		must(w.t, err)
		if s := snap.Session(id); s != nil {
			found = *s
		}
		return found.ID != "" && holds(&found)
	})
	return found
}

// awaitHindrance waits until the warning is due in place of the session's choice, for that reason.
func (term *terminal) awaitHindrance(want state.Hindrance) state.Session {
	term.w.t.Helper()
	return term.w.awaitIdle(term.id(), "the hindrance "+string(want), func(s *state.Session) bool {
		return s.WhenIdle.Hindrance == want && s.CacheAtRisk()
	})
}

// awaitRefusal waits until the mod's last check has refused an attempt, for that reason.
func (term *terminal) awaitRefusal(reason string) {
	term.w.t.Helper()
	term.w.awaitIdle(term.id(), "the refusal "+reason, func(s *state.Session) bool {
		return strings.Contains(s.WhenIdle.Failure, reason) && s.CacheAtRisk()
	})
}

// wantCountdownFrom checks that a command, with or without a tray, counts an hour from that request.
func (w *world) wantCountdownFrom(what string, request fakeapi.Request) {
	w.t.Helper()
	got := w.json("status").Get("sessions.0.cache.expires_at").Time()
	if want := request.At.Add(time.Hour); got.Sub(want).Abs() > 1500*time.Millisecond {
		w.t.Errorf("after %s the cache goes cold at %v, want %v", what, got, want)
	}
}

func TestWarmRenewsTheCacheAndStopsWhenThatDoesNotHold(t *testing.T) {
	w := idleWorld(t, 4*time.Minute, "")
	w.pitwall("guard", "band", "on")
	term := w.connected()
	w.refused("not warm", "warm")
	asked := term.turn("read it all")
	time.Sleep(3 * time.Second) // The countdowns then differ by more than the tolerance.

	wantAll(t, "the answer", w.json("warm").Get("result").Str, "stays warm until", "$")
	renewal := w.renewals()[0]
	w.wantCountdownFrom("warm", renewal)
	for _, field := range []string{"model", "system.#.text", "tools.#.name", "thinking", "output_config", "messages.0.content.#.text"} {
		if got, want := renewal.Get(field).Raw, asked.Get(field).Raw; got != want {
			t.Errorf("the renewal's %s is %.300s, want the conversation's own, %.300s", field, got, want)
		}
	}
	if effortOf(renewal) != effortOf(asked) {
		t.Errorf("the renewal ran at effort %q, want %q", effortOf(renewal), effortOf(asked))
	}
	time.Sleep(3 * time.Second)
	w.pitwall("explain")
	explained := w.api.Requests()[len(w.api.Requests())-1]
	w.wantCountdownFrom("explain", explained)
	w.tray()
	w.wantCountdownFrom("a start of the tray", explained)
	term.await("kept warm once")
	if s := w.live(); s.Attention != state.Finished || s.Turn.Number != 1 {
		t.Errorf("the session has attention %q in turn %d, want finished in turn 1", s.Attention, s.Turn.Number)
	}

	w.pitwall("model", "opus")
	w.refused("changed the session's model", "warm")
	w.pitwall("model", "sonnet")

	// The server has not kept the cache for the next real request.
	w.api.DropCaches()
	if next := term.turn("read it all"); strings.Contains(next.Body, warmPhrase) {
		t.Error("the renewal is in the conversation")
	}
	w.awaitIdle(term.id(), "the next request to count as a miss", func(s *state.Session) bool { return s.WhenIdle.Miss != nil && !s.WhenIdle.Miss.ByRenewal })
	w.refused("--try-again", "warm")
	w.wantSpent("once it has stopped", 1, 0)

	// Nor has it kept it for the renewal itself.
	w.pitwall("when-idle", "--try-again")
	w.api.DropCaches()
	w.refused("did not find the cache", "warm")
	w.refused("--try-again", "warm")
	w.wantSpent("once it has stopped again", 2, 0)
	report := w.json("when-idle")
	if !report.Get("stopped.0.by_renewal").Bool() || report.Get("outcome.renewals").Int() != 2 || report.Get("outcome.saved_usd").Num != 0 {
		t.Errorf("when-idle says %s, want a stop, two renewals and no saving", report)
	}
	w.awaitLedger()
}

func TestKeepingWarmIsQuietAndEndsInAWarningOrACompaction(t *testing.T) {
	w := idleWorld(t, 4*time.Second, "keep_warm_for = \"11s\"")
	s := w.screen()
	w.tray()
	term := w.connected()
	term.turn("read it all")
	if alert := s.notified("goes cold"); !strings.HasPrefix(alert.Buttons[0], "Keep warm ≈ $") {
		t.Errorf("the alert has the buttons %q, want Keep warm with its price first", alert.Buttons)
	}
	w.wantSpent("by default", 0, 0)
	s.shoot("keep-warm-alert")
	s.press("Keep warm")
	eventually(t, "the alert to be withdrawn", func() bool { return s.notifications("goes cold")[0].Withdrawn })
	w.wantSpent("after the press", 1, 0)

	term.turn("read it all")
	w.pitwall("when-idle", "keep-warm")
	ended := term.awaitHindrance(state.HindranceTimeUp)
	renewals := 1 + ended.WhenIdle.Renewals
	w.wantSpent("when the time is up", renewals, 0)
	wantAll(t, "the warning", s.notified("is up").Body, "Kept warm", "$")
	if renewals < 2 || ended.Attention != state.Finished || ended.Turn.Number != 2 {
		t.Errorf("after %d renewals the session has attention %q in turn %d, want finished in turn 2", renewals, ended.Attention, ended.Turn.Number)
	}

	_, err := state.Set.Call(t.Context(), w.backend(), state.Change{Key: "cache.after_keep_warm", Value: "compact"})
	must(t, err)
	wantAll(t, "the news", s.notified("was compacted").Body, "and compacted, $")
	compacted := w.awaitIdle(term.id(), "the compaction to show", func(s *state.Session) bool {
		return s.Cache.Cause == state.CauseCompaction && s.State == state.Idle
	})
	if compacted.Attention != state.Finished || compacted.Turn != ended.Turn || !compacted.AttentionAt.Equal(ended.AttentionAt) {
		t.Errorf("after the compaction the session has %+v in %+v, want %+v in %+v", compacted.Need, compacted.Turn, ended.Need, ended.Turn)
	}
	time.Sleep(6 * time.Second) // Another deadline would have come by now.
	w.wantSpent("with no turn since the compaction", renewals, 1)
	w.refused("not warm", "warm")
	if outcome := w.json("when-idle").Get("outcome"); outcome.Get("compactions").Int() != 1 || outcome.Get("renewals").Int() != int64(renewals) {
		t.Errorf("the ledger has %s, want %d renewals and a compaction", outcome, renewals)
	}
	w.awaitLedger()
}

func TestAnIdleSessionIsNeverCompactedUnderItsUser(t *testing.T) {
	w := idleWorld(t, 4*time.Second, "")
	w.api.On("change the settings", fakeapi.Reply{Tools: []fakeapi.Tool{fakeapi.Write(w.path(".claude/settings.json"), "{}")}, Context: largeContext})
	w.api.On("build it", fakeapi.Reply{Tools: []fakeapi.Tool{fakeapi.Bash("until [ -e built ]; do sleep 0.2; done")}, Context: largeContext})
	w.api.On("break it", fakeapi.Reply{Status: 400})
	tray := w.tray()
	term := w.connected()

	term.turn("read it all")
	term.draft("half a thought")
	w.pitwall("when-idle", "compact", term.id())
	term.awaitRefusal("draft")
	if claims, _ := filepath.Glob(filepath.Join(w.paths.Data, "bridge", "inbox", term.id(), "*.claim")); len(claims) != 1 {
		t.Errorf("the attempt left the claims %q, want one", claims)
	}

	// With the draft gone and a new tray, only the claim on disk stands in the way.
	term.keys("C-u")
	must(t, tray.Kill())
	w.tray()
	term.awaitRefusal("tried once already")

	term.send("build it")
	term.awaitHindrance(state.HindranceInTurn)
	w.pitwall("when-idle", "warn", term.id())
	w.write("built", "")
	w.awaitIdle(term.id(), "the turn to end", func(s *state.Session) bool { return s.State == state.Idle })
	term.send("/config")
	term.await("Auto-compact")
	w.pitwall("when-idle", "compact", term.id())
	w.awaitIdle(term.id(), "the dialog to stand in the way", func(s *state.Session) bool {
		return s.WhenIdle.Hindrance == state.HindranceInTurn || strings.Contains(s.WhenIdle.Failure, "dialog")
	})
	w.pitwall("when-idle", "warn", term.id())
	eventually(t, "the dialog to close", func() bool {
		term.keys("Escape")
		time.Sleep(time.Second) // Two in a row would open the list of prompts.
		return !strings.Contains(term.screen(), "Auto-compact")
	})

	term.send("change the settings")
	w.awaitIdle(term.id(), "the permission prompt", func(s *state.Session) bool { return s.State == state.Waiting })
	w.pitwall("when-idle", "compact", term.id())
	term.awaitHindrance(state.HindranceInTurn)
	w.wantSpent("over a draft, a turn, a dialog and a prompt", 0, 0)

	// Keeping warm is right while the prompt waits, and leaves it up.
	w.pitwall("when-idle", "keep-warm", term.id())
	kept := w.awaitIdle(term.id(), "a renewal", func(s *state.Session) bool { return s.WhenIdle.Renewals > 0 })
	w.pitwall("when-idle", "default", term.id())
	if kept.Attention != state.Asks || !strings.Contains(term.screen(), "Do you want") {
		t.Errorf("the session has attention %q, want the prompt still up", kept.Attention)
	}
	term.keys("Escape")
	w.awaitIdle(term.id(), "the prompt to close", func(s *state.Session) bool { return s.State == state.Idle })

	term.turn("break it")
	failed := w.awaitIdle(term.id(), "the failure", func(s *state.Session) bool { return s.Attention == state.Failed && !s.Cache.Renewing })
	w.pitwall("when-idle", "compact", term.id())
	after := w.awaitIdle(term.id(), "the compaction", func(s *state.Session) bool { return s.Compactions == 1 && s.State == state.Idle })
	if after.Need != failed.Need || after.Turn != failed.Turn {
		t.Errorf("after the compaction the session has %+v in %+v, want %+v in %+v", after.Need, after.Turn, failed.Need, failed.Turn)
	}
}

func TestNothingIsSpentAgainstThePlansLimits(t *testing.T) {
	w := idleWorld(t, 2*time.Second, "when_idle = \"keep-warm\"")
	w.api.On("build it", fakeapi.Reply{Tools: []fakeapi.Tool{fakeapi.Bash("until [ -e built ]; do sleep 0.2; done")}, Context: largeContext})
	w.tray()

	// A script's session, while the plan has room.
	w.start(w.claude, slices.Concat([]string{"-p", "build it"}, permissions)...)
	eventually(t, "the script's cache to fall due", func() bool { return w.live().Cache.Phase == state.CacheExpiring })
	w.refused("a script runs", "warm", w.live().ID)
	w.write("built", "")
	eventually(t, "the script to end", func() bool { return w.live().ID == "" })

	term := w.connected()
	resets := time.Now().Add(150 * time.Minute)
	week := fakeapi.Window{Percent: 50, ResetsAt: time.Now().Add(84 * time.Hour)}
	w.api.SetLimits(fakeapi.Window{Percent: 91, ResetsAt: resets}, week)
	term.turn("read it all")
	term.awaitHindrance(state.HindranceNearLimit)

	// The next window is nearly over.
	w.api.SetLimits(fakeapi.Window{Percent: 5, ResetsAt: time.Now().Add(50 * time.Second)}, week)
	term.turn("read it all")
	term.awaitHindrance(state.HindranceNewWindow)

	// The week is used up, and the plan lets requests through all the same.
	w.api.SetLimits(fakeapi.Window{Percent: 5, ResetsAt: resets}, fakeapi.Window{Percent: 100, ResetsAt: week.ResetsAt})
	term.turn("read it all")
	term.awaitHindrance(state.HindranceExtraUsage)
	w.wantSpent("in a script, over 90%, at the end of a window and past the week's limit", 0, 0)
}

func TestNothingIsSpentOnExtraUsage(t *testing.T) {
	w := idleWorld(t, 2*time.Second, "when_idle = \"keep-warm\"")
	w.tray()
	term := w.connected()

	// The limits that Pitwall can see have room, and only the cache's lifetime tells. The client shortens it a turn or two late.
	w.api.DrawExtraUsage()
	eventually(t, "the client to ask for a 5-minute cache", func() bool { return term.turn("say hello").Billed.CacheWrite5m > 0 })
	term.turn("read it all")
	term.awaitHindrance(state.HindranceExtraUsage)
	w.wantSpent("on extra usage", 0, 0)
}

func TestAnAPIKeysCacheIsKeptWarmUpToHalfOfItsRewrite(t *testing.T) {
	w := newWorld(t)
	w.warnOfColdAfter(time.Second) // With no limits in the responses and a 5-minute cache, it is paid for as an API key is.
	w.pitwall("connect")
	w.pitwall("when-idle", "keep-warm")
	w.tray()
	term := w.connected()
	term.turn("read it all")
	ended := term.awaitHindrance(state.HindranceCostly)
	w.wantSpent("at the end", ended.WhenIdle.Renewals, 0)
	spent, rewrite := *ended.WhenIdle.SpentUSD, *ended.Cache.RewriteUSD
	if spent > rewrite/2 || spent+*ended.Cache.WarmUSD <= rewrite/2 {
		t.Errorf("it spent $%.3f on %d renewals, want the most that is within half of $%.3f", spent, ended.WhenIdle.Renewals, rewrite)
	}
}

func TestTheStatusLineFollowsARenewalAndALimitStays(t *testing.T) {
	w := idleWorld(t, 8*time.Second, "")
	w.pitwall("connect", "--light")
	const settings = "~/.claude/settings.json"
	w.write(settings, regexp.MustCompile(`"refreshInterval": \d+`).ReplaceAllString(w.read(settings), `"refreshInterval": 1`))
	w.tray()
	term := w.connected()
	term.turn("read it all")
	term.await("cache expiring")
	w.pitwall("warm")
	term.await("cache warm")

	w.api.On("one more", fakeapi.Reply{Status: 429})
	term.turn("one more")
	limited := w.awaitIdle(term.id(), "the limit", func(s *state.Session) bool { return s.Attention == state.Limited && !s.Cache.Renewing })
	w.api.On(warmPhrase, fakeapi.Reply{Status: 429})
	w.refused("no answer", "warm")
	w.api.On(warmPhrase, fakeapi.Say("ok"))
	w.pitwall("warm")
	if s := w.live(); s.Attention != state.Limited || s.Turn != limited.Turn || s.WhenIdle.Renewals != 2 {
		t.Errorf("the session has %+v in %+v after %+v, want it still limited in %+v after two renewals", s.Need, s.Turn, s.WhenIdle, limited.Turn)
	}
}

func TestNothingIsSpentLate(t *testing.T) {
	w := idleWorld(t, 2*time.Second, "when_idle = \"keep-warm\"")
	term := w.connected()
	term.turn("read it all")

	// The machine has slept between an order and the mod's look at it.
	order := bridge.Order{Kind: bridge.Warm, SeenUntil: time.Now(), ExpiresAt: time.Now()}
	_, err := bridge.In(w.paths).Send(t.Context(), term.id(), order, func() bool { return true })
	if err == nil || !strings.Contains(err.Error(), "expired") {
		t.Errorf("the late order gave %v, want it to have expired", err)
	}

	// It has slept past the deadline: the transcript is dated a year back.
	transcript := w.json("status").Get("sessions.0.transcript").Str
	year := time.Now().UTC().Year()
	w.write(transcript, strings.ReplaceAll(w.read(transcript), fmt.Sprintf(`"%d-`, year), fmt.Sprintf(`"%d-`, year-1)))
	w.tray()
	w.awaitIdle(term.id(), "the cache to be cold", func(s *state.Session) bool { return s.Cache.Phase == state.CacheCold })
	w.refused("not warm", "warm")
	time.Sleep(3 * time.Second) // The mod looks for orders every second.
	w.wantSpent("after a sleep", 0, 0)
}
