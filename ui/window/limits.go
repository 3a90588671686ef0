package window

import (
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// limitsPane is the part of the Usage tab that shows the plan windows and where they went.
type limitsPane struct {
	w       *Window
	windows query[state.None, []state.PlanWindowReport]
	shares  shares
}

func newLimitsPane(w *Window) limitsPane { return limitsPane{w: w, shares: shares{w: w}} }

// draw asks again whenever spent changes. The card of the day's cost stands beside those of the windows.
func (t *limitsPane) draw(spent any, today kit.Node) kit.Node {
	w := t.w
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
	return kit.Sections(kit.Grid(168, append(cards, today)...), kit.Keyed("shares", where))
}

// readings charts a window's readings against the line of an even pace.
func (t *limitsPane) readings(l state.Limit) kit.Node {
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

// limitCard is a plan window's meter, over its chart if it has one.
func (w *Window) limitCard(l state.Limit, chart kit.Node) kit.Node {
	tone := limitTone(l)
	figure := kit.Figure(words.Percent(l.UsedPercent))
	if l.Stale {
		figure.Tone(kit.Muted)
	}
	meter := kit.Meter(l.UsedPercent/100, tone)
	gone := ""
	if l.ElapsedPercent != nil {
		meter = meter.Tick(*l.ElapsedPercent / 100)
		gone = words.Percent(*l.ElapsedPercent) + " gone"
	}
	return kit.Card(kit.Grow(kit.Column(
		kit.Note(words.Join(words.PlanWindowName(l.Window), words.AccountName(w.snap, l.Account))),
		kit.Row(figure, kit.Spacer(), kit.Chip(words.Pace(l), tone)).Gap(2),
		meter,
		kit.Note(words.Capital(words.Join(gone, words.Resets(l, w.now)))).Wrap(),
		kit.Note(words.Capital(words.Forecast(l, w.now))).Tone(kit.Plain).Wrap(),
		kit.Note(words.Capital(words.Join(words.LastTurn(l), words.Age(l, w.now)))).Wrap(),
		kit.If(chart != nil, kit.Spacer()), chart,
	).Gap(3)))
}
