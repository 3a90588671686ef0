package session

import (
	"cmp"
	"context"
	"os"
	"sync"
	"time"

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

// An Outline is what a list says of a session. Title and Branch are masked. Cwd is empty for a file
// that holds no conversation.
type Outline struct {
	Cwd, Title, Branch string
	StartedAt, LastAt  time.Time
}

func readOutline(ctx context.Context, main client.File) Outline {
	head := main.Client.ReadHead(ctx, main.Path)
	end := main.Client.ReadEnd(main)
	return Outline{Cwd: head.Cwd, Title: titleOf(ctx, main, head), Branch: label(end.Branch), StartedAt: head.StartedAt, LastAt: end.At}
}

// Outlines reads the outlines of sessions, and remembers each until its transcript changes.
//
// It keeps them only in memory, and gives one only for a file that the caller has just listed, so no
// title is shown after its transcript has gone. The zero value is ready, and any goroutine may call it.
type Outlines struct {
	// byPath holds a keptOutline for each transcript.
	byPath sync.Map
}

type keptOutline struct {
	Outline
	size     int64
	modified time.Time
}

// Of gives the outline of a main transcript.
func (o *Outlines) Of(ctx context.Context, main client.File) Outline {
	value, _ := o.byPath.Load(main.Path)
	if kept, known := value.(keptOutline); known && kept.size == main.Size && kept.modified.Equal(main.Modified) {
		return kept.Outline
	}
	outline := readOutline(ctx, main)
	if ctx.Err() == nil && outline.Cwd != "" {
		o.byPath.Store(main.Path, keptOutline{Outline: outline, size: main.Size, modified: main.Modified})
	}
	return outline
}

// DropDeleted forgets the sessions whose transcripts are gone.
func (o *Outlines) DropDeleted() {
	for key := range o.byPath.Range {
		path, _ := key.(string)
		if _, err := os.Stat(path); err != nil {
			o.byPath.Delete(path)
		}
	}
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
