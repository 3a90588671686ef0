package window

import (
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

const (
	sharesTitle = "Where did my window go?"
	// fewShares is how many sessions show before Show all.
	fewShares = 6
)

// shares is the card that divides a plan window, current or past, among sessions, subagents and cold rewrites.
type shares struct {
	w *Window
	// kind is the chosen window, and startsAt the start of its chosen round. Zero follows the newest.
	kind     windowKind
	startsAt time.Time
	past     query[state.Round, state.PlanWindowReport]
	// shown is the last report drawn. It stands in while the next is read, so that the page holds still.
	shown  *state.PlanWindowReport
	all    bool
	opened string
	order  kit.Order[state.Share]
}

func (c *shares) draw(current []state.PlanWindowReport, past []state.Round) kit.Node {
	w := c.w
	lists := roundLists(current, past)
	if len(lists) == 0 {
		return nil
	}
	list := lists[max(slices.IndexFunc(lists, func(l roundList) bool { return l.windowKind == c.kind }), 0)]
	newest := len(list.rounds) - 1
	chosen := slices.IndexFunc(list.rounds, func(r state.Round) bool { return r.StartsAt.Equal(c.startsAt) })
	if chosen < 0 {
		chosen = newest
	}
	pickRound := func(i int) {
		c.kind = list.windowKind
		c.startsAt = list.rounds[i].StartsAt
		if i == newest {
			c.startsAt = time.Time{}
		}
	}
	return kit.Card(
		kit.Row(kit.Heading(sharesTitle), kit.Chip("Estimate", kit.Muted), kit.Spacer(), c.kinds(lists, list.windowKind)),
		kit.Keyed("rounds", w.roundPicker(list, chosen, pickRound)),
		kit.Keyed("round", c.round(list, chosen)),
	)
}

func (c *shares) kinds(lists []roundList, chosen windowKind) kit.Node {
	kinds := make([]windowKind, len(lists))
	for i, list := range lists {
		kinds[i] = list.windowKind
	}
	name := func(kind windowKind) string {
		return words.Join(words.PlanWindowBrief(kind.window), words.PlanName(c.w.snap, kind.account))
	}
	return kit.Segments(kinds, chosen, name, func(kind windowKind) {
		c.kind = kind
		c.startsAt = time.Time{}
	})
}

// round shows where one round went. A past one also has its chart, which no card above shows.
func (c *shares) round(list roundList, chosen int) kit.Node {
	round := list.rounds[chosen]
	switch {
	case list.isCurrent(chosen):
		c.show(*list.current)
	case c.past.get(c.w, state.PastWindow, round, c.w.snap.SettingsRevision):
		c.show(c.past.value)
	case c.past.err != nil || c.shown == nil:
		return c.past.pending("that window's usage")
	}
	var chart kit.Node
	if c.shown.Ended {
		chart = c.w.windowChart(*c.shown, roundTone(round))
	}
	return kit.Column(chart, c.split(*c.shown))
}

// show lets the rows sort afresh for another round.
func (c *shares) show(report state.PlanWindowReport) {
	if c.shown == nil || c.shown.Limit.Account != report.Limit.Account || c.shown.StartsAt.Sub(report.StartsAt).Abs() > time.Hour {
		c.order = kit.Order[state.Share]{}
	}
	c.shown = &report
}

func (c *shares) split(report state.PlanWindowReport) kit.Node {
	w := c.w
	var parts []kit.Part
	var rows []kit.Node
	for i, share := range c.order.Keep(w.PointerOverPage(), report.Shares, func(s state.Share) string { return s.ID }) {
		parts = append(parts, kit.Part{Share: share.Percent / 100, Tone: seriesTone(i)})
		if c.all || i < fewShares {
			rows = append(rows, kit.Keyed(share.ID, c.session(share, seriesTone(i))))
		}
	}
	if !c.all && len(report.Shares) > fewShares {
		rows = append(rows, kit.Pad(22, 4, kit.Link(kit.Text("Show all "+words.Plural(len(report.Shares), "session")), func() { c.all = true })))
	}
	if report.UnassignedPercent > 0 {
		parts = append(parts, kit.Part{Share: report.UnassignedPercent / 100, Tone: kit.Faint})
		rows = append(rows, shareRow(
			kit.Dot(kit.Faint),
			kit.Text(words.UsedElsewhere).Tone(kit.Muted),
			"",
			report.UnassignedPercent,
			nil,
		))
	}
	return kit.Column(
		kit.Split(parts...),
		kit.Pad(-6, 0, kit.Column(rows...).Gap(0)),
		kit.Note(words.HowShared).Wrap(),
	)
}

func (c *shares) session(share state.Share, tone kit.Tone) kit.Node {
	open := c.opened == share.ID
	toggle := func() {
		if open {
			c.opened = ""
		} else {
			c.opened = share.ID
		}
	}
	row := kit.Tap(toggle, shareRow(kit.Dot(tone), kit.Text(share.Label), words.USD(share.CostUSD), share.Percent, disclosure(open)))
	if !open {
		return row
	}
	icons := map[state.ShareKind]kit.Icon{state.ShareAgent: kit.IconAgents, state.ShareRewrite: kit.IconSnow}
	return kit.Column(row, kit.Inset(0, 0, 4, 16, kit.List(len(share.Parts), 28, func(i int) kit.Node {
		part := share.Parts[i]
		icon := kit.IconComment
		if own, has := icons[part.Kind]; has {
			icon = own
		}
		return shareRow(kit.Mark(icon, kit.Muted), kit.Text(words.Capital(part.Label)).Tone(kit.Muted), words.USD(part.CostUSD), part.Percent, nil)
	}))).Gap(0)
}

func shareRow(lead, name kit.Node, cost string, percent float64, arrow kit.Node) kit.Node {
	return kit.Pad(6, 5, kit.Row(lead, kit.Grow(name), kit.Note(cost), figureCell(48, kit.Text(sharePoints(percent)).Bold()), kit.Width(16, arrow)))
}

// sharePoints writes a share of a plan window, with a decimal while it is small: "0.4%", "12%".
func sharePoints(percent float64) string {
	switch {
	case percent > 0 && percent < 0.05:
		return "<0.1%"
	case percent < 9.95:
		return words.OneDecimal(percent) + "%"
	default:
		return words.Percent(percent)
	}
}
