package audit

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

const shortLife, longLife = 5 * time.Minute, time.Hour

// lifetimes replays the main conversations under each cache lifetime.
type lifetimes struct {
	// actual, short and long are what the prompts cost, and would have.
	actual, short, long float64
	written             state.Tokens
	// between holds the pauses that only the longer lifetime outlasts.
	between tally
	// latest is the lifetime of the newest request that wrote to the cache.
	latest   time.Duration
	latestAt time.Time
}

func (l *lifetimes) add(r request, session string) {
	usd := func(tokens state.Tokens) float64 {
		tokens.Output = 0
		return r.rates.of(tokens).usd // An unpriced model counts on neither side.
	}
	read := r.tokens.CacheRead
	written := r.tokens.Written()
	short := state.Tokens{Input: r.tokens.Input, CacheRead: read, CacheWrite5m: written}
	long := state.Tokens{Input: r.tokens.Input, CacheRead: read, CacheWrite1h: written}
	if r.gap > shortLife && r.gap <= longLife {
		switch {
		case r.cause == state.CausePause:
			kept := min(max(r.cached-read, 0), written)
			long.CacheRead = read + kept
			long.CacheWrite1h = written - kept
		case r.tokens.CacheWrite5m == 0:
			short.CacheRead = 0
			short.CacheWrite5m = read + written
		}
		l.between.add(session, moment{at: r.at, quote: auditPause(r.gap, read+written, "")})
	}
	if written > 0 && !r.at.Before(l.latestAt) {
		l.latestAt = r.at
		l.latest = r.lifetime()
	}
	l.written.Add(r.tokens, 1)
	l.actual += usd(r.tokens)
	l.short += usd(short)
	l.long += usd(long)
}

// other gives the lifetime that was used less, and what it would have saved, which can be negative.
func (l *lifetimes) other() (lifetime time.Duration, saving float64) {
	if l.written.CacheWrite1h > l.written.CacheWrite5m {
		return shortLife, l.actual - l.short
	}
	return longLife, l.actual - l.long
}
