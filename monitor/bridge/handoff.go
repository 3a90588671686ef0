package bridge

import (
	"context"
	"errors"
	"io/fs"
	"strconv"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// SummaryPrompt asks a fork of the session for the heart of a Handoff.
const SummaryPrompt = "Write a handoff for a fresh session that will carry on this work and knows nothing of this conversation. " +
	"Use no tools. Give the goal, what is done, what is left, the decisions made and why, what was tried and failed, and the files " +
	"and commands that matter. Be specific, keep under 400 words, and write nothing but the handoff."

const (
	asksKept  = 3
	askLength = 600
)

// Handoff is what a fresh session needs to carry on.
type Handoff struct {
	Rules, Summary, Dir, GitStatus string
	Asks                           []string
	Others                         []state.Tree
}

// LastAsks reads the user's last three prompts, oldest first.
func LastAsks(ctx context.Context, path string) (asks []string, err error) {
	err = transcript.Read(ctx, path, func(record *transcript.Record) {
		if record.Kind == transcript.Prompt && !record.Sidechain && strings.TrimSpace(record.Text) != "" {
			asks = append(asks[max(len(asks)-asksKept+1, 0):], strings.Clone(record.Text))
		}
	})
	for i, ask := range asks {
		asks[i] = redact.Line(ask, askLength)
	}
	if errors.Is(err, fs.ErrNotExist) { // There is no transcript before the first prompt.
		return nil, nil
	}
	return asks, err
}

// Text leaves out the parts that are empty.
func (h Handoff) Text() string {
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
