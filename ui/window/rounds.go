package window

import (
	"cmp"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// stripRounds is how many rounds the strip shows at a time.
const stripRounds = 24

// A windowKind is one plan window of one account, such as its 5-hour one.
type windowKind struct {
	account string
	window  state.PlanWindow
}

// A roundList is the rounds of one windowKind, oldest first. If current is set, the last is its round.
type roundList struct {
	windowKind
	rounds  []state.Round
	current *state.PlanWindowReport
}

// roundLists has a list for each kind of window, in an order that does not depend on which are open now.
func roundLists(current []state.PlanWindowReport, past []state.Round) (lists []roundList) {
	add := func(round state.Round) *roundList {
		kind := windowKind{round.Account, round.Window}
		at := slices.IndexFunc(lists, func(list roundList) bool { return list.windowKind == kind })
		if at < 0 {
			at = len(lists)
			lists = append(lists, roundList{windowKind: kind})
		}
		lists[at].rounds = append(lists[at].rounds, round)
		return &lists[at]
	}
	for _, round := range past {
		add(round)
	}
	for i, report := range current {
		l := report.Limit
		round := state.Round{Account: l.Account, Window: l.Window, StartsAt: report.StartsAt, ResetsAt: l.ResetsAt, PeakPercent: l.UsedPercent, ReachedAt: report.ReachedAt}
		add(round).current = &current[i]
	}
	slices.SortFunc(lists, func(a, b roundList) int {
		return cmp.Or(cmp.Compare(a.account, b.account), cmp.Compare(a.window, b.window))
	})
	return lists
}

func (list roundList) isCurrent(i int) bool { return list.current != nil && i == len(list.rounds)-1 }

// roundPicker names the chosen round, over a strip with a bar for it and for each of its neighbours.
func (w *Window) roundPicker(list roundList, chosen int, pick func(int)) kit.Node {
	name := func(i int) string {
		if list.isCurrent(i) {
			return "The current window"
		}
		return words.WindowSpan(list.rounds[i].StartsAt, list.rounds[i].ResetsAt, w.now)
	}
	result := func(i int) string {
		return words.WindowResult(list.rounds[i].PeakPercent, list.rounds[i].ReachedAt, w.now)
	}
	last := len(list.rounds) - 1
	if list.isCurrent(0) {
		return nil
	}

	// The strip turns by whole pages, counted from the newest, so that a bar stays where it was pressed.
	end := last + 1 - (last-chosen)/stripRounds*stripRounds
	first := max(end-stripRounds, 0)
	strip := kit.Strip{
		Height: 44, Chosen: chosen - first,
		Pick: func(i int) { pick(first + i) },
		Tip:  func(i int) string { return words.Join(name(first+i), result(first+i)) },
	}
	for _, round := range list.rounds[first:end] {
		strip.Bars = append(strip.Bars, kit.Part{Share: round.PeakPercent / 100, Tone: roundTone(round)})
	}
	from := "Each bar is a window, from " + list.rounds[first].StartsAt.In(w.now.Location()).Format("2 Jan")
	hasRed := slices.ContainsFunc(strip.Bars, func(bar kit.Part) bool { return bar.Tone == kit.Bad })
	return kit.Column(captioned(kit.Inset(0, 0, 3, 0, strip), from, words.When(hasRed, "Red: the limit was reached")), kit.Row(
		kit.Grow(kit.Column(kit.Text(name(chosen)).Bold(), kit.Note(words.Capital(result(chosen)))).Gap(0)),
		kit.Button("Earlier", func() { pick(chosen - 1) }).Icon(kit.IconLeft).Enabled(chosen > 0),
		kit.Button("Later", func() { pick(chosen + 1) }).Icon(kit.IconRight).Enabled(chosen < last),
	))
}

func roundTone(round state.Round) kit.Tone {
	if round.ReachedAt.IsZero() {
		return kit.Blue
	}
	return kit.Bad
}
