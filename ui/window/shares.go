package window

import (
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

const (
	sharesTitle = "Where did my window go?"
	// fewShares is how many sessions show before Show all.
	fewShares = 6
)

// shares is the card that divides a plan window among sessions, subagents and cold rewrites.
type shares struct {
	w      *Window
	chosen int
	all    bool
	opened string
	order  kit.Order[state.Share]
}

func (c *shares) draw(reports []state.PlanWindowReport) kit.Node {
	w := c.w
	c.chosen = min(c.chosen, len(reports)-1)
	report := reports[c.chosen]
	choices := make([]int, len(reports))
	for i := range choices {
		choices[i] = i
	}
	name := func(i int) string {
		return words.Join(words.PlanWindowShort(reports[i].Limit.Window), words.AccountName(w.snap, reports[i].Limit.Account))
	}
	pick := func(i int) {
		c.chosen = i
		c.order = kit.Order[state.Share]{}
	}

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
			kit.Text("Unassigned: claude.ai, other machines or side requests").Tone(kit.Muted),
			"",
			report.UnassignedPercent,
			nil,
		))
	}
	return kit.Card(
		kit.Row(kit.Heading(sharesTitle), kit.Chip("Estimate", kit.Muted), kit.Spacer(), kit.Segments(choices, c.chosen, name, pick)),
		kit.Split(parts...),
		kit.Pad(-6, 0, kit.Column(rows...).Gap(0)),
		kit.Note(words.PlanWindowName(report.Limit.Window)+": the "+words.Percent(report.Limit.UsedPercent)+" used, shared out by each request's list price.").Wrap(),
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
