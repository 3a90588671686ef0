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
}

// handoff gathers what a fresh session needs, with a summary if one is wanted and the session can give it.
func (s *source) handoff(ctx context.Context, order state.HandoffOrder) (state.HandoffText, error) {
	live, unable, err := s.reach(ctx, order.Session)
	if err != nil {
		return state.HandoffText{}, err
	}
	h := handoff{Rules: s.Settings.Config().Actions.HandoffRules, Dir: live.Cwd}
	if unable == "" && order.Summarise {
		result, err := s.send(ctx, live, bridge.Order{Kind: bridge.Fork, Text: bridge.SummaryPrompt})
		h.Summary = result.Text
		if err != nil {
			unable = err.Error()
		}
	}
	// The view is taken last, since Claude Code writes a turn's last lines a moment after it has ended.
	_, view, err := s.Sessions.Open(ctx, state.SessionRef{Name: live.ID})
	if err != nil {
		return state.HandoffText{}, err
	}
	for _, ask := range view.Asks {
		h.Asks = append(h.Asks, redact.Line(ask, askLength))
	}
	h.GitStatus = git.ShortStatus(ctx, live.Cwd)
	h.Others = git.Others(ctx, git.Root(live.Cwd), view.Dirs)
	text := state.HandoffText{Text: h.Text()}
	if unable != "" {
		text.Note = "No summary: " + unable
	}
	return text, nil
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
		{"Summary", h.Summary},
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
