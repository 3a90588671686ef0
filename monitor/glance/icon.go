// Package glance decides what the tray's icon, tooltip and menu say about a Snapshot.
package glance

import (
	"math"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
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
	// Ring is how much of the fuller plan window is used, or of the day's budget, and Tick how much
	// of the window has passed. Both are in RingSteps.
	Ring, Tick int
	// Hot is set when the ring is over pace or full, and Dim when its reading is stale.
	Hot, Dim bool
	// Cache is the phase of the soonest cache worth an alert, and Left what remains of it in DiscSteps.
	Cache state.CachePhase
	Left  int
	// Badge is set when a session needs the user.
	Badge bool
}

// IconOf decides the icon.
func IconOf(snap *state.Snapshot, now time.Time) Icon {
	icon := Icon{Ring: Unknown, Tick: Unknown, Cache: state.CacheNone, Badge: waiting(snap) > 0}
	if limit := fullest(snap); limit != nil {
		icon.Ring = steps(limit.UsedPercent)
		icon.Dim = limit.Stale
		overPace := limit.Pace != nil && *limit.Pace == state.OverPace
		icon.Hot = overPace || limit.Reached()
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

// Title is the text beside the icon, where the OS has one: "41% · 12m".
func Title(snap *state.Snapshot, now time.Time) string {
	var used, left string
	if limit := fullest(snap); limit != nil {
		used = words.Percent(limit.UsedPercent)
	} else if snap.Today.CostUSD != nil && *snap.Today.CostUSD > 0 {
		used = words.TodayCost(snap.Today)
	}
	if cache := soonest(snap); cache != nil && cache.Phase != state.CacheCold {
		left = words.Minutes(cache.ExpiresAt.Sub(now))
	}
	return words.Join(used, left)
}

// Tooltip says in words what the icon shows, the most pressing first. It holds no session's text,
// because some panels read it as markup.
func Tooltip(snap *state.Snapshot, now time.Time) string {
	lines := []string{words.Join(name(snap), paused(snap, now))}
	if n := waiting(snap); n == 1 {
		lines = append(lines, "A session needs you")
	} else if n > 1 {
		lines = append(lines, words.Plural(n, "session")+" need you")
	}
	if cache := soonest(snap); cache != nil {
		lines = append(lines, words.Capital(words.Join(words.CachePhase(*cache, now), words.Rewrite(*cache))))
	}
	if limit := fullest(snap); limit != nil {
		lines = append(lines, words.PlanWindowShort(limit.Window)+" "+words.Join(words.Used(*limit), words.Pace(*limit), words.Age(*limit, now)))
	} else {
		lines = append(lines, today(snap.Today))
	}
	return strings.Join(lines, "\n")
}

func name(snap *state.Snapshot) string {
	if snap.Demo {
		return pitwall.App().Name + " demo"
	}
	return pitwall.App().Name
}

func fullest(snap *state.Snapshot) (limit *state.Limit) {
	for i := range snap.Limits {
		if limit == nil || snap.Limits[i].UsedPercent > limit.UsedPercent {
			limit = &snap.Limits[i]
		}
	}
	return limit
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

func waiting(snap *state.Snapshot) (n int) {
	for i := range snap.Sessions {
		if snap.Sessions[i].State == state.Waiting {
			n++
		}
	}
	return n
}
