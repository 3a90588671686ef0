package ledger

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// A period is a way to cut the local calendar. Its functions work on dates at noon UTC, so that
// no change of the clocks can move them.
type period struct {
	start      func(date time.Time) time.Time
	months     int
	days       int
	key, label string
}

var periods = map[state.Grouping]period{
	state.ByDay:   {func(d time.Time) time.Time { return d }, 0, 1, time.DateOnly, "Mon 2 Jan 2006"},
	state.ByWeek:  {func(d time.Time) time.Time { return d.AddDate(0, 0, -(int(d.Weekday())+6)%7) }, 0, 7, time.DateOnly, "Week of 2 Jan 2006"},
	state.ByMonth: {func(d time.Time) time.Time { return d.AddDate(0, 0, 1-d.Day()) }, 1, 0, "2006-01", "January 2006"},
}

// maxFilled bounds the empty rows that one stray timestamp could ask for.
const maxFilled = 4000

// Report sums the history. Days are those of now's time zone.
func (l *Ledger) Report(ctx context.Context, scope Scope, query state.UsageQuery, prices *price.List, now time.Time) (state.UsageReport, error) {
	if !slices.Contains(state.Groupings, query.By) {
		return state.UsageReport{}, fmt.Errorf("cannot group by %q: use day, week, month, model, project or session", query.By)
	}
	l.doubt()
	fetch := l.Periods
	if query.By == state.ByProject || query.By == state.BySession {
		fetch = l.Sessions
	}
	sums, err := fetch(ctx, scope, Span{query.Since, query.Until})
	if err != nil {
		return state.UsageReport{}, err
	}
	total := Total(sums, prices)
	report := state.UsageReport{Total: total.totals(), Unpriced: total.Unpriced}
	if p, timed := periods[query.By]; timed {
		report.Rows = p.rows(sums, query, prices, now)
	} else {
		report.Rows = namedRows(sums, query.By, prices)
	}
	err = l.addGaps(ctx, scope, query, &report)
	return report, err
}

// addGaps says what the report's figures leave out.
func (l *Ledger) addGaps(ctx context.Context, scope Scope, query state.UsageQuery, report *state.UsageReport) error {
	return l.read(ctx, func(v *view) (err error) {
		report.Loss = v.summary.Loss.since(query.Since)
		report.SkippedLines, err = v.skipped(scope)
		return err
	})
}

func (p period) rows(sums []Sum, query state.UsageQuery, prices *price.List, now time.Time) []state.UsageRow {
	of := func(t time.Time) time.Time {
		year, month, day := t.In(now.Location()).Date()
		return p.start(time.Date(year, month, day, 12, 0, 0, 0, time.UTC))
	}
	tallies := group(sums, prices, func(s Sum) time.Time { return of(s.At) })
	if query.Fill && (len(sums) > 0 || !query.Since.IsZero()) {
		first, last := query.Since, now
		if first.IsZero() {
			first = sums[0].At
		}
		if !query.Until.IsZero() {
			last = query.Until.Add(-time.Second)
		}
		for date, n := of(last), 0; !date.Before(of(first)) && n < maxFilled; date, n = date.AddDate(0, -p.months, -p.days), n+1 {
			tallies[date] = cmp.Or(tallies[date], &Tally{})
		}
	}
	rows := make([]state.UsageRow, 0, len(tallies))
	for date, tally := range tallies {
		rows = append(rows, state.UsageRow{Key: date.Format(p.key), Label: date.Format(p.label), Totals: tally.totals()})
	}
	slices.SortFunc(rows, func(a, b state.UsageRow) int { return cmp.Compare(a.Key, b.Key) })
	return rows
}

func namedRows(sums []Sum, by state.Grouping, prices *price.List) []state.UsageRow {
	projects := map[string]string{}
	tallies := group(sums, prices, func(s Sum) string {
		switch by {
		case state.ByModel:
			return s.Class.Model
		case state.ByProject:
			return s.Project
		default:
			projects[s.Session] = s.Project
			return s.Session
		}
	})
	rows := make([]state.UsageRow, 0, len(tallies))
	for key, tally := range tallies {
		row := state.UsageRow{Key: redact.Text(cmp.Or(key, "unknown")), Totals: tally.totals()}
		switch by {
		case state.ByModel:
			row.Label = words.Model(row.Key)
		case state.ByProject:
			row.Label = words.Path(row.Key)
		default:
			row.Label = words.Join(words.Project(projects[key]), words.ShortID(row.Key))
		}
		rows = append(rows, row)
	}
	cost := func(r state.UsageRow) float64 { return *cmp.Or(r.CostUSD, new(float64)) }
	slices.SortFunc(rows, func(a, b state.UsageRow) int { return cmp.Or(cmp.Compare(cost(b), cost(a)), cmp.Compare(a.Key, b.Key)) })
	return rows
}

// ByAgent tallies sums by their Agent.
func ByAgent(sums []Sum, prices *price.List) map[string]*Tally {
	return group(sums, prices, func(s Sum) string { return s.Agent })
}

func group[K comparable](sums []Sum, prices *price.List, keyOf func(Sum) K) map[K]*Tally {
	tallies := map[K]*Tally{}
	for _, sum := range sums {
		key := keyOf(sum)
		if tallies[key] == nil {
			tallies[key] = &Tally{}
		}
		tallies[key].Count(sum, prices)
	}
	return tallies
}
