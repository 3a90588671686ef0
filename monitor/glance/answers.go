package glance

import (
	"slices"

	"github.com/charmbracelet/x/ansi"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// answerChoices are the ways to answer a session's prompt. Its row may cut the request, so they repeat it.
func answerChoices(s *state.Session) []state.Button {
	p := s.Prompt
	if !p.Open() {
		return nil
	}
	heading := p.Line
	if !p.Question {
		heading = words.AllowOnce + " — " + p.Line
	}
	choices := words.PromptButtons(s, ansi.StringWidth(heading) <= submenuLength)
	switch {
	case !choices[0].Answers():
		return choices
	case !p.Question:
		choices[0].Label = heading
		return choices
	}
	for i := range choices {
		choices[i].Label = "Answer: " + choices[i].Label
	}
	question := words.OpenPrompt(s)
	question.Label = heading
	return slices.Insert(choices, 0, question)
}
