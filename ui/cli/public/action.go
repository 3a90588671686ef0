package public

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type result struct {
	Result string `json:"result"`
}

// Result is for a command that answers with a sentence.
func Result(sentence string) Document {
	return Document{result{Result: sentence}}
}

type handoff struct {
	Text    string          `json:"text"`
	Note    string          `json:"note"`
	Summary *handoffSummary `json:"summary"`
}

type handoffSummary struct {
	WrittenAt time.Time `json:"written_at"`
	Turn      int       `json:"turn"`
	Outdated  bool      `json:"outdated"`
}

// Handoff is what `handoff` prints.
func Handoff(h state.HandoffText) Document {
	document := handoff{Text: h.Text, Note: h.Note}
	if s := h.Summary; s != nil {
		document.Summary = &handoffSummary{WrittenAt: s.WrittenAt, Turn: s.Turn, Outdated: s.Outdated}
	}
	return Document{document}
}

type recap struct {
	Sections  []recapSection `json:"sections"`
	Files     []string       `json:"files"`
	Turn      int            `json:"turn"`
	Whole     bool           `json:"whole"`
	FollowUps []string       `json:"follow_ups"`
}

// Explain is what `explain` prints.
func Explain(r state.Recap) Document {
	return Document{recap{
		Sections:  list(r.Sections, newRecapSection),
		Files:     r.Files,
		Turn:      r.Turn,
		Whole:     r.Whole,
		FollowUps: r.FollowUps,
	}}
}

type recapSection struct {
	Heading string `json:"heading"`
	Text    string `json:"text"`
}

func newRecapSection(s state.RecapSection) recapSection {
	return recapSection{Heading: s.Heading, Text: s.Text}
}
