package bridge

import (
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

var (
	headings  = []string{"What you asked", "What was done", "What to check next", "In one sentence"}
	followUps = []string{"more simply", "in more detail", "what could go wrong"}
)

// RecapPrompt asks a fork of the session to explain it. The last Recap is what a follow-up builds on.
func RecapPrompt(order state.ExplainOrder, last state.Recap) string {
	scope := "the last turn of this conversation, from the user's latest request on"
	if order.Whole {
		scope = "this whole conversation"
	}
	prompt := "Explain " + scope + " to the user, who has been away. Use no tools. Answer in the user's language, in plain text, " +
		"under exactly these four headings, each on a line of its own and in English:\n\n## " + strings.Join(headings, "\n## ") +
		"\n\nKeep each part to a few sentences, and say what was not verified."
	if order.FollowUp == "" {
		return prompt
	}
	if last.Whole == order.Whole && len(last.Sections) > 0 {
		prompt += "\n\nThe user has read this explanation:"
		for _, section := range last.Sections {
			prompt += "\n" + section.Heading + ": " + section.Text
		}
	}
	return prompt + "\n\nThey ask for another take: " + order.FollowUp
}

// ParseRecap sorts an answer under the headings. What comes under none of them is kept too.
func ParseRecap(answer string) state.Recap {
	texts := make([]string, len(headings))
	under := slices.Index(headings, "What was done")
	for line := range strings.Lines(answer) {
		title, rest, _ := strings.Cut(line, ":")
		title = strings.Trim(title, "#*_ \t\n0123456789.")
		if i := slices.IndexFunc(headings, func(heading string) bool { return strings.EqualFold(heading, title) }); i >= 0 {
			under = i
			line = strings.TrimLeft(rest, "*_ ")
		}
		texts[under] += line
	}
	recap := state.Recap{FollowUps: followUps}
	for i, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			recap.Sections = append(recap.Sections, state.RecapSection{Heading: headings[i], Text: text})
		}
	}
	return recap
}

// LastRecap has no Sections for a session that was never explained.
func (f Folder) LastRecap(session string) (recap state.Recap) {
	_ = readJSON(f.path("recaps", fileName(session)+".json"), &recap)
	return recap
}

// KeepRecap makes a Recap the LastRecap, for no longer than the session's transcript is there.
func (f Folder) KeepRecap(session, transcript string, recap state.Recap) error {
	return writeJSON(f.path("recaps", fileName(session)+".json"), struct {
		state.Recap
		Transcript string `json:"transcript"`
	}{recap, transcript})
}
