package window

import (
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// promptButton puts text in a session's prompt box, for the user to send.
func (w *Window) promptButton(session, text string) *kit.ButtonNode {
	return kit.Button("Put in prompt box", func() { w.putInPrompt(session, text) })
}

// putInPrompt asks before it replaces what the user has typed there.
func (w *Window) putInPrompt(session, text string) {
	if w.reachable(session) {
		w.fill(state.Draft{Session: state.SessionRef{Name: session}, Text: text}, func(bool, error) {})
	}
}

// fill tells the user what came of a Draft. It calls answered after each try, of which a question about a draft makes two.
func (w *Window) fill(draft state.Draft, answered func(filled bool, err error)) {
	call(w, state.Fill, draft, func(result state.DraftResult, err error) {
		answered(err == nil && !result.Occupied, err)
		if err != nil || !result.Occupied {
			w.tell(words.Filled(draft), err)
			return
		}
		draft.Replace = true
		w.Confirm("Replace your draft?", "The session's prompt box holds text that you have not sent.", "Replace", func() { w.fill(draft, answered) })
	})
}

// reachable reports whether a session can take actions, and otherwise says how to get there.
func (w *Window) reachable(session string) bool {
	s := w.snap.Session(session)
	switch {
	case s == nil:
		w.ToastError("That needs a running session.")
	case s.Traits.NoMod:
		w.ToastError(words.Capital(words.CannotAct(state.ObstacleClient, state.Connection{})) + ".")
	case s.Link.Level != state.ConnectMod, s.OutOfReach:
		w.askToConnect(session)
	default:
		return true
	}
	return false
}
