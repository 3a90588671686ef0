package window

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// showRecentAlerts opens the alerts of the last day, with those that a pause held back.
func (w *Window) showRecentAlerts() {
	var recent query[state.None, []state.RecentAlert]
	var order kit.Order[state.RecentAlert]
	w.Open(func(dismiss func()) kit.Dialog {
		dialog := kit.Dialog{Title: "Recent alerts", Width: 620, Buttons: []kit.Node{kit.Button("Close", dismiss)}}
		switch {
		case !recent.get(w, state.RecentAlerts, state.None{}, w.every(2*time.Second)):
			dialog.Body = recent.pending("the alerts")
		case len(recent.value) == 0:
			dialog.Body = kit.Empty(kit.IconBell, "No recent alerts", "Alerts stay here for a day, or until Pitwall quits, even while they are paused.")
		default:
			// A new alert joins at the end while the dialog is open, so that no button moves from under the pointer.
			alerts := order.Keep(true, recent.value, func(a state.RecentAlert) string { return a.Key })
			dialog.Body = kit.Rows(kit.Each(alerts, func(a state.RecentAlert) kit.Node { return kit.Keyed(a.Key, w.recentAlert(a)) })...).Gap(10)
		}
		return dialog
	})
}

func (w *Window) recentAlert(a state.RecentAlert) kit.Node {
	mark := kit.Mark(kit.IconBell, kit.Muted)
	switch {
	case a.Pressing:
		mark = kit.Mark(kit.IconAlert, kit.Warn)
	case a.Paused:
		mark = kit.Mark(kit.IconMuted, kit.Muted)
	}
	buttons := kit.Each(a.Buttons, func(b state.Button) kit.Node {
		return kit.Button(b.Label, func() { act(w, b.Action(), b.Args) })
	})
	return kit.Row(mark, kit.Grow(kit.Column(
		kit.Row(
			kit.Grow(kit.Tap(func() { w.open(a.View) }, kit.Text(a.Title).Bold().Lines(2))),
			kit.Note(words.Join(words.When(a.Paused, "Not sent: alerts were paused"), words.Clock(a.At, w.now))),
		).Top(),
		kit.If(a.Body != "", kit.Text(a.Body).Tone(kit.Muted).Lines(4)),
		kit.If(len(buttons) > 0, kit.Inset(4, 0, 0, 0, kit.Flow(buttons...))),
	).Gap(2))).Gap(10).Top()
}
