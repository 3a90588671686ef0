package audit

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/cache"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/plan"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A pause is a time without requests in a main conversation, long enough for its cache to fall due.
type pause struct {
	account  string
	last     request
	lifetime time.Duration
	// next is nil after a session's last request. until is then when the session is taken to have ended.
	next  *request
	until time.Time
}

// idleReplay plays the pauses of past sessions through cache.Decide, as the tray would have.
//
// Transcripts do not say how full the limits were, or when a machine slept. The 5-hour windows are worked
// out from the times of the requests, and a session stays open after its last request unless it shows otherwise.
type idleReplay struct {
	settings config.Cache
	pauses   []pause
	// requestTimes has those of each account, in no order.
	requestTimes map[string][]time.Time
	// rewritesUSD is the price of every rewrite after a pause.
	rewritesUSD float64
}

// add takes the main requests of a session that no other has had.
func (r *idleReplay) add(s *scan, requests []request, now time.Time) {
	lifetime := shortLife
	for i, last := range requests {
		r.requestTimes[s.account] = append(r.requestTimes[s.account], last.at)
		if last.cause == state.CausePause {
			r.rewritesUSD += last.rewrite().usd
		}
		if last.tokens.Written() > 0 {
			lifetime = last.lifetime()
		}
		p := pause{account: s.account, last: last, lifetime: lifetime, until: now}
		if i+1 < len(requests) {
			p.next = new(requests[i+1])
			p.until = p.next.at
		} else if last.left {
			p.until = s.modified
		}
		isCached := last.tokens.CacheRead+last.tokens.Written() > 0
		if fresh, _ := cache.At(last.at, last.at.Add(lifetime), lifetime, r.settings); isCached && fresh.WarnAt.Before(p.until) {
			r.pauses = append(r.pauses, p)
		}
	}
}

// replay gives the outcome of each choice that acts.
func (r *idleReplay) replay(prices *price.List) *state.IdleReplay {
	resets := map[string][]time.Time{}
	for account, times := range r.requestTimes {
		resets[account] = windowResets(times)
	}
	try := func(trial state.IdleTrial) state.IdleTrial {
		situation := cache.Situation{Choice: trial.Choice, Settings: settingsOf(trial, r.settings)}
		for _, p := range r.pauses {
			spentBefore := trial.SpentUSD
			p.play(situation, resets[p.account], prices, &trial.IdleOutcome)
			if p.next == nil {
				trial.AfterLastUSD += trial.SpentUSD - spentBefore
			}
		}
		return trial
	}
	replay := &state.IdleReplay{RewritesUSD: r.rewritesUSD, Trials: []state.IdleTrial{
		try(state.IdleTrial{Choice: state.IdleKeepWarm, Ending: state.IdleWarn}),
		try(state.IdleTrial{Choice: state.IdleKeepWarm, Ending: state.IdleCompact}),
		try(state.IdleTrial{Choice: state.IdleCompact}),
	}}

	// Keeping warm is tried with other bounds too, and the best of those is listed if it beats the user's own.
	var tuned state.IdleReplay
	for _, fromUSD := range []float64{0, min(r.settings.LongFromUSD, r.settings.ShortFromUSD)} {
		for _, span := range otherSpans {
			tuned.Trials = append(tuned.Trials, try(state.IdleTrial{Choice: state.IdleKeepWarm, Ending: state.IdleWarn, KeepWarmFor: span, ShortFromUSD: fromUSD}))
		}
	}
	if best := tuned.Best(); best.NetUSD() >= max(replay.Trials[0].NetUSD(), 0)+minSaving {
		replay.Trials = append(replay.Trials, best)
	}
	return replay
}

// otherSpans are the times for which keeping warm is tried, beside the user's own.
var otherSpans = []time.Duration{10 * time.Minute, 20 * time.Minute, time.Hour, 2 * time.Hour, 3 * time.Hour}

// settingsOf gives the user's settings as a trial changes them.
func settingsOf(trial state.IdleTrial, settings config.Cache) config.Cache {
	settings.WhenIdle = string(trial.Choice)
	settings.AfterKeepWarm = cmp.Or(string(trial.Ending), settings.AfterKeepWarm)
	settings.KeepWarmFor.Duration = cmp.Or(trial.KeepWarmFor, settings.KeepWarmFor.Duration)
	settings.ShortFromUSD = cmp.Or(trial.ShortFromUSD, settings.ShortFromUSD)
	return settings
}

