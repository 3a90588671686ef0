package window

import (
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// askKill asks about the processes as they are now. because says what led to the question, if not a click.
func (w *Window) askKill(because string, processes ...state.ProcessID) {
	call(w, state.AskKill, state.KillTarget{Processes: processes}, func(question state.KillQuestion, err error) {
		if err != nil {
			w.tell(nil, err)
			return
		}
		order := state.KillOrder{Processes: question.Processes, Force: question.Survived != "", Accepted: question.Concerns}
		title, action := question.Text, "Kill"
		if order.Force {
			title, action = words.ForceQuestion, "Force kill"
			because = question.Survived
		}
		w.CloseDialogs()
		signalled := false
		w.Open(func(dismiss func()) kit.Dialog {
			dialog := kit.Dialog{Title: title, Width: 520, Body: kit.Column(
				kit.Text(because).Wrap(),
				kit.If(question.Warning != "", kit.Banner(kit.Warn, "", question.Warning)),
				kit.Fill(kit.Page, 7, kit.Pad(10, 8, kit.Column(kit.Each(question.Lines, func(line string) kit.Node { return kit.Text(line).Mono() })...))),
			)}
			if signalled {
				dialog.Buttons = []kit.Node{kit.Button("Waiting for it to end…", nil)}
				return dialog
			}
			dialog.Buttons = []kit.Node{kit.Button("Cancel", dismiss), kit.Button(action, func() {
				signalled = true
				call(w, state.Kill, order, func(result state.KillResult, err error) {
					dismiss()
					w.afterKill(order, result, err)
				})
			}).Danger()}
			return dialog
		})
	})
}

func (w *Window) afterKill(order state.KillOrder, result state.KillResult, err error) {
	canForce := len(result.Survivors) > 0 && !order.Force
	switch {
	case err != nil || result.Done:
		w.tell(result.Text, err)
	case result.Question != nil:
		w.askKill(changedSinceAsked, result.Next()...)
	case result.Supervisor != nil || canForce:
		w.askKill(result.Text, result.Next()...)
	default:
		w.Open(func(dismiss func()) kit.Dialog {
			return kit.Dialog{Title: "That was not enough", Body: kit.Text(result.Text).Wrap(), Buttons: []kit.Node{kit.Button("Close", dismiss)}}
		})
	}
}
