package window

import (
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

const (
	sparkDays   = 14
	chartHeight = 76
)

// usageTab shows the plan windows, who used them, and the history. Its queries share one revision,
// which follows spending at most every few seconds.
type usageTab struct {
	w        *Window
	throttle throttle
	windows  query[state.None, []state.PlanWindowReport]
	days     dailyCosts
	shares   shares
	history  history
}

func init() { registerTab(state.TabUsage, newUsageTab) }

func newUsageTab(w *Window) tab {
	return &usageTab{w: w, shares: shares{w: w}, history: history{w: w, by: state.ByDay, days: 30}}
}

func (t *usageTab) icon() kit.Icon { return kit.IconUsage }

func (t *usageTab) figure() (string, kit.Tone) { return words.TodayFigure(t.w.snap.Today), kit.Muted }

func (t *usageTab) draw() kit.Node {
	w := t.w
	spent := t.throttle.limit(w, 5*time.Second, []any{w.snap.Today, w.snap.Limits, w.snap.SettingsRevision, w.snap.Indexing.Total})
	var where kit.Node
	switch {
	case len(w.snap.Limits) == 0:
		where = kit.Section(sharesTitle, kit.Row(
			kit.Grow(kit.Text(words.NoLimits(w.snap)).Tone(kit.Muted).Wrap()),
			kit.If(!w.connected(), kit.Button("Connect…", func() { w.askToConnect("") }).Icon(kit.IconPlug)),
		))
	case !t.windows.get(w, state.PlanWindows, state.None{}, spent):
		where = kit.Section(sharesTitle, t.windows.pending("this window's usage"))
	case len(t.windows.value) > 0:
		where = t.shares.draw(t.windows.value)
	}
	cards := kit.Each(w.snap.Limits, func(l state.Limit) kit.Node { return w.limitCard(l, t.readings(l)) })
	days := t.days.draw(w, chartHeight, spent)
	cards = append(cards, w.todayCard(kit.If(days != nil, captioned(days, words.Plural(sparkDays, "day"), words.Cost(t.days.value.Total.CostUSD)))))
	return kit.Sections(kit.Grid(168, cards...), kit.Keyed("shares", where), kit.Keyed("history", t.history.draw(spent)))
}

// readings charts a window's readings against the line of an even pace.
func (t *usageTab) readings(l state.Limit) kit.Node {
	at := slices.IndexFunc(t.windows.value, func(r state.PlanWindowReport) bool { return r.Limit.Account == l.Account && r.Limit.Window == l.Window })
	if at < 0 {
		return nil
	}
	report := t.windows.value[at]
	now := t.w.now
	if report.StartsAt.IsZero() || !l.ResetsAt.After(report.StartsAt) || len(report.Readings) == 0 {
		return nil
	}
	points := make([]kit.Point, len(report.Readings))
	for i, reading := range report.Readings {
		points[i] = kit.Point{X: reading.At.Sub(report.StartsAt).Seconds() / l.ResetsAt.Sub(report.StartsAt).Seconds(), Y: reading.UsedPercent}
	}
	return captioned(kit.Line{Height: chartHeight, Points: points, Top: 100, Tone: limitTone(l), Diagonal: true, Tip: func(i int) string {
		return words.Percent(report.Readings[i].UsedPercent) + " at " + words.Clock(report.Readings[i].At, now)
	}}, words.Clock(report.StartsAt, now), "dashes: pace")
}

// dailyCosts is the sparkline of daily costs.
type dailyCosts struct {
	query[state.UsageQuery, state.UsageReport]
}

func (f *dailyCosts) draw(w *Window, height float32, revision any) kit.Node {
	loaded := f.get(w, state.Usage, lastDays(state.ByDay, sparkDays, w.now), revision)
	if !loaded || f.value.Total.Requests == 0 {
		return nil
	}
	rows := f.value.Rows
	return kit.Line{Height: height, Points: kit.Spread(costs(rows)), Tone: kit.Accent, Tip: func(i int) string { return usageTip(rows[i]) }}
}

func captioned(chart kit.Node, left, right string) kit.Node {
	return kit.Column(chart, kit.Row(kit.Note(left).Size(11), kit.Spacer(), kit.Note(right).Size(11)).Gap(1)).Gap(0)
}

// lastDays asks for that many local days, today among them, or with 0 for all.
func lastDays(by state.Grouping, days int, now time.Time) state.UsageQuery {
	q := state.UsageQuery{By: by, Fill: true}
	if days > 0 {
		q.Since = clock.Midnight(now, 1-days)
		q.Until = clock.Midnight(now, 1)
	}
	return q
}

func costs(rows []state.UsageRow) []float64 {
	values := make([]float64, len(rows))
	for i, row := range rows {
		if row.CostUSD != nil {
			values[i] = *row.CostUSD
		}
	}
	return values
}

func usageTip(row state.UsageRow) string {
	if row.Requests == 0 {
		return row.Label + "\nNo use"
	}
	return row.Label + "\n" + words.Join(words.Cost(row.CostUSD), words.Plural(row.Requests, "request"), words.Tokens(row.Total())+" tokens")
}