// windowResets gives the end of each 5-hour window, which the first request after the one before has opened.
func windowResets(requests []time.Time) (resets []time.Time) {
	slices.SortFunc(requests, time.Time.Compare)
	for _, at := range requests {
		if len(resets) == 0 || !at.Before(resets[len(resets)-1]) {
			resets = append(resets, at.Add(plan.Length(state.FiveHour)))
		}
	}
	return resets
}

// planAt takes a cache of an hour for a subscription's, and one of five minutes for an API key's.
func (p pause) planAt(now time.Time, resets []time.Time) cache.Plan {
	known := cache.Plan{Answered: true, Subscribed: p.lifetime == longLife}
	next := sort.Search(len(resets), func(i int) bool { return resets[i].After(now) })
	if next < len(resets) && resets[next].Sub(now) <= plan.Length(state.FiveHour) {
		known.Limits = []state.Limit{{Window: state.FiveHour, ResetsAt: resets[next], ReadAt: now}}
	}
	return known
}

// play adds what the choice would have done in the pause to an outcome.
func (p pause) play(s cache.Situation, resets []time.Time, prices *price.List, outcome *state.IdleOutcome) {
	passes := p.last.eachPass()
	final := passes[len(passes)-1]
	conversation := cache.Conversation{Class: p.last.rates.class, Context: final.Prompt(), Reply: final.Output, Lifetime: p.lifetime}
	s.Connected = true
	s.Headless = p.last.headless
	s.State = state.Idle
	if p.last.inTurn {
		s.State = state.Busy
	}

	expiresAt := p.last.at.Add(p.lifetime)
	for {
		fresh, _ := cache.At(p.last.at, expiresAt, p.lifetime, s.Settings)
		s.Now = fresh.WarnAt
		if !s.Now.Before(p.until) {
			break
		}
		s.Cache, _ = cache.At(s.Now, expiresAt, p.lifetime, s.Settings)
		s.Cache = conversation.Priced(s.Cache, prices)
		s.Cache.WorthAlert = cache.WorthAlert(s.Cache, conversation.Context, prices, s.Settings)
		s.Cache.RequestedAt = p.last.at
		s.Cache.Fast = conversation.Class.Fast
		s.Plan = p.planAt(s.Now, resets)

		decision := cache.Decide(s)
		if decision.Do == state.IdleCompact {
			p.compact(conversation, prices, outcome)
			return
		}
		if decision.Do != state.IdleKeepWarm {
			break
		}
		outcome.Renewals++
		outcome.SpentUSD += *s.Cache.WarmUSD
		s.SpentUSD += *s.Cache.WarmUSD
		expiresAt = s.Now.Add(p.lifetime)
	}
	if kept := p.rewritten(); kept > 0 && s.SpentUSD > 0 && p.until.Before(expiresAt) {
		outcome.Resumed++
		outcome.SavedUSD += p.writeUSD(kept) - float64(kept)*p.next.rates.read
	}
}

// compact adds a compaction: its request, its summary, and once the session goes on the rewrite of what is left.
func (p pause) compact(conversation cache.Conversation, prices *price.List, outcome *state.IdleOutcome) {
	outcome.Compactions++
	outcome.SpentUSD += *conversation.SummaryUSD(prices)
	if p.next == nil {
		return
	}
	var shared int64 // What even a cold request has read, such as the system prompt.
	if avoided := p.rewritten(); avoided > 0 {
		outcome.Resumed++
		outcome.SavedUSD += p.writeUSD(avoided)
		shared = p.next.eachPass()[0].CacheRead
	}
	outcome.SpentUSD += p.writeUSD(max(conversation.Compacted()-shared, 0))
}

// rewritten counts the cached tokens that the pause made the next request write again. It is 0 if the
// session was closed meanwhile, since it may have been before anything could be done.
func (p pause) rewritten() int64 {
	if p.next == nil || p.next.cause != state.CausePause || p.last.left {
		return 0
	}
	first := p.next.eachPass()[0]
	return min(first.Written(), max(p.next.cached-first.CacheRead, 0))
}

func (p pause) writeUSD(tokens int64) float64 {
	if p.next.lifetime() == longLife {
		return float64(tokens) * p.next.rates.write1h
	}
	return float64(tokens) * p.next.rates.write5m
}
