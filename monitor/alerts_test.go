package monitor

import (
	"fmt"
	"slices"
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
	if n := p.heard("shop · carry on: cache goes cold at 10:00")[0]; !strings.Contains(n.Body, "109k") || !strings.Contains(n.Body, "$0.87") || len(n.Buttons) != 3 {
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

func TestEachWaitingSessionHasANotificationOfItsOwn(t *testing.T) {
	p := newPit(t)
	release, tax, twin := p.racer("shop"), p.racer("shop"), p.racer("shop")
	for r, prompt := range map[*racer]string{release: "release", tax: "cart tax", twin: "cart tax"} {
		r.Prompt(prompt)
	}
	release.is("waiting")
	p.pass(9 * time.Second)
	p.heard()
	tax.is("waiting")
	twin.is("busy")
	p.pass(time.Second)
	first := p.heard("shop · release needs you")[0]
	p.pass(10 * time.Second)
	second := p.heard("shop · cart tax · " + tax.Session[:8] + " needs you")[0]
	if b := second.Buttons[0]; second.ID == first.ID || b.Label != "Terminal" || !strings.Contains(string(b.Args), tax.Session) {
		t.Errorf("got %+v, want a second notification with a button for its own terminal", second)
	}
	tax.is("busy")
	if p.status(); p.shown() != 1 || p.onScreen[first.ID].Title != first.Title {
		t.Errorf("got %+v, want only %q", p.onScreen, first.Title)
	}
	release.is("busy")
	if p.status(); p.shown() != 0 {
		t.Errorf("got %+v, want all withdrawn", p.onScreen)
	}
	p.heard()
}

func TestSessionsThatALimitStopsMakeOneAlert(t *testing.T) {
	p := newPit(t)
	resets := p.clock().Add(2 * time.Hour)
	for i, project := range []string{"shop", "api", "blog"} {
		r := p.racer(project)
		r.Prompt("go")
		r.Refuse(resets)
		r.is("idle")
		p.status()
		if i == 0 {
			const want = "It resets at 11:00.\nStopped: shop · go"
			if got := p.heard("5-hour window: limit reached")[0].Body; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
		p.pass(time.Minute)
	}
	p.heard()
	for _, notice := range p.onScreen {
		if !strings.HasSuffix(notice.Body, "and 1 more") {
			t.Errorf("got %q, want it to have come to count all three", notice.Body)
		}
	}
}

func TestAForecastAlertsOnceAndNamesTheBurner(t *testing.T) {
	p := newPit(t)
	p.set("alerts.limits", "false")
	p.set("alerts.heavy_turn", "false")
	p.set("cache.alert", "false")
	shop, resets := p.racer("shop"), p.clock().Add(4*time.Hour)
	burn := func(from, to float64) {
		for used := from; used <= to; used += 5 {
			p.pass(5 * time.Minute)
			shop.turn()
			shop.read(used, resets)
		}
	}
	burn(30, 50)
	p.heard()
	burn(55, 60)
	if got := p.heard("5-hour window: full at 10:1")[0].Body; !strings.HasPrefix(got, "shop · carry on is using it\n") || !strings.Contains(got, "60% an hour") {
		t.Errorf("got %q, want the session and 60%% an hour", got)
	}
	if p.pass(6 * time.Minute); p.shown() != 1 {
		t.Error("a short pause took it down, want it still shown")
	}
	if limit := p.pass(15 * time.Minute).Limits[0]; p.shown() != 0 || limit.WillFill() || limit.Burner != "" {
		t.Errorf("after the burst: got %+v and %d shown, want no forecast, burner or notification", limit, p.shown())
	}
	p.restart()
	burn(65, 95)
	p.heard()
}

func TestPastWindowsSayWhereTheyWent(t *testing.T) {
	p := newPit(t)
	for i, project := range []string{"shop", "api", "blog"} {
		p.pass(6 * time.Hour)
		r := p.racer(project)
		r.turn()
		r.read(float64(100-30*i), p.clock().Add(time.Hour))
	}
	p.restart()
	rounds, err := state.PastRounds.Call(t.Context(), p, time.Time{})
	p.must(err)
	var got []string
	for _, round := range rounds {
		report, err := state.PastWindow.Call(t.Context(), p, round)
		p.must(err)
		for _, share := range report.Shares {
			got = append(got, fmt.Sprintf("%s %.0f %v", share.Label, share.Percent, !report.ReachedAt.IsZero()))
		}
	}
	if want := []string{"shop · carry on 100 true", "api · carry on 70 false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRecentAlertsIncludeThoseThatAPauseHeldBack(t *testing.T) {
	p := newPit(t)
	shop, blog := p.racer("shop"), p.racer("blog")
	expect := func(want ...string) {
		t.Helper()
		recent, err := state.RecentAlerts.Call(t.Context(), p, state.None{})
		p.must(err)
		var got []string
		for _, a := range recent {
			got = append(got, fmt.Sprintf("%s %s paused=%v pressing=%v buttons=%d", a.At.UTC().Format("15:04"), a.Title, a.Paused, a.Pressing, len(a.Buttons)))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	shop.is("waiting")
	p.pass(time.Minute)
	_, err := state.Pause.Call(t.Context(), p, state.PauseHour)
	p.must(err)
	shop.leave()
	blog.is("waiting")
	p.pass(time.Minute)
	p.pass(time.Minute)
	expect("09:02 blog needs you paused=true pressing=true buttons=1", "09:01 shop needs you paused=false pressing=false buttons=0")
	p.pass(time.Hour)
	blog.is("busy")
	p.status()
	expect("10:03 blog needs you paused=false pressing=false buttons=1", "09:01 shop needs you paused=false pressing=false buttons=0")
	p.pass(25 * time.Hour)
	expect()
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
		{80, nil}, {85, nil}, {91, []string{"91% used"}}, {100, []string{"5-hour window: limit reached"}},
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
	if got := p.heard("shop · go has finished")[0].Body; !strings.HasPrefix(got, "done\n") {
		t.Errorf("got %q, want its last words first", got)
	}

	p.pass(time.Minute)
	shop.Context = 208_000
	shop.turn()
	p.pass(time.Minute)
	shop.turn()
	p.heard("context nearly full")
}
