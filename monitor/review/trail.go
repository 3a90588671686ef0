package review

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/review/bash"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
)

const (
	// maxText is how much of a prompt or an answer is read. It leaves a margin for masking beyond starterLength.
	maxText = 64 << 10
	// maxAwaited is how many test runs can wait for their output to be read.
	maxAwaited = 8
	// maxPending is far more calls than can wait for their results at once.
	maxPending = 1000
	// piece is how many events of a main transcript are read before they are folded.
	piece = 500
)

// A trail turns one transcript into events.
type trail struct {
	isAgent bool
	place   *place
	cursor  transcript.Cursor
	// paused is set when the last reading stopped at the end of a piece.
	paused bool
	// now never runs backwards, so that sorting by it keeps the order of the file.
	now         time.Time
	dir, branch string
	context     contextSize
	pending     map[string]transcript.ToolUse
	awaited     []awaited
	events      []event
}

func (t *trail) readOn(ctx context.Context, file transcript.File) (events []event, replaced bool, err error) {
	if t.paused = false; t.cursor.Current(file) {
		return nil, false, nil
	}
	follower := transcript.Work(t.take)
	follower.Restart = func() { replaced = true }
	follower.Full = func() bool {
		t.paused = !t.isAgent && len(t.events) >= piece
		return replaced || t.paused
	}
	t.cursor, err = follower.Follow(ctx, file.Path, t.cursor)
	events, t.events = t.events, nil
	return events, replaced, err
}

func (t *trail) add(e event) {
	e.at, e.from = t.now, t
	t.events = append(t.events, e)
}

func (t *trail) take(r *transcript.Record) {
	if r.At.After(t.now) {
		t.now = r.At
	}
	if r.Cwd != "" && t.dir == "" {
		t.enter(r)
	}
	// Version 1 keeps subagents in the session's own file.
	own := !r.Sidechain || t.isAgent
	switch r.Kind {
	case transcript.Prompt:
		if own {
			t.add(event{kind: asked, text: head(r.Text, maxText)})
		}
	case transcript.Interrupt, transcript.TurnEnd:
		if own {
			t.pending = nil
		}
	case transcript.Command:
		if dir, added := strings.CutPrefix(r.Text, transcript.AddDir); added {
			t.place.allow(t.place.resolve(t.dir, dir))
		} else {
			t.add(event{kind: commanded, text: head(r.Text, maxText)})
		}
	case transcript.CommandOutput:
		t.add(event{kind: printed})
	case transcript.Compaction:
		t.context.tokens = r.Tokens
		t.add(event{kind: compacted, context: t.context})
	case transcript.Reply:
		t.reply(r, !r.Sidechain && !t.isAgent)
	case transcript.Results:
		for _, result := range r.Results {
			t.result(result)
		}
	default:
	}
	// A result carries the folder that its command ended in, so this comes last.
	if r.Cwd != "" && r.Cwd != t.dir {
		t.enter(r)
	}
	if r.Branch != "" && r.Branch != t.branch {
		t.branch = strings.Clone(r.Branch)
	}
}

func (t *trail) enter(r *transcript.Record) {
	t.dir = strings.Clone(r.Cwd) // A record's strings hold on to its whole line.
	t.place.visit(bash.Slashed(t.dir))
}

func (t *trail) reply(r *transcript.Record, main bool) {
	for _, use := range r.Uses {
		if t.pending == nil || len(t.pending) == maxPending {
			t.pending = map[string]transcript.ToolUse{}
		}
		t.pending[strings.Clone(use.ID)] = use
	}
	if !main {
		return
	}
	if tokens := r.Response.Tokens; tokens.Total() > 0 {
		if t.context.tokens = tokens.Total(); price.ClassOf(r.Response) != t.context.class {
			t.context.class = price.ClassOf(r.Response).Own()
		}
	}
	if last := len(t.events) - 1; r.Text != "" || last < 0 || t.events[last].kind == commanded {
		t.add(event{kind: answered, text: head(r.Text, maxText), context: t.context})
	}
}

func (t *trail) result(result transcript.ToolResult) {
	use, known := t.pending[result.UseID]
	if !known {
		return
	}
	delete(t.pending, result.UseID)
	e := event{kind: called, id: xxhash.Sum64String(use.ID), context: t.context}
	switch {
	case use.RunsShell():
		e.effects = t.shellEffects(use, result)
	case result.IsError:
	case use.Writes() && use.Input().Path() != "":
		edit := t.editEffect(use, result)
		e.effects, e.text = []effect{edit}, t.place.name(edit.path)
	case use.Reads():
		file := t.place.resolve(t.dir, use.Input().Path())
		if e.text = t.place.name(file); roleOf(e.text) != source {
			e.effects = []effect{{kind: saw, names: []string{path.Base(file)}}}
		}
	}
	if at := slices.IndexFunc(t.awaited, func(a awaited) bool { return a.by != e.id && use.Mentions(a.source) }); at >= 0 {
		e.effects = append(e.effects, t.lateResult(at, result.Text())...)
	}
	t.add(e)
}
