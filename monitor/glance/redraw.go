package glance

import (
	"reflect"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A panel reads the whole menu again after each change, which costs more than the rest of the idle
// tray. So what only drifts, the countdowns and the RAM in use, is drawn together once a minute.

// Recount is when that is next done: as the icon's countdown turns, if there is one.
func Recount(snap *state.Snapshot, now time.Time) time.Time {
	if cache := soonest(snap); cache != nil && cache.ExpiresAt.After(now) {
		return now.Add(cache.ExpiresAt.Sub(now)%time.Minute + time.Millisecond)
	}
	return now.Add(time.Minute)
}

// News reports whether snap has something to show that cannot wait for the Recount.
func News(drawn, snap *state.Snapshot, now time.Time) bool {
	was := *drawn
	was.System.RAM.Used = snap.System.RAM.Used
	return IconOf(&was, now) != IconOf(snap, now) || Tooltip(&was, now) != Tooltip(snap, now) ||
		!reflect.DeepEqual(Menu(&was, now), Menu(snap, now))
}
