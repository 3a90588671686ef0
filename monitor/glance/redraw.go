package glance

import (
	"reflect"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A panel reads the whole menu again after each change, which costs more than all else that the
// tray does. So what only drifts, the countdowns and the RAM in use, is drawn together once a
// minute, and today's cost, which grows with each response, at most once in costEvery.
const costEvery = 15 * time.Second

// Due is when snap is to take the place of what was drawn at drawnAt.
func Due(drawn *state.Snapshot, drawnAt time.Time, snap *state.Snapshot, now time.Time) time.Time {
	was := *drawn
	was.System.RAM.Used = snap.System.RAM.Used
	next := recount(drawn, drawnAt)
	wanted := lookOf(snap, now)
	switch costDue := drawnAt.Add(costEvery); {
	case reflect.DeepEqual(lookOf(&was, now), wanted):
		return next
	case !reflect.DeepEqual(lookOf(grown(was, snap), now), wanted):
		return now
	case costDue.Before(next):
		return costDue
	default:
		return next
	}
}

// recount is when the icon's countdown turns, if there is one, and else in a minute.
func recount(snap *state.Snapshot, now time.Time) time.Time {
	if cache := soonest(snap); cache != nil && cache.ExpiresAt.After(now) {
		return now.Add(cache.ExpiresAt.Sub(now)%time.Minute + time.Millisecond)
	}
	return now.Add(time.Minute)
}

func lookOf(snap *state.Snapshot, now time.Time) []any {
	return []any{IconOf(snap, now), Tooltip(snap, now), Menu(snap, now)}
}

// grown is was with today's cost as in snap, if that has only grown.
func grown(was state.Snapshot, snap *state.Snapshot) *state.Snapshot {
	if was.Today.CostUSD != nil && snap.Today.CostUSD != nil && *snap.Today.CostUSD > *was.Today.CostUSD {
		was.Today.CostUSD = snap.Today.CostUSD
	}
	return &was
}
