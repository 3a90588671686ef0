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

// A usagePane is one of the two pages of the Usage tab.
type usagePane string

const (
	paneLimits  usagePane = "Limits"
	paneHistory usagePane = "History"
)

// usageTab shows the plan windows and who used them, or the history. Its queries share one revision,
// which follows spending at most every few seconds.
type usageTab struct {
	w *Window
	// pane is empty until the next drawing chooses one.
	pane     usagePane
	throttle throttle
	days     dailyCosts
	savings  idleSavings
	limits   limitsPane
	history  *history
}

func init() { registerTab(state.TabUsage, newUsageTab) }

func newUsageTab(w *Window) tab {
	return &usageTab{w: w, limits: newLimitsPane(w), history: newHistory(w)}
}

func (t *usageTab) icon() kit.Icon { return kit.IconUsage }

func (t *usageTab) figure() (string, kit.Tone) { return words.TodayFigure(t.w.snap.Today), kit.Muted }

func (t *usageTab) toolbar() kit.Node {
	return kit.Segments([]usagePane{paneLimits, paneHistory}, t.pane, func(p usagePane) string { return string(p) }, func(p usagePane) { t.pane = p })
}

// receive leads to the limits if there are any, since an alert or the menu is most often about those.
func (t *usageTab) receive(state.View) { t.pane = "" }

// search shows the history, with the keyboard in its search field.
func (t *usageTab) search() {
	t.pane = paneHistory
	t.history.opened = nil
	t.w.ScrollTo(0)
	t.history.field.Focus()
}

func (t *usageTab) draw() kit.Node {
	w := t.w
	if t.pane == "" {
		t.pane = paneHistory
		if len(w.snap.Limits) > 0 {
			t.pane = paneLimits
		}
	}
	spent := t.throttle.limit(w, 5*time.Second, []any{w.snap.Today, w.snap.Limits, w.snap.SettingsRevision, w.snap.Indexing.Total})
	if t.pane == paneHistory {
		page := kit.Keyed("history", t.history.draw(spent))
		if len(w.snap.Limits) > 0 {
			return page
		}
		return kit.Sections(page, t.savings.draw(w, spent)) // With no limits, this is the page that the tab opens on.
	}
	days := t.days.draw(w, chartHeight, spent)
	today := w.todayCard(kit.If(days != nil, captioned(days, words.Plural(sparkDays, "day"), words.Cost(t.days.value.Total.CostUSD))))
	return t.limits.draw(spent, today, t.savings.draw(w, spent))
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
