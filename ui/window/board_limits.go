package window

import (
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// limitStrip is the head of the board: the plan's windows, led by the one that will stop the user
// first, and the day's cost. It leads to the Usage tab.
func (w *Window) limitStrip() kit.Node {
	limits := state.LimitsByUrgency(w.snap.Limits)
	lines := func(draw func(state.Limit) kit.Node) *kit.Stack {
		if len(limits) == 0 {
			return kit.Column(w.noLimits())
		}
		return kit.Column(kit.Each(limits, draw)...)
	}
	content := kit.Pad(12, 10, lines(w.stackedLimit).Gap(8))
	if !w.compact {
		windows := kit.Responsive(560, lines(w.inlineLimit).Gap(4), lines(w.stackedLimit).Gap(8))
		content = kit.Pad(14, 10, kit.Row(kit.Grow(windows), w.todayFigure()).Gap(20))
	}
	return kit.Sheet(kit.Tap(func() { w.open(state.View{Tab: state.TabUsage}) }, content))
}

func (w *Window) inlineLimit(l state.Limit) kit.Node {
	nameWidth := float32(52)
	for _, other := range w.snap.Limits {
		if len(w.limitName(other)) > len("5 hours") {
			nameWidth = 124
		}
	}
	return kit.Row(
		kit.Width(nameWidth, kit.Text(w.limitName(l)).Tone(kit.Muted)),
		kit.Width(150, limitMeter(l)),
		kit.Width(44, limitPercent(l).Right()),
		w.outlook(l),
		kit.Grow(kit.Note(w.limitDetails(l))),
	).Gap(10)
}

func (w *Window) stackedLimit(l state.Limit) kit.Node {
	return kit.Column(
		kit.Row(kit.Text(w.limitName(l)).Tone(kit.Muted), kit.Rigid(limitPercent(l)), kit.Spacer(), w.outlook(l)),
		limitMeter(l).Thin(),
		kit.Note(words.Capital(w.limitDetails(l))),
	).Gap(2)
}

func (w *Window) limitName(l state.Limit) string {
	return words.Join(words.PlanWindowBrief(l.Window), words.PlanName(w.snap, l.Account))
}

func (w *Window) limitDetails(l state.Limit) string {
	return words.Join(words.Age(l, w.now), words.Reset(l, w.now), words.BurnRate(l))
}

func (w *Window) outlook(l state.Limit) kit.Node {
	return kit.Rigid(kit.Text(words.Capital(words.Outlook(l, w.now))).Tone(warningTone(l, kit.Plain)))
}

// warningTone is outlookTone for words and marks, which stay calm until there is cause.
func warningTone(l state.Limit, calm kit.Tone) kit.Tone {
	if l.Level() == state.Fine {
		return calm
	}
	return outlookTone(l)
}

func limitPercent(l state.Limit) *kit.Label {
	percent := kit.Text(words.Percent(l.UsedPercent)).Size(15).Bold()
	if l.Stale {
		percent.Tone(kit.Muted)
	}
	return percent
}

func limitMeter(l state.Limit) *kit.Gauge {
	meter := kit.Meter(l.UsedPercent/100, outlookTone(l))
	if l.ElapsedPercent != nil {
		meter = meter.Tick(*l.ElapsedPercent / 100)
	}
	return meter
}

func (w *Window) noLimits() kit.Node {
	offer := !w.connected() && !w.showsWelcome() && !w.compact
	return kit.Row(
		kit.Grow(kit.Phrase(words.NoLimits(w.snap)).Tone(kit.Muted).Wrap()),
		kit.If(offer, kit.Button("Connect…", func() { w.askToConnect("") }).Icon(kit.IconPlug)),
	)
}

func (w *Window) todayFigure() kit.Node {
	today := w.snap.Today
	name := kit.Note("Today")
	cost := kit.Text(words.TodayCost(today)).Size(18).Bold()
	if today.BudgetUSD > 0 {
		name = kit.Note("Today, of " + words.USD(today.BudgetUSD))
		if today.CostUSD != nil && *today.CostUSD >= today.BudgetUSD {
			cost.Tone(kit.Bad)
		}
	}
	tip := "All sessions, at list prices"
	if len(today.Unpriced) > 0 {
		tip = words.Unpriced(today.Unpriced)
	}
	return kit.Tip(tip, kit.Rigid(kit.Column(name.Right(), cost.Right()).Gap(0)))
}
