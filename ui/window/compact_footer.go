package window

import (
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// compactFooter has what the tray's menu offers and the board does not: the day's cost, leaks, pull
// requests and the pause. With it the compact window stands in for a tray that the desktop lacks.
func (w *Window) compactFooter() kit.Node {
	const menuWidth = 340
	menu := func(label string, icon kit.Icon, tip string, items func() []kit.Item) kit.Node {
		open := func() {
			shown := items() // They are made once, so that none moves under the pointer.
			w.Menu(menuWidth, func() []kit.Item { return shown })
		}
		return kit.Rigid(kit.Button(label, open).Icon(icon).Quiet().Tip(tip))
	}
	bell := kit.IconBell
	if w.paused() {
		bell = kit.IconMuted
	}
	leaks, pulls := len(w.snap.System.Leaks), len(w.snap.PullRequests())
	cost := words.Today(w.snap.Today)
	const roomForRAM = 190
	today := kit.Responsive(roomForRAM, kit.Note(words.Join(cost, words.RAM(w.snap.System.RAM))), kit.Note(cost))
	return kit.Fill(kit.Side, 0, kit.Inset(3, 4, 3, 4, kit.Row(
		kit.Grow(kit.Tap(func() { w.open(state.View{Tab: state.TabUsage}) }, kit.Pad(8, 6, today))),
		kit.If(leaks > 0, menu(words.Count(leaks), kit.IconAlert, "Leaked processes", w.leakItems)),
		kit.If(pulls > 0, menu(words.Count(pulls), kit.IconBranch, "Pull requests", w.pullRequestItems)),
		menu("Alerts", bell, "Pause alerts, or see the recent ones", w.alertItems),
	).Gap(0)))
}

func (w *Window) leakItems() (items []kit.Item) {
	for _, leak := range w.snap.System.Leaks {
		items = append(items,
			kit.Item{Label: words.Capital(words.Leaked(leak.Likely)) + ": " + words.Process(leak.Name, leak.Ports, leak.Cwd)},
			kit.Item{Label: "Kill…", Pick: func() { w.askKill(leak.Processes...) }},
			kit.Item{Label: "Keep it running", Pick: func() { act(w, state.Keep, leak.Processes) }},
		)
	}
	return items
}

func (w *Window) pullRequestItems() (items []kit.Item) {
	for _, r := range w.snap.PullRequests() {
		view := w.snap.RepoView(r)
		items = append(items, kit.Item{Label: words.RepoName(r) + " " + words.RepoLine(r, w.now), Pick: func() { w.open(view) }})
	}
	return items
}

func (w *Window) alertItems() []kit.Item {
	pause := func(label string, span state.PauseSpan) kit.Item {
		return kit.Item{Label: label, Pick: func() { act(w, state.Pause, span) }}
	}
	items := []kit.Item{pause("Pause for an hour", state.PauseHour), pause("Pause until tomorrow", state.PauseTomorrow)}
	if w.paused() {
		items = append(items, pause("Resume alerts", state.Resume))
	}
	return append(items, kit.Item{Label: "Recent alerts…", Pick: w.showRecentAlerts})
}

// problems leaves the lack of a tray out of the compact window, which is the remedy for it.
func (w *Window) problems() []state.Problem {
	return slices.DeleteFunc(slices.Clone(w.snap.Problems), func(p state.Problem) bool {
		return w.compact && p.Source == words.NoTrayHost.Source
	})
}
