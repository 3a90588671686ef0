package window

import (
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// askKill begins a kill, with a question about the processes as they are now.
func (w *Window) askKill(processes ...state.ProcessID) {
	call(w, state.AskKill, state.KillTarget{Processes: processes}, func(question state.KillQuestion, err error) {
		if err != nil {
			w.tell(nil, err)
			return
		}
		w.showKillQuestion(question)
	})
}

func (w *Window) showKillQuestion(question state.KillQuestion) {
	w.CloseDialogs()
	sent := false
	w.Open(func(dismiss func()) kit.Dialog {
		lines := kit.Each(question.Lines, func(line string) kit.Node { return kit.Prose(line).Mono().Lines(3) })
		dialog := kit.Dialog{Title: question.Text, Width: 520, Body: kit.Column(
			kit.Phrase(question.Reason).Wrap(),
			kit.If(question.Warning != "", kit.Banner(kit.Warn, "", question.Warning)),
			kit.Fill(kit.Page, 7, kit.Pad(10, 8, kit.Selectable(kit.Column(lines...)))),
		)}
		if sent {
			dialog.Buttons = []kit.Node{kit.Button("Waiting for it to end…", nil)}
			return dialog
		}
		send := func() {
			sent = true
			call(w, state.Kill, question.Order, func(result state.KillResult, err error) {
				dismiss()
				w.showKillResult(result, err)
			})
		}
		dialog.Buttons = []kit.Node{kit.Button("Cancel", dismiss), kit.Button(question.Label, send).Danger()}
		return dialog
	})
}

func (w *Window) showKillResult(result state.KillResult, err error) {
	switch {
	case err != nil || result.Done:
		w.tell(result.Text, err)
	case result.Next != nil:
		w.showKillQuestion(*result.Next)
	default:
		w.Open(func(dismiss func()) kit.Dialog {
			return kit.Dialog{Title: "That was not enough", Body: kit.Phrase(result.Text).Wrap(), Buttons: []kit.Node{kit.Button("Close", dismiss)}}
		})
	}
}
