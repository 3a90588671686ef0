package alert

import (
	"slices"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// The room that every desktop's notification has. Each shows two lines of about 40 columns along with
// its buttons, and GNOME shows no more than three of those.
const (
	noticeColumns = 72
	noticeButtons = 3
	buttonColumns = 14
)

// withPrompts gives each waiting alert the answers to its session's Prompt. after is how long a prompt
// waits before its alert is due.
func withPrompts(alerts []Alert, snap *state.Snapshot, after time.Duration) (kept []Alert) {
	for _, a := range alerts {
		s := snap.Session(a.Session)
		switch {
		case a.Kind() != "waiting" || s == nil || s.Prompt == nil:
			kept = append(kept, a)
		case s.Prompt.Open():
			a.Due = s.Prompt.At.Add(after)
			kept = append(kept, withAnswers(a, s))
		case !s.Prompt.Answerable:
			kept = append(kept, a)
		}
	}
	return kept
}

// withAnswers words a waiting alert for an open Prompt. Each prompt has an alert of its own, so that no
// notification's button ever comes to stand for another.
func withAnswers(a Alert, s *state.Session) Alert {
	a.Key += "/" + s.Prompt.ID
	a.View.Dialog = state.AnswerDialog
	answers := words.PromptButtons(s, fitsNotice(s.Prompt))
	if answers[0].Answers() {
		a.Body = s.Prompt.Line
	}
	a.Buttons = slices.Concat(answers, a.Buttons)
	a.Buttons = a.Buttons[:min(len(a.Buttons), noticeButtons)]
	return a
}

func fitsNotice(p *state.Prompt) bool {
	tooWide := func(label string) bool { return ansi.StringWidth(label) > buttonColumns }
	return ansi.StringWidth(p.Line) <= noticeColumns && len(p.Options) <= noticeButtons && !slices.ContainsFunc(p.Options, tooWide)
}

// answers reports whether a button of the alert settles a prompt. Such an alert shares no notification,
// since another's text could push its own out of sight, or its buttons could change their places.
func (a Alert) answers() bool { return slices.ContainsFunc(a.Buttons, state.Button.Answers) }

// withoutAnswers is for a list of alerts, which may cut their text. One button opens the prompt instead.
func (a Alert) withoutAnswers() []state.Button {
	if !a.answers() {
		return a.Buttons
	}
	return []state.Button{state.Open.Button("Answer…", a.View), terminalButton(a.Session)}
}
