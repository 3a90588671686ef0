package limits

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/plan"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A moment is what was known at one reading of a replayed week, and when that week really filled.
type moment struct {
	round    []state.Reading
	limit    state.Limit
	rhythm   *Rhythm
	filledAt time.Time
}

// BenchmarkWeeklyForecast scores the forecast against two straight lines on real histories.
// PITWALL_BACKTEST lists config folders, one for each person:
//
//	PITWALL_BACKTEST=~/.claude go test ./monitor/limits -run '^$' -bench WeeklyForecast -benchtime 1x
//
// Readings are derived from cost. A week starts every 13 hours, on plans of 0.75, 1, 1.5 and 2 times the
// person's average week, in the time zone that puts the middle of their day at 14:00. A forecast is made in
// each quarter of an hour with spending, from earlier data only. False alarms are a share of the forecasts
// in weeks that lasted, and misses a share of those in weeks that filled. For the error, a week that lasts
// counts as filling at its reset.
func BenchmarkWeeklyForecast(b *testing.B) {
	var moments []moment
	for _, dir := range filepath.SplitList(os.Getenv("PITWALL_BACKTEST")) {
		moments = append(moments, replayWeeks(spendingIn(b, dir))...)
	}
	if len(moments) == 0 {
		b.Skip("PITWALL_BACKTEST names no history of over a week")
	}
	b.Run("own-rhythm", func(b *testing.B) {
		score(b, moments, func(m moment) forecast { return newForecast(m.round, m.limit, m.rhythm, m.limit.ReadAt) })
	})
	b.Run("assumed-rhythm", func(b *testing.B) {
		score(b, moments, func(m moment) forecast { return newForecast(m.round, m.limit, nil, m.limit.ReadAt) })
	})
	b.Run("line-from-start", func(b *testing.B) {
		score(b, moments, func(m moment) forecast {
			return forecast{known: enough(m.round), rate: m.limit.UsedPercent / m.limit.ReadAt.Sub(Starts(m.limit)).Hours()}
		})
	})
	b.Run("line-of-last-fifth", func(b *testing.B) {
		score(b, moments, func(m moment) forecast {
			first := countUntil(m.round, m.limit.ReadAt.Add(-plan.Longest/5))
			for first > 0 && !enough(m.round[first:]) {
				first--
			}
			from := m.round[first]
			return forecast{known: enough(m.round), rate: (m.limit.UsedPercent - from.UsedPercent) / m.limit.ReadAt.Sub(from.At).Hours()}
		})
	})
}

// score takes a week that lasts to fill at its reset, so that every moment has an error in hours.
func score(b *testing.B, moments []moment, method func(moment) forecast) {
	var filling, falseAlarms, missed, hoursOff float64
	for _, m := range moments {
		at := method(m).limitAt(m.limit, m.limit.ReadAt)
		filledAt := m.filledAt
		if filledAt.IsZero() {
			filledAt = m.limit.ResetsAt
		} else {
			filling++
		}
		switch {
		case at.IsZero() && !m.filledAt.IsZero():
			missed++
		case !at.IsZero() && m.filledAt.IsZero():
			falseAlarms++
		}
		if at.IsZero() {
			at = m.limit.ResetsAt
		}
		hoursOff += at.Sub(filledAt).Abs().Hours()
	}
	all := float64(len(moments))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(all, "moments")
	b.ReportMetric(100*(all-missed-falseAlarms)/all, "%right")
	b.ReportMetric(100*falseAlarms/(all-filling), "%false-alarms")
	b.ReportMetric(100*missed/filling, "%missed")
	b.ReportMetric(hoursOff/all, "hours-off")
}

// spendingIn gives a folder's spending by quarter of an hour. Transcripts have no time zone, so the
// times are in the one that puts the middle of the person's day at 14:00.
func spendingIn(b *testing.B, dir string) []ledger.Sum {
	history := ledger.New(filepath.Join(b.TempDir(), "ledger.db"), new(claude.Client))
	defer history.Close()
	scope := ledger.Scope{Accounts: []string{dir}}
	if _, err := history.Sweep(b.Context(), scope, time.Time{}); err != nil {
		b.Fatal(err)
	}
	periods, err := history.Periods(b.Context(), scope, ledger.Span{})
	if err != nil {
		b.Fatal(err)
	}
	const radiansAnHour = 2 * math.Pi / 24
	var x, y float64
	for _, period := range periods {
		sin, cos := math.Sincos(float64(period.At.UTC().Hour()) * radiansAnHour)
		x += cos
		y += sin
	}
	offset := math.Remainder(14-math.Round(math.Atan2(y, x)/radiansAnHour), 24)
	for i := range periods {
		periods[i].At = periods[i].At.In(time.FixedZone("", int(offset)*3600))
	}
	return periods
}

// replayWeeks starts a week every 13 hours, on plans that allow several multiples of the person's average week.
func replayWeeks(periods []ledger.Sum) (moments []moment) {
	if len(periods) == 0 {
		return nil
	}
	prices := price.NewList(nil, nil)
	first, last := periods[0].At, periods[len(periods)-1].At
	averageWeek := *ledger.Total(periods, prices).Cost() * plan.Longest.Hours() / last.Sub(first).Hours()
	for start := first; start.Add(plan.Longest).Before(last); start = start.Add(13 * time.Hour) {
		for _, multiple := range []float64{0.75, 1, 1.5, 2} {
			round := weekOfReadings(periods, prices, start, multiple*averageWeek)
			var filledAt time.Time
			if full := slices.IndexFunc(round, func(r state.Reading) bool { return r.UsedPercent >= 100 }); full >= 0 {
				filledAt = round[full].At
				round = round[:full]
			}
			for i, r := range round {
				limit := state.Limit{Window: state.SevenDay, UsedPercent: r.UsedPercent, ReadAt: r.At, ResetsAt: r.ResetsAt}
				moments = append(moments, moment{round[:i+1], limit, LearnRhythm(periods, prices, r.At), filledAt})
			}
		}
	}
	return moments
}

// weekOfReadings has one in whole percent for each quarter of an hour with spending.
func weekOfReadings(periods []ledger.Sum, prices *price.List, start time.Time, allowedUSD float64) (round []state.Reading) {
	resets := start.Add(plan.Longest)
	spent := 0.0
	for i, period := range periods {
		if period.At.Before(start) || !period.At.Before(resets) {
			continue
		}
		usd, _ := prices.Cost(period.Class, period.Tokens, period.Searches)
		spent += usd
		if i+1 == len(periods) || periods[i+1].At.After(period.At) {
			round = append(round, state.Reading{At: period.At.Add(14 * time.Minute), UsedPercent: math.Floor(100 * spent / allowedUSD), ResetsAt: resets})
		}
	}
	return round
}
