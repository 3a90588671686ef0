// Package glance decides what the tray's icon, tooltip and menu say about a Snapshot.
package glance

import (
	"math"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// The steps of a full circle. They are as fine as a 22-pixel icon can show, so that it is seldom redrawn.
const (
	RingSteps = 32
	DiscSteps = 12
)

// Unknown is the Ring with nothing to measure, and the Tick with no elapsed share.
const Unknown = -1

// Icon is what the tray icon shows.
type Icon struct {
	// Ring is how much is used of the plan window that will stop the user first, or of the day's
	// budget, and Tick how much of the window has passed. Both are in RingSteps.
	Ring, Tick int
	// Hot is set when the window is over pace, will fill or is full, and Dim when its reading is stale.
	Hot, Dim bool
	// Cache is the phase of the soonest cache worth an alert, and Left what remains of it in DiscSteps.
	Cache state.CachePhase
	Left  int
	// Badge is set when a session is held up until the user acts.
	Badge bool
}

// IconOf decides the icon.
func IconOf(snap *state.Snapshot, now time.Time) Icon {
	icon := Icon{Ring: Unknown, Tick: Unknown, Cache: state.CacheNone, Badge: snap.Pressing() > 0}
	if limit := state.FirstLimit(snap.Limits); limit != nil {
		icon.Ring = steps(limit.UsedPercent)
		icon.Dim = limit.Stale
		icon.Hot = limit.Level() != state.Fine
		if limit.ElapsedPercent != nil {
			icon.Tick = steps(*limit.ElapsedPercent)
		}
	} else if today := snap.Today; today.BudgetUSD > 0 && today.CostUSD != nil {
		icon.Ring = steps(100 * *today.CostUSD / today.BudgetUSD)
		icon.Hot = *today.CostUSD >= today.BudgetUSD
	}
	if cache := soonest(snap); cache != nil {
		icon.Cache = cache.Phase
		if cache.Phase != state.CacheCold {
			left := float64(cache.ExpiresAt.Sub(now)) / float64(max(cache.Lifetime, 1))
			icon.Left = int(min(max(math.Ceil(left*DiscSteps), 1), DiscSteps))
		}
	}
	return icon
}

// steps rounds a percentage so that only nothing looks empty and only everything looks full.
func steps(percent float64) int {
	switch {
	case percent <= 0:
		return 0
	case percent >= 100:
		return RingSteps
	default:
		return min(max(int(math.Round(percent/100*RingSteps)), 1), RingSteps-1)
	}
}

// soonest picks, of the caches worth an alert, the next to go cold, or else one that has.
func soonest(snap *state.Snapshot) (cache *state.Cache) {
	for i := range snap.Sessions {
		switch c := &snap.Sessions[i].Cache; {
		case !c.WorthAlert || c.Phase == state.CacheNone:
		case cache == nil, c.Phase != state.CacheCold && (cache.Phase == state.CacheCold || c.ExpiresAt.Before(cache.ExpiresAt)):
			cache = c
		}
	}
	return cache
}
