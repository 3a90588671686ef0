package ledger

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/project"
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
		return state.UsageReport{}, fmt.Errorf("cannot group by %q: use day, week, month, window, model, project, session, client or machine", query.By)
	}
	l.doubt()
	chosen, err := l.choose(ctx, scope, query, nil)
	if err != nil {
		return state.UsageReport{}, err
	}
	total := Total(chosen.sums, prices)
	report := state.UsageReport{Total: total.totals(), Unpriced: total.Unpriced}
	switch query.By {
	case state.ByWindow:
		report.Rows = chosen.windowRows(prices, now)
	case state.ByModel:
		report.Rows = dearestFirst(chosen.modelRows(prices))
	case state.ByProject:
		report.Rows = dearestFirst(chosen.projectRows(prices))
	case state.BySession:
		report.Rows = dearestFirst(chosen.sessionRows(prices))
	case state.ByClient:
		report.Rows = dearestFirst(chosen.clientRows(prices))
	case state.ByMachine:
		report.Rows = dearestFirst(chosen.machineRows(prices))
	default:
		report.Rows = periods[query.By].rows(chosen.sums, query, prices, now)
	}
	err = l.addGaps(ctx, scope, query.Since, &report)
	return report, err
}

// addGaps says what the report's figures leave out, and which clients and machines they could be of.
func (l *Ledger) addGaps(ctx context.Context, scope Scope, since time.Time, report *state.UsageReport) error {
	return l.read(ctx, func(v *view) error {
		covered, err := v.coverage(scope)
		if err != nil {
			return err
		}
		report.Clients, report.Machines = covered.origins()
		report.Loss = v.summary.Loss.since(since)
		report.SkippedLines, err = v.skipped(covered)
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
			first = slices.MinFunc(sums, func(a, b Sum) int { return a.At.Compare(b.At) }).At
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
		row := tally.row(date.Format(p.key), date.Format(p.label), query.Filter)
		p.narrow(row.Opens, date, now.Location())
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b state.UsageRow) int { return cmp.Compare(a.Key, b.Key) })
	return rows
}

// narrow cuts a filter down to the period that starts on a date.
func (p period) narrow(filter *state.Filter, date time.Time, zone *time.Location) {
	midnight := func(d time.Time) time.Time {
		return clock.Midnight(time.Date(d.Year(), d.Month(), d.Day(), 12, 0, 0, 0, zone), 0)
	}
	if start := midnight(date); start.After(filter.Since) {
		filter.Since = start
	}
	if end := midnight(date.AddDate(0, p.months, p.days)); filter.Until.IsZero() || end.Before(filter.Until) {
		filter.Until = end
	}
}

// unknown is the key of the row of requests whose model or folder was not recorded.
const unknown = "unknown"

func keyOf(name string) string { return redact.Text(cmp.Or(name, unknown)) }

func (s *selection) modelRows(prices *price.List) (rows []state.UsageRow) {
	for model, tally := range group(s.sums, prices, func(sum Sum) string { return sum.Class.Model }) {
		key := keyOf(model)
		row := tally.row(key, words.Model(key), s.filter)
		row.Opens.Model = key
		rows = append(rows, row)
	}
	return rows
}

func (s *selection) clientRows(prices *price.List) (rows []state.UsageRow) {
	for name, tally := range group(s.sums, prices, func(sum Sum) state.ClientName { return sum.Client }) {
		row := tally.row(string(name), words.ClientName(name), s.filter)
		row.Opens.Client = name
		rows = append(rows, row)
	}
	return rows
}

// machineKey names the machine that a sum counts for.
func (s Sum) machineKey() string { return cmp.Or(s.Machine, state.LocalMachine) }

func (s *selection) machineRows(prices *price.List) (rows []state.UsageRow) {
	for name, tally := range group(s.sums, prices, Sum.machineKey) {
		row := tally.row(name, words.MachineName(name), s.filter)
		row.Opens.Machine = name
		rows = append(rows, row)
	}
	return rows
}

func (s *selection) projectRows(prices *price.List) (rows []state.UsageRow) {
	projectOf := func(sum Sum) project.Project { return s.catalogue.projects[sum.Project] }
	spans := map[project.Project]*activity{}
	for _, sum := range s.sums {
		own := projectOf(sum)
		spans[own] = cmp.Or(spans[own], &activity{})
		spans[own].include(s.catalogue.sessions[sum.Session].activity)
	}
	for own, tally := range group(s.sums, prices, projectOf) {
		row := tally.row(keyOf(own.Root), words.On(projectName(own), own.Machine()), s.filter)
		row.Project = projectName(own)
		row.Machine = own.Machine()
		row.StartedAt = spans[own].first
		row.LastAt = spans[own].last
		row.Opens.Project = row.Key
		rows = append(rows, row)
	}
	return rows
}

func (s *selection) sessionRows(prices *price.List) (rows []state.UsageRow) {
	// A session that has moved between machines counts as this one's, or else as that of the first by name.
	homes := map[string]*Sum{}
	for i := range s.sums {
		sum := &s.sums[i]
		if home := homes[sum.Session]; home == nil || sum.Machine < home.Machine {
			homes[sum.Session] = sum
		}
	}
	for id, tally := range group(s.sums, prices, func(sum Sum) string { return sum.Session }) {
		rows = append(rows, s.catalogue.row(id, homes[id].Client, homes[id].Machine, tally.totals()))
	}
	return rows
}

func dearestFirst(rows []state.UsageRow) []state.UsageRow {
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
