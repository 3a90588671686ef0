package glance

import (
	"reflect"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A panel reads the whole menu again after each change, which costs more than all else that the
// tray does. So what only drifts, the countdowns and the RAM in use, is drawn together once a
// minute. Today's cost, which grows with each response, is drawn at most once in costEvery, and
// turns that begin and end with nothing wrong at most once in turnsEvery.
const (
	costEvery  = 15 * time.Second
	turnsEvery = 5 * time.Second
)

// Due is when snap is to take the place of what was drawn at drawnAt.
func Due(drawn *state.Snapshot, drawnAt time.Time, snap *state.Snapshot, now time.Time) time.Time {
	was := *drawn
	was.System.RAM.Used = snap.System.RAM.Used
	next := recount(drawn, drawnAt)
	wanted := lookOf(snap, now)
	switch {
	case reflect.DeepEqual(lookOf(&was, now), wanted):
		return next
	case reflect.DeepEqual(lookOf(grown(was, snap), now), wanted):
		return earlier(next, drawnAt.Add(costEvery))
	case reflect.DeepEqual(lookOf(turned(*grown(was, snap), snap), now), wanted):
		return earlier(next, drawnAt.Add(turnsEvery))
	default:
		return now
	}
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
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

// turned is was with those sessions as in snap that have only begun or ended a turn.
func turned(was state.Snapshot, snap *state.Snapshot) *state.Snapshot {
	isCalm := func(s *state.Session) bool { return s.Attention == "" || s.Attention == state.Finished }
	was.Sessions = slices.Clone(was.Sessions)
	for i := range was.Sessions {
		before, after := &was.Sessions[i], snap.Session(was.Sessions[i].ID)
		hasTurned := after != nil && (after.Turn != before.Turn || after.State != before.State)
		if hasTurned && isCalm(before) && isCalm(after) {
			*before = *after
		}
	}
	return &was
}
