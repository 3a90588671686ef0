package session

import (
	"cmp"
	"context"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// Title names a session without folding it.
func Title(ctx context.Context, main client.File) (cwd, title string) {
	head := main.Client.ReadHead(ctx, main.Path)
	return head.Cwd, titleOf(ctx, main, head)
}

func titleOf(ctx context.Context, main client.File, head client.Head) string {
	return label(cmp.Or(main.Client.ReadTitle(ctx, main.Path), head.FirstPrompt))
}

// Labels are what a session and its agents, by id, are called.
type Labels struct {
	Title  string
	Agents map[string]string
}

// ReadLabels takes them from the live session, or from its files if that is nil.
func ReadLabels(ctx context.Context, main client.File, live *state.Session) Labels {
	labels := Labels{Agents: map[string]string{}}
	if live != nil {
		labels.Title = live.Title
		for _, a := range live.Agents {
			labels.Agents[a.ID] = words.Join(a.Type, a.Task)
		}
		return labels
	}
	_, labels.Title = Title(ctx, main)
	for _, file := range main.Client.AgentFiles(ctx, main) {
		if note, err := main.Client.ReadNote(ctx, file); err == nil {
			labels.Agents[file.Agent] = words.Join(label(note.Type), label(note.Task))
		}
	}
	return labels
}
