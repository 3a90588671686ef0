package monitor

import (
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestCacheAlertComesOnceOnTimeAndIsWithdrawn(t *testing.T) {
	p := newPit(t)
	shop := p.racer("shop")
	shop.turn()
	p.pass(55*time.Minute - time.Second)
	p.heard()
	p.pass(time.Second)
	if n := p.heard("shop: cache goes cold at 10:00")[0]; !strings.Contains(n.Body, "109k") || !strings.Contains(n.Body, "$0.87") || len(n.Buttons) != 3 {
		t.Errorf("got %+v, want 109k, $0.87 and three buttons", n)
	}
	p.pass(time.Minute)
	if shop.turn(); p.shown() != 0 {
		t.Error("it stayed after the session carried on")
	}

	p.pass(56 * time.Minute)
	p.heard("cache goes cold at 10:56")
	p.restart()
	p.pass(time.Minute)
	p.heard()
}

func TestCachesThatGetNoAlert(t *testing.T) {
	p := newPit(t)
	cheap, headless, asking, muted := p.racer("cheap"), p.racer("headless"), p.racer("asking"), p.racer("muted")
	cheap.Context, headless.Entrypoint = 31_000, "sdk-cli"
	for _, r := range []*racer{cheap, headless, asking, muted} {
		r.turn()
	}
	_, err := state.Mute.Call(t.Context(), p, state.Muting{Session: muted.Session, Muted: true})
	p.must(err)
	p.restart()
	asking.At = p.clock().Add(54 * time.Minute)
	asking.Prompt("a slow one")
	asking.Ask()
	asking.is("busy")
	p.status()
	if snap := p.pass(56 * time.Minute); !snap.Session(muted.Session).Muted {
		t.Error("the mute was forgotten")
	}
	p.heard()
}

func TestShortCacheAlertsAtMostTwiceAnHour(t *testing.T) {
	p := newPit(t)
	api := p.racer("api")
	api.Lifetime, api.Context = 5*time.Minute, 200_000
	for _, want := range [][]string{{"cache"}, {"cache"}, nil, nil, nil, nil, {"cache"}} {
		api.turn()
		p.pass(4 * time.Minute)
		p.heard(want...)
		p.pass(6 * time.Minute)
	}
}

func TestWaitingAlertsMergeAndLeaveOneByOne(t *testing.T) {
	p := newPit(t)
	shop, blog := p.racer("shop"), p.racer("blog")
	shop.is("waiting")
	p.pass(9 * time.Second)
	p.heard()
	blog.is("waiting")
	p.pass(time.Second)
	first := p.heard("shop needs you: permission")[0]
	p.pass(10 * time.Second)
	if merged := p.heard("blog needs you: permission (+1 more)")[0]; merged.ID != first.ID || !strings.Contains(merged.Body, "shop needs you") {
		t.Errorf("got %+v, want the first notification with both in it", merged)
	}
	blog.is("busy")
	if p.status(); p.onScreen[first.ID].Title != first.Title {
		t.Errorf("got %+v, want the title %q back", p.onScreen, first.Title)
	}
	shop.is("busy")
	if p.status(); p.shown() != 0 {
		t.Errorf("got %+v, want all withdrawn", p.onScreen)
	}
	p.heard()
}

func TestNoBurstAfterSleep(t *testing.T) {
	p := newPit(t)
	p.set("alerts.long_turn", "true")
	shop := p.racer("shop")
	shop.turn()
	p.racer("api").turn()
	p.Close()
	shop.Prompt("a long one")
	shop.Context, shop.Step = 900_000, 10*time.Minute
	shop.Say("done")
	shop.Refuse(p.clock().Add(4 * time.Hour))
	shop.is("idle")
	p.now = p.now.Add(3 * time.Hour)
	p.start()
	p.status()
	p.pass(5 * time.Hour)
	p.heard()
}

func TestPauseHoldsAlertsUntilItEnds(t *testing.T) {
	p := newPit(t)
	until, err := state.Pause.Call(t.Context(), p, state.PauseTomorrow)
	if p.must(err); !until.Equal(time.Date(2027, 1, 5, 0, 0, 0, 0, time.UTC)) {
		t.Error(until)
	}
	p.racer("shop").is("waiting")
	p.restart()
	p.pass(14 * time.Hour)
	p.heard()
	p.pass(time.Hour)
	p.heard("needs you")
}

func TestLimitAlertsComeOnceForEachThreshold(t *testing.T) {
	p := newPit(t)
	shop, resets := p.racer("shop"), p.clock().Add(time.Hour)
	shop.Context = 5000
	for i, c := range []struct {
		used float64
		want []string
	}{
		{60, nil}, {71, []string{"One turn took 11% of the 5-hour window"}}, {76, []string{"76% used"}},
		{80, nil}, {85, nil}, {91, []string{"91% used"}}, {100, nil},
	} {
		p.pass(time.Minute)
		shop.turn()
		shop.read(c.used, resets.Add(time.Duration(i)*time.Millisecond)) // The reset time jitters.
		if p.heard(c.want...); i == 3 {
			p.restart()
		}
	}
	if snap := p.pass(54 * time.Minute); len(snap.Limits) != 0 {
		t.Errorf("a reading outlived its reset: %+v", snap.Limits)
	}
	p.heard("5-hour window: reset")
}

func TestRunawayContextAndLongTurnAlerts(t *testing.T) {
	p := newPit(t)
	p.set("context.compacts_at_tokens", "260k")
	p.set("alerts.long_turn", "true")
	shop := p.racer("shop")
	shop.Prompt("go")
	agent := shop.Agent("Explore", "look", "claude-haiku-5-5")
	agent.Context = 700_000
	for _, want := range [][]string{nil, nil, {"a subagent is running away"}, nil} {
		agent.Call("Read", scribe.Object{}, "")
		shop.is("busy")
		p.pass(time.Minute)
		p.heard(want...)
	}
	agent.End("completed")
	shop.At = p.clock()
	shop.Say("done")
	shop.is("idle")
	p.status()
	p.heard("shop has finished")

	p.pass(time.Minute)
	shop.Context = 208_000
	shop.turn()
	p.pass(time.Minute)
	shop.turn()
	p.heard("context nearly full")
}
