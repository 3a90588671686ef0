package actions

import (
	"context"
	"strconv"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/bridge"
	"github.com/pitwall-tray/pitwall/monitor/git"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const askLength = 600

// A handoff is what a fresh session needs to carry on.
type handoff struct {
	Rules, Summary, Dir, GitStatus string
	Asks                           []string
	Others                         []state.Tree
	// Outdated is set when the session went on after the Summary.
	Outdated bool
}

// handoff gathers what a fresh session needs, with a summary if one is wanted and the session can give it.
func (s *source) handoff(ctx context.Context, order state.HandoffOrder) (state.HandoffText, error) {
	live, unable, err := s.reach(ctx, order.Session)
	if err != nil {
		return state.HandoffText{}, err
	}
	var summary bridge.Summary
	if !order.NoSummary {
		summary = s.Folder.LastSummary(live.ID)
	}
	wantsNew := order.Summarise && !covers(summary, live)
	if wantsNew && unable == "" {
		result, err := s.send(ctx, live, bridge.Order{Kind: bridge.Summarise, Text: bridge.SummaryPrompt, Turn: live.Turn.Number})
		if err != nil {
			unable = err.Error()
		} else {
			summary = bridge.Summary{Text: result.Text, At: s.host.Now(), Turn: live.Turn.Number}
		}
	}
	// The view is taken last, since Claude Code writes a turn's last lines a moment after it has ended.
	live, view, err := s.Sessions.Open(ctx, state.SessionRef{Name: live.ID})
	if err != nil {
		return state.HandoffText{}, err
	}
	h := handoff{Rules: s.Settings.Config().Actions.HandoffRules, Dir: live.Cwd, Summary: summary.Text, Outdated: !covers(summary, live)}
	for _, ask := range view.Asks {
		h.Asks = append(h.Asks, redact.Line(ask, askLength))
	}
	h.GitStatus = git.ShortStatus(ctx, live.Cwd)
	h.Others = git.Others(ctx, git.Root(live.Cwd), view.Dirs)
	text := state.HandoffText{Text: h.Text(), Session: live.ID}
	if summary.Text != "" {
		text.Summary = &state.HandoffSummary{WrittenAt: summary.At, Turn: summary.Turn, Outdated: h.Outdated}
	}
	switch {
	case unable == "":
	case text.Summary == nil:
		text.Note = "No summary: " + unable
	case wantsNew:
		text.Note = "No new summary: " + unable
	}
	return text, nil
}

// covers reports whether there is a summary, and nothing was asked or answered after it.
func covers(summary bridge.Summary, s *state.Session) bool {
	return summary.Text != "" && summary.Turn >= s.Turn.Number && !s.Turn.RespondedAt.After(summary.At)
}

// Text leaves out the parts that are empty.
func (h handoff) Text() string {
	var asks, others string
	for i, ask := range h.Asks {
		asks += strconv.Itoa(i+1) + ". " + ask + "\n"
	}
	for _, tree := range h.Others {
		others += "- " + words.Path(tree.Root) + ": " + words.TreeLine(tree) + "\n"
	}
	text := "This carries on an earlier session in " + words.Path(h.Dir) + ".\n"
	for _, part := range [][2]string{
		{"Standing rules", redact.Plain(h.Rules)},
		{"Summary" + words.When(h.Outdated, " (the work went on after it was written)"), h.Summary},
		{"Git status", h.GitStatus},
		{"My last asks, oldest first", asks},
		{"Other repositories with changes", others},
	} {
		if body := strings.TrimSpace(part[1]); body != "" {
			text += "\n" + part[0] + ":\n" + body + "\n"
		}
	}
	return text
}
