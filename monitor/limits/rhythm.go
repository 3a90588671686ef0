package limits

import (
	"iter"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/price"
)

const (
	// rhythmDays is how many days of spending a Rhythm is learnt from.
	rhythmDays = 28
	// The assumed rhythm counts as much as this many of the user's own days for the hours of a day,
	// and as this many for the days of a week.
	assumedHoursWeight = 2.0
	assumedDaysWeight  = 7.0
)

// A Rhythm says how busy each hour of the user's week usually is, in local time. The average hour
// weighs 1, so a night's hours weigh next to nothing and an afternoon's about 3.
//
// It is the product of a shape for the day and a shape for the week, since four weeks are too few to
// tell 168 hours apart. Each shape starts from an assumed one, of working days with some evenings and
// weekends, which the user's own days soon outweigh. A day counts the same however much it cost, so
// that one wild night does not become a habit.
type Rhythm struct {
	hours [24]float64
	days  [7]float64
}

// assumedRhythm is that of a user with no history.
var assumedRhythm = LearnRhythm(nil, nil, time.Time{})

// LearnRhythm takes an account's spending by period. Only the whole days before now count.
func LearnRhythm(periods []ledger.Sum, prices *price.List, now time.Time) *Rhythm {
	r := &Rhythm{
		hours: [24]float64{1, 1, 1, 1, 1, 1, 1, 2, 6, 10, 10, 10, 10, 10, 10, 10, 10, 10, 6, 4, 4, 4, 4, 2},
		days:  [7]float64{time.Sunday: 1, 3, 3, 3, 3, 3, time.Saturday: 1},
	}
	scale(r.hours[:], assumedHoursWeight)
	scale(r.days[:], assumedDaysWeight)
	for _, day := range spendingByDay(periods, prices, now) {
		r.days[day.start.Weekday()]++
		scale(day.hours[:], 1)
		for hour, share := range day.hours {
			r.hours[hour] += share
		}
	}
	scale(r.hours[:], float64(len(r.hours)))
	scale(r.days[:], float64(len(r.days)))
	return r
}

type daySpending struct {
	start time.Time
	hours [24]float64
}

// spendingByDay leaves out the days on which nothing was spent. The periods are in the order of time.
func spendingByDay(periods []ledger.Sum, prices *price.List, now time.Time) (days []daySpending) {
	since, until := clock.Midnight(now, -rhythmDays), clock.Midnight(now, 0)
	for _, period := range periods {
		usd, _ := prices.Cost(period.Class, period.Tokens, period.Searches)
		at := period.At.In(now.Location())
		if usd <= 0 || at.Before(since) || !at.Before(until) {
			continue
		}
		if start := clock.Midnight(at, 0); len(days) == 0 || !days[len(days)-1].start.Equal(start) {
			days = append(days, daySpending{start: start})
		}
		days[len(days)-1].hours[at.Hour()] += usd
	}
	return days
}

// scale makes the values add up to total.
func scale(values []float64, total float64) {
	sum := 0.0
	for _, value := range values {
		sum += value
	}
	for i := range values {
		values[i] *= total / sum
	}
}

// A step is a stretch of time within which use is taken to be even.
type step struct {
	from, to time.Time
	weight   float64
}

// busyHours is the step's length in average hours.
func (s step) busyHours() float64 { return s.weight * s.to.Sub(s.from).Hours() }

// steps cuts a span at each local hour, in the zone of from. A nil Rhythm is an even one.
func (r *Rhythm) steps(from, to time.Time) iter.Seq[step] {
	return func(yield func(step) bool) {
		if r == nil {
			yield(step{from, to, 1})
			return
		}
		for at := from; at.Before(to); {
			hour, minute, second := at.Clock()
			intoHour := time.Duration(minute)*time.Minute + time.Duration(second)*time.Second + time.Duration(at.Nanosecond())
			next := at.Add(min(time.Hour-intoHour, to.Sub(at)))
			if !yield(step{at, next, r.hours[hour] * r.days[at.Weekday()]}) {
				return
			}
			at = next
		}
	}
}

// busyHours is the length of a span in average hours.
func (r *Rhythm) busyHours(from, to time.Time) (hours float64) {
	for s := range r.steps(from, to) {
		hours += s.busyHours()
	}
	return hours
}

// after is the time at which that many average hours have passed since from, or to if that comes first.
func (r *Rhythm) after(from, to time.Time, hours float64) time.Time {
	for s := range r.steps(from, to) {
		if hours < s.busyHours() {
			return s.from.Add(time.Duration(hours / s.weight * float64(time.Hour)))
		}
		hours -= s.busyHours()
	}
	return to
}
