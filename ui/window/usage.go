package window

import (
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
	days     dailyCosts
	limits   limitsPane
	history  history
}

func init() { registerTab(state.TabUsage, newUsageTab) }

func newUsageTab(w *Window) tab {
	return &usageTab{w: w, limits: newLimitsPane(w), history: history{w: w, by: state.ByDay, days: 30}}
}

func (t *usageTab) icon() kit.Icon { return kit.IconUsage }

func (t *usageTab) figure() (string, kit.Tone) { return words.TodayFigure(t.w.snap.Today), kit.Muted }

func (t *usageTab) draw() kit.Node {
	w := t.w
	spent := t.throttle.limit(w, 5*time.Second, []any{w.snap.Today, w.snap.Limits, w.snap.SettingsRevision, w.snap.Indexing.Total})
	days := t.days.draw(w, chartHeight, spent)
	today := w.todayCard(kit.If(days != nil, captioned(days, words.Plural(sparkDays, "day"), words.Cost(t.days.value.Total.CostUSD))))
	return kit.Sections(t.limits.draw(spent, today), kit.Keyed("history", t.history.draw(spent)))
}

// todayCard is the day's cost against the budget, over its chart if it has one.
func (w *Window) todayCard(chart kit.Node) kit.Node {
	today := w.snap.Today
	note := "All sessions, at list prices"
	var budget kit.Node
	switch {
	case today.CostUSD == nil && len(today.Unpriced) == 0:
		note = "Reading today's transcripts…"
	case today.CostUSD != nil && today.BudgetUSD > 0:
		share := *today.CostUSD / today.BudgetUSD
		tone := kit.Accent
		if share >= 1 {
			tone = kit.Bad
		}
		budget = kit.Meter(share, tone)
		note = words.Percent(100*share) + " of your " + words.USD(today.BudgetUSD) + " budget"
	}
	return kit.Card(kit.Grow(kit.Column(
		kit.Note("Today"), kit.Figure(words.TodayCost(today)), budget, kit.Note(note).Wrap(), unpricedNote(today.Unpriced),
		kit.If(chart != nil, kit.Spacer()), chart,
	).Gap(3)))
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
