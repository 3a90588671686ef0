package words

import "github.com/pitwall-tray/pitwall/monitor/state"

// The labels of a Prompt's buttons, and what a click that comes too late is told.
const (
	AllowOnce  = "Allow once"
	Deny       = "Deny"
	PromptGone = "that prompt is no longer open: it has been answered or withdrawn"
)

// PromptButtons are the ways to answer a session's Prompt, if it has one that is open. fits says that
// the surface has room for all of its Line and Options. Without that, the first button opens the window.
func PromptButtons(s *state.Session, fits bool) []state.Button {
	p := s.Prompt
	if !p.Open() {
		return nil
	}
	visible := fits && p.Whole
	deny := state.AnswerPrompt.Button(Deny, state.Answer{Prompt: p.ID})
	switch {
	case p.Question && visible:
		options := make([]state.Button, len(p.Options))
		for i, label := range p.Options {
			options[i] = state.AnswerPrompt.Button(label, state.Answer{Prompt: p.ID, Picks: []state.Pick{{Options: []int{i}}}})
		}
		return options
	case p.Question:
		return []state.Button{OpenPrompt(s)}
	case visible:
		return []state.Button{state.AnswerPrompt.Button(AllowOnce, state.Answer{Prompt: p.ID, Allow: true}), deny}
	default:
		return []state.Button{OpenPrompt(s), deny}
	}
}

// OpenPrompt is the button that shows all of a session's Prompt in the window.
func OpenPrompt(s *state.Session) state.Button {
	label := "View request…"
	if s.Prompt.Question && s.Prompt.Answerable {
		label = "Answer…"
	}
	return state.Open.Button(label, state.View{Tab: state.TabSession, Session: s.ID, Dialog: state.AnswerDialog})
}
