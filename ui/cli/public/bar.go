package public

import "github.com/pitwall-tray/pitwall/monitor/state"

type visit struct {
	Session     *session `json:"session"`
	Whereabouts string   `json:"whereabouts"`
}

// Next is what `next` prints.
func Next(v state.Visit) Document {
	return Document{visit{Session: optional(v.Session, newSession), Whereabouts: v.Whereabouts}}
}

type waybar struct {
	Text       string   `json:"text"`
	Tooltip    string   `json:"tooltip"`
	Class      []string `json:"class"`
	Percentage *int     `json:"percentage,omitzero"`
}

// Waybar is what `status --waybar` prints. Waybar reads the text and the tooltip as markup.
func Waybar(text, tooltip string, classes []string, first *state.Limit) Document {
	percentage := optional(first, func(l state.Limit) int { return int(min(l.UsedPercent, 100)) })
	return Document{waybar{Text: text, Tooltip: tooltip, Class: classes, Percentage: percentage}}
}
