package window

import (
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// keepWarmButton renews a session's cache once. It is nil where the session cannot do that.
func (w *Window) keepWarmButton(s *state.Session) kit.Node {
	if !s.WhenIdle.CanWarm {
		return nil
	}
	press := func() { act(w, state.Warm, state.SessionRef{Name: s.ID}) }
	return kit.Button(words.KeepWarmLabel(s.Cache), press).Tip("Restart the cache's countdown with one small request, which the conversation never sees")
}

// whenIdlePicker chooses what is done when this session's cache is about to go cold. It is nil for a script's session.
func (w *Window) whenIdlePicker(s *state.Session) kit.Node {
	if s.Headless || s.WhenIdle.Choice == "" {
		return nil
	}
	choose := func(choice state.IdleChoice) {
		if choice == state.IdleWarn || w.reachable(s.ID) {
			act(w, state.SetWhenIdle, state.IdleOrder{Session: &state.SessionRef{Name: s.ID}, Choice: choice})
		}
	}
	return kit.Row(kit.Pad(6, 0, kit.Note("When idle")), kit.Segments(state.IdleChoices, s.WhenIdle.Choice, words.IdleChoice, choose)).Gap(2)
}
