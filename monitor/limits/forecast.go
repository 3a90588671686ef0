package limits

import (
	"cmp"
	"sort"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/plan"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// A rate needs this many readings over this long.
	forecastReadings = 3
	forecastSpan     = 15 * time.Minute

	// The current rate is that of the last hour, but at most stillBurning times that of the
	// lateSpan, so that it falls to nothing once a burst has ended.
	currentSpan  = time.Hour
	lateSpan     = 20 * time.Minute
	stillBurning = 2.0
	// sitting is how long the current rate is trusted to last, for a week.
	sitting = 2 * time.Hour

	// A week's rate needs leastHours to have passed, and is capped by that of the lastHours in the
	// same way. Both are in average hours of the Rhythm.
	leastHours = 12.0
	lastHours  = 24.0
)

// A forecast carries a window's use on from now to its reset, at a rate in points for an average hour
// of its rhythm. The zero value is no forecast.
//
// A 5-hour window goes on evenly at the current rate. A week goes on at the rate of the week so far,
// in the user's Rhythm, unless the current rate would fill it in this sitting.
type forecast struct {
	known  bool
	rate   float64
	rhythm *Rhythm
}

// newForecast takes the readings of a limit's round, oldest first.
func newForecast(round []state.Reading, limit state.Limit, rhythm *Rhythm, now time.Time) forecast {
	if !enough(round) {
		return forecast{}
	}
	current := forecast{known: !limit.Stale, rate: currentRate(round, now)}
	isWeek := plan.Length(limit.Window) == plan.Longest && !limit.ResetsAt.IsZero()
	fillsThisSitting := limit.UsedPercent+current.rate*sitting.Hours() >= 100
	if !isWeek || fillsThisSitting {
		return current
	}
	return weekForecast(round, limit, cmp.Or(rhythm, assumedRhythm), now)
}

func enough(readings []state.Reading) bool {
	return len(readings) >= forecastReadings && readings[len(readings)-1].At.Sub(readings[0].At) >= forecastSpan
}

// currentRate is in points an hour. It is measured up to now, so that silence counts.
func currentRate(round []state.Reading, now time.Time) float64 {
	first := min(countUntil(round, now.Add(-currentSpan)), len(round)-1)
	for first > 0 && !enough(round[first:]) {
		first--
	}
	used := round[len(round)-1].UsedPercent
	hourly := (used - round[first].UsedPercent) / max(now.Sub(round[first].At), forecastSpan).Hours()
	before := round[max(countUntil(round, now.Add(-lateSpan))-1, 0)]
	lately := (used - before.UsedPercent) / lateSpan.Hours()
	return max(min(hourly, stillBurning*lately), 0)
}

func weekForecast(round []state.Reading, limit state.Limit, rhythm *Rhythm, now time.Time) forecast {
	start := Starts(limit).In(now.Location())
	passed := rhythm.busyHours(start, now)
	if passed < leastHours {
		return forecast{}
	}
	rate := limit.UsedPercent / passed
	if passed > lastHours {
		if count := countUntil(round, rhythm.after(start, now, passed-lastHours)); count > 0 {
			lately := (limit.UsedPercent - round[count-1].UsedPercent) / lastHours
			rate = max(min(rate, stillBurning*lately), 0)
		}
	}
	return forecast{known: true, rate: rate, rhythm: rhythm}
}

// countUntil counts the readings that were taken by then.
func countUntil(round []state.Reading, then time.Time) int {
	return sort.Search(len(round), func(i int) bool { return round[i].At.After(then) })
}

// perHour is the rate, or nil when it is unknown.
func (f forecast) perHour() *float64 {
	if !f.known {
		return nil
	}
	return &f.rate
}

// limitAt is when the window fills, or zero if it lasts until its reset.
func (f forecast) limitAt(limit state.Limit, now time.Time) time.Time {
	if !f.known || f.rate <= 0 || limit.Reached() {
		return time.Time{}
	}
	if at := f.rhythm.after(now, Ends(limit), (100-limit.UsedPercent)/f.rate); at.Before(Ends(limit)) {
		return at.Round(time.Second)
	}
	return time.Time{}
}

// path is the use that is expected from now until the window fills or resets.
func (f forecast) path(limit state.Limit, now time.Time) []state.Expected {
	if !f.known || limit.Reached() {
		return nil
	}
	used := limit.UsedPercent
	path := []state.Expected{{At: now, UsedPercent: used}}
	for s := range f.rhythm.steps(now, cmp.Or(f.limitAt(limit, now), Ends(limit))) {
		used = min(used+f.rate*s.busyHours(), 100)
		path = append(path, state.Expected{At: s.to, UsedPercent: used})
	}
	return path
}
