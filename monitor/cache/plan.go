package cache

import (
	"cmp"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// fiveHourCeiling is the most of the 5-hour window at which Pitwall spends by itself. otherCeiling is
	// that for the rest, which need only be kept from running over into extra usage.
	fiveHourCeiling, otherCeiling = 90, 98
	// oldestReading is a little more than the longest time from one request to a renewal, each of which brings a reading.
	oldestReading = 65 * time.Minute
	// readingLag is how far a reading can trail the response that brought it.
	readingLag = 2 * time.Minute
	// dropCountsFor is how long a drop to five minutes is taken as extra usage. The client can go back
	// to the hour while that is still being drawn.
	dropCountsFor = 5 * time.Hour
	// resetMargin allows for the request's way to the server, and for a clock that is a little off.
	resetMargin = time.Minute
)

// Plan is what is known of how a session's next request is paid for.
//
// No client says whether extra usage is being drawn, so that is told from three signs: a limit that is
// used up, fast mode, and a cache that has dropped to five minutes unasked. A reading is a lower bound,
// since use on other machines shows only in the next one.
type Plan struct {
	// Limits are the account's windows that have yet to reset.
	Limits []state.Limit
	// Subscribed is set if the session's last response came with a 5-hour window, and Answered if any response was seen.
	Subscribed, Answered bool
	// AskedLifetime is the cache lifetime that the user has set, or 0 if the client chooses it by the way of paying.
	AskedLifetime time.Duration
	// UsedAt is the latest response of any of the account's sessions.
	UsedAt time.Time
}

// hinders says why the plan has no room for a request that nobody has asked for.
func (p Plan) hinders(c state.Cache, now time.Time) state.Hindrance {
	isLong := c.Lifetime >= time.Hour
	lifetimeIsAsked := p.AskedLifetime == c.Lifetime
	droppedLately := isLong && !c.ShortAt.IsZero() && now.Sub(c.ShortAt) < dropCountsFor
	switch {
	case !p.Answered:
		return state.HindranceUnknownLimit
	case !p.Subscribed && isLong && !lifetimeIsAsked: // Only a plan gets the hour unasked, so a proxy must hide its limits.
		return state.HindranceUnknownLimit
	case !p.Subscribed:
		return p.hindersByUse(func(window state.PlanWindow) bool { return !window.OfSubscription() })
	case c.Fast, !isLong && !lifetimeIsAsked, droppedLately:
		return state.HindranceExtraUsage
	default:
		return cmp.Or(p.hindersByUse(func(state.PlanWindow) bool { return true }), p.hindersByWindow(now))
	}
}

func (p Plan) hindersByUse(applies func(state.PlanWindow) bool) (hindrance state.Hindrance) {
	for _, limit := range p.Limits {
		ceiling := float64(otherCeiling)
		if limit.Window == state.FiveHour {
			ceiling = fiveHourCeiling
		}
		switch {
		case !applies(limit.Window):
		case limit.Reached():
			return state.HindranceExtraUsage
		case limit.UsedPercent > ceiling:
			hindrance = state.HindranceNearLimit
		}
	}
	return hindrance
}

// hindersByWindow wants a 5-hour window that is open, and a reading of it that no known use has outdated.
func (p Plan) hindersByWindow(now time.Time) state.Hindrance {
	at := slices.IndexFunc(p.Limits, func(limit state.Limit) bool { return limit.Window == state.FiveHour })
	if at < 0 {
		return state.HindranceNewWindow
	}
	window := p.Limits[at]
	switch {
	case window.ResetsAt.IsZero():
		return state.HindranceUnknownLimit
	case window.ResetsAt.Sub(now) <= resetMargin:
		return state.HindranceNewWindow
	case now.Sub(window.ReadAt) > oldestReading, p.UsedAt.Sub(window.ReadAt) > readingLag:
		return state.HindranceUnknownLimit
	default:
		return ""
	}
}
