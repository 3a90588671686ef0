package cache

import (
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

var now = time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)

// due is a session on a plan with room, 55 minutes after its last request.
func due(choice state.IdleChoice) Situation {
	requestedAt := now.Add(-55 * time.Minute)
	return Situation{
		Now: now, Choice: choice, Settings: config.Default().Cache, State: state.Idle, Connected: true,
		Cache: state.Cache{
			Phase: state.CacheExpiring, ExpiresAt: now.Add(5 * time.Minute), Lifetime: time.Hour, RequestedAt: requestedAt, WorthAlert: true,
			RewriteUSD: new(2.0), WarmUSD: new(0.125), CompactUSD: new(0.75),
		},
		Plan: Plan{Answered: true, Subscribed: true, UsedAt: requestedAt, Limits: []state.Limit{
			{Window: state.FiveHour, UsedPercent: 40, ResetsAt: now.Add(time.Hour), ReadAt: requestedAt},
			{Window: state.SevenDay, UsedPercent: 40, ResetsAt: now.Add(48 * time.Hour), ReadAt: requestedAt},
		}},
	}
}

func TestDecide(t *testing.T) {
	var (
		nothing  = Decision{Do: state.IdleWarn}
		warms    = Decision{Do: state.IdleKeepWarm}
		compacts = Decision{Do: state.IdleCompact}
	)
	warns := func(why state.Hindrance) Decision { return Decision{Do: state.IdleWarn, Hindrance: why} }
	both := func(d Decision) [2]Decision { return [2]Decision{d, d} }
	never := func(why state.Hindrance) [2]Decision { return both(warns(why)) }
	acts := [2]Decision{warms, compacts}
	apiKey := func(s *Situation) {
		s.Plan = Plan{Answered: true}
		s.Cache.Lifetime = 5 * time.Minute
	}
	idleFor := func(s *Situation, d time.Duration) { s.Cache.RequestedAt = now.Add(-d) }

	for _, c := range []struct {
		name   string
		change func(*Situation)
		// want is for the choices keep-warm and compact.
		want [2]Decision
	}{
		{"due", func(*Situation) {}, acts},
		{"not yet due", func(s *Situation) { s.Cache.Phase = state.CacheWarm }, both(nothing)},
		{"cold", func(s *Situation) { s.Cache.Phase = state.CacheCold }, both(nothing)},
		{"not worth a warning", func(s *Situation) { s.Cache.WorthAlert = false }, both(nothing)},
		{"a request is on its way", func(s *Situation) { s.Cache.Renewing = true }, both(nothing)},
		{"seconds left", func(s *Situation) { s.Cache.ExpiresAt = now.Add(Margin) }, never(state.HindranceTooLate)},
		{"a script", func(s *Situation) { s.Headless = true }, never(state.HindranceHeadless)},
		{"no mod", func(s *Situation) { s.Connected = false }, never(state.HindranceNotConnected)},
		{"another model", func(s *Situation) { s.Cache.SideUSD = new(1.0) }, never(state.HindranceOtherModel)},
		{"no price", func(s *Situation) { s.Cache.RewriteUSD = nil }, never(state.HindranceUnpriced)},
		{"tried", func(s *Situation) { s.Tried = true }, never(state.HindranceTried)},
		{"a renewal has missed", func(s *Situation) { s.Missed = true }, [2]Decision{warns(state.HindranceMissed), compacts}},
		{"a prompt is open", func(s *Situation) { s.State = state.Waiting }, [2]Decision{warms, warns(state.HindranceInTurn)}},
		{"a tool runs", func(s *Situation) { s.State = state.Busy }, [2]Decision{warms, warns(state.HindranceInTurn)}},
		{"too small to compact", func(s *Situation) { s.Cache.CompactUSD = new(2.0) }, [2]Decision{warms, warns(state.HindranceNoGain)}},

		{"just in time", func(s *Situation) { idleFor(s, 3*time.Hour-time.Second) }, acts},
		{"time is up", func(s *Situation) { idleFor(s, 3*time.Hour) }, [2]Decision{warns(state.HindranceTimeUp), compacts}},
		{"exactly half", func(s *Situation) { s.SpentUSD = 0.875 }, acts},
		{"over half", func(s *Situation) { s.SpentUSD = 0.876 }, [2]Decision{warns(state.HindranceCostly), compacts}},
		{"the last was dear", func(s *Situation) { s.SpentUSD, s.LastUSD = 0.6, 0.6 }, [2]Decision{warns(state.HindranceCostly), compacts}},
		{"ends by compacting", func(s *Situation) { s.SpentUSD, s.Settings.AfterKeepWarm = 1, "compact" }, both(compacts)},
		{"ends over a prompt", func(s *Situation) {
			s.SpentUSD, s.Settings.AfterKeepWarm, s.State = 1, "compact", state.Waiting
		}, never(state.HindranceInTurn)},
		{"a miss is no ending", func(s *Situation) {
			s.Missed, s.Settings.AfterKeepWarm = true, "compact"
		}, [2]Decision{warns(state.HindranceMissed), compacts}},

		{"at 90%", func(s *Situation) { s.Plan.Limits[0].UsedPercent = 90 }, acts},
		{"over 90%", func(s *Situation) { s.Plan.Limits[0].UsedPercent = 90.1 }, never(state.HindranceNearLimit)},
		{"the week at 95%", func(s *Situation) { s.Plan.Limits[1].UsedPercent = 95 }, acts},
		{"the week at 99%", func(s *Situation) { s.Plan.Limits[1].UsedPercent = 99 }, never(state.HindranceNearLimit)},
		{"the week is used up", func(s *Situation) { s.Plan.Limits[1].UsedPercent = 100 }, never(state.HindranceExtraUsage)},
		{"fast mode", func(s *Situation) { s.Cache.Fast = true }, never(state.HindranceExtraUsage)},
		{"back on the hour after a drop to five minutes", func(s *Situation) { s.Cache.ShortAt = s.Now.Add(-time.Hour) }, never(state.HindranceExtraUsage)},
		{"five minutes unasked", func(s *Situation) { s.Cache.Lifetime = 5 * time.Minute }, never(state.HindranceExtraUsage)},
		{"five minutes as asked", func(s *Situation) { s.Cache.Lifetime, s.Plan.AskedLifetime = 5*time.Minute, 5*time.Minute }, acts},
		{"the window has reset", func(s *Situation) { s.Plan.Limits = s.Plan.Limits[1:] }, never(state.HindranceNewWindow)},
		{"the window is about to", func(s *Situation) { s.Plan.Limits[0].ResetsAt = now.Add(time.Minute) }, never(state.HindranceNewWindow)},
		{"no time of reset", func(s *Situation) { s.Plan.Limits[0].ResetsAt = time.Time{} }, never(state.HindranceUnknownLimit)},
		{"an old reading", func(s *Situation) {
			s.Plan.Limits[0].ReadAt, s.Plan.UsedAt = now.Add(-2*time.Hour), time.Time{}
		}, never(state.HindranceUnknownLimit)},
		{"use since the reading", func(s *Situation) { s.Plan.UsedAt = now.Add(-time.Minute) }, never(state.HindranceUnknownLimit)},
		{"no response seen", func(s *Situation) { s.Plan.Answered = false }, never(state.HindranceUnknownLimit)},
		{"an hour with no limits", func(s *Situation) { s.Plan = Plan{Answered: true} }, never(state.HindranceUnknownLimit)},
		{"an API key", apiKey, acts},
		{"an API key with an hour", func(s *Situation) { s.Plan = Plan{Answered: true, AskedLifetime: time.Hour} }, acts},
		{"an API key beside a full plan", func(s *Situation) {
			apiKey(s)
			s.Plan.Limits = []state.Limit{{Window: state.FiveHour, UsedPercent: 100}}
		}, acts},
		{"a gateway's limit", func(s *Situation) {
			apiKey(s)
			s.Plan.Limits = []state.Limit{{Window: "spend_limit", UsedPercent: 99}}
		}, never(state.HindranceNearLimit)},
	} {
		wants := map[state.IdleChoice]Decision{state.IdleKeepWarm: c.want[0], state.IdleCompact: c.want[1], state.IdleWarn: nothing, "misspelt": nothing}
		for choice, want := range wants {
			s := due(choice)
			c.change(&s)
			if got := Decide(s); got != want {
				t.Errorf("%s, with the choice %s: got %+v, want %+v", c.name, choice, got, want)
			}
		}
	}
}
