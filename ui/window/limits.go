package window

import (
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// limitsPane is the part of the Usage tab that shows the plan windows and where they went.
type limitsPane struct {
	w       *Window
	windows query[state.None, []state.PlanWindowReport]
	rounds  query[time.Time, []state.Round]
	shares  shares
}

func newLimitsPane(w *Window) limitsPane { return limitsPane{w: w, shares: shares{w: w}} }

// draw asks again whenever spent changes. The card of the day's cost stands beside those of the windows.
func (t *limitsPane) draw(spent any, today, savings kit.Node) kit.Node {
	w := t.w
	// The past grows only when a current window ends.
	resets := make([]time.Time, len(w.snap.Limits))
	for i, l := range w.snap.Limits {
		resets[i] = l.ResetsAt.Round(time.Hour)
	}
	t.rounds.get(w, state.PastRounds, time.Time{}, []any{resets, w.snap.SettingsRevision})

	var where kit.Node
	switch {
	case len(w.snap.Limits) == 0:
		where = kit.Sections(kit.Section("Plan limits", kit.Row(
			kit.Grow(kit.Text(words.NoLimits(w.snap)).Tone(kit.Muted).Wrap()),
			kit.If(!w.connected(), kit.Button("Connect…", func() { w.askToConnect("") }).Icon(kit.IconPlug)),
		)), t.shares.draw(nil, t.rounds.value))
	case !t.windows.get(w, state.PlanWindows, state.None{}, spent):
		where = kit.Section(sharesTitle, t.windows.pending("this window's usage"))
	default:
		where = t.shares.draw(t.windows.value, t.rounds.value)
	}
	cards := kit.Each(w.snap.Limits, func(l state.Limit) kit.Node { return w.limitCard(l, t.chart(l)) })
	return kit.Sections(kit.Grid(240, append(cards, today)...), savings, kit.Keyed("shares", where))
}

func (t *limitsPane) chart(l state.Limit) kit.Node {
	at := slices.IndexFunc(t.windows.value, func(r state.PlanWindowReport) bool { return r.Limit.Account == l.Account && r.Limit.Window == l.Window })
	if at < 0 {
		return nil
	}
	return t.w.windowChart(t.windows.value[at], outlookTone(l))
}

// windowChart draws a window's readings from its start to its reset, and its forecast in dashes.
func (w *Window) windowChart(report state.PlanWindowReport, tone kit.Tone) kit.Node {
	length := report.Limit.ResetsAt.Sub(report.StartsAt)
	if report.StartsAt.IsZero() || length <= 0 || len(report.Readings) == 0 {
		return nil
	}
	point := func(at time.Time, percent float64) kit.Point {
		return kit.Point{X: at.Sub(report.StartsAt).Seconds() / length.Seconds(), Y: percent}
	}
	line := kit.Line{Height: chartHeight, Top: 100, Ceiling: true, Tone: tone, Tip: func(i int) string {
		return words.Percent(report.Readings[i].UsedPercent) + " at " + words.Clock(report.Readings[i].At, w.now)
	}}
	for _, reading := range report.Readings {
		line.Points = append(line.Points, point(reading.At, reading.UsedPercent))
	}
	for _, expected := range report.Forecast {
		line.Ahead = append(line.Ahead, point(expected.At, expected.UsedPercent))
	}
	layout := "15:04"
	if length > 24*time.Hour {
		layout = "Mon 2 Jan"
	}
	edge := func(at time.Time) string { return at.In(w.now.Location()).Format(layout) }
	return kit.Column(
		kit.Note(words.Capital(words.Expectation(report))).Size(11).Wrap(),
		captioned(line, edge(report.StartsAt), edge(report.Limit.ResetsAt)),
	).Gap(2)
}

// limitCard says how a plan window stands and who is using it, over its chart if it has one.
func (w *Window) limitCard(l state.Limit, chart kit.Node) kit.Node {
	tone := outlookTone(l)
	figure := kit.Figure(words.Percent(l.UsedPercent))
	if l.Stale {
		figure.Tone(kit.Muted)
	}
	meter := kit.Meter(l.UsedPercent/100, tone)
	meterTip := ""
	if l.ElapsedPercent != nil {
		meter = meter.Tick(*l.ElapsedPercent / 100)
		meterTip = "The mark shows how much of the time has passed: " + words.Percent(*l.ElapsedPercent)
	}
	var burner kit.Node
	if text := words.Burner(w.snap, l); text != "" {
		open := func() { w.open(state.View{Tab: state.TabSession, Session: l.Burner}) }
		burner = kit.Tap(open, limitFact(kit.IconFlame, text))
	}
	return kit.Card(kit.Grow(kit.Column(
		kit.Note(words.Join(words.PlanWindowName(l.Window), words.PlanName(w.snap, l.Account))),
		kit.Flow(figure, kit.Chip(words.Capital(words.Outlook(l, w.now)), tone)),
		kit.Inset(0, 0, 4, 0, kit.Tip(meterTip, meter)),
		limitFact(kit.IconRefresh, words.Capital(words.Join(words.Reset(l, w.now), words.Age(l, w.now)))),
		limitFact(kit.IconPulse, words.Capital(words.Join(words.BurnRate(l), words.LastTurn(l)))),
		burner,
		kit.If(chart != nil, kit.Spacer()), chart,
	).Gap(3)))
}

func limitFact(icon kit.Icon, text string) kit.Node {
	return kit.If(text != "", kit.Row(kit.Mark(icon, kit.Muted), kit.Grow(kit.Note(text).Tone(kit.Plain).Lines(3))).Gap(6).Top())
}

// outlookTone is never a calm one beside a forecast that hits the limit.
func outlookTone(l state.Limit) kit.Tone {
	switch {
	case l.Stale && !l.Reached():
		return kit.Muted
	case l.Pace == nil && l.Level() == state.Fine:
		return kit.Accent
	default:
		return levelTone(l.Level())
	}
}
