package review

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// What is shown of each call.
const (
	summaryLength = 300
	diffLines     = 200
	outputLines   = 20
	lineLength    = 240
)

// A transcript is one of a thread's files.
type transcript struct {
	thread *session.Thread
	path   string
}

// file follows a transcript that has been moved since it was read.
func (t transcript) file() client.File {
	file := t.thread.File
	if filepath.Base(file.Path) != filepath.Base(t.path) {
		file.Path = t.path
	}
	return file
}

// Calls goes back to the transcripts for the calls of one turn, in the order that they were made.
func (r *Review) Calls(ctx context.Context, number int) (calls []state.TurnCall, err error) {
	if number < 1 || number > len(r.turns) {
		return nil, fmt.Errorf("the session has no turn %d", number)
	}
	t := r.turns[number-1]
	wanted := maps.Clone(t.calls)
	for _, in := range slices.SortedFunc(maps.Keys(t.firstCalls), func(a, b transcript) int { return cmp.Compare(a.path, b.path) }) {
		err := session.Replay(ctx, in.file(), t.firstCalls[in], func(e *session.Event) bool {
			for _, call := range e.Ended {
				id := xxhash.Sum64String(call.ID)
				if _, isWanted := wanted[id]; isWanted {
					calls = append(calls, r.describe(call, e))
					delete(wanted, id)
				}
			}
			return len(wanted) > 0 && !e.Thread.Now.After(t.lastAt)
		})
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(calls, func(a, b state.TurnCall) int { return a.StartedAt.Compare(b.StartedAt) })
	return calls, nil
}

func (r *Review) describe(ended *session.Call, e *session.Event) state.TurnCall {
	input := ended.Input()
	result := ended.Result
	subject := input.Subject
	if subject != "" && subject == input.Path {
		subject = r.place.shown(r.place.resolve(e.Thread.Dir, subject))
	}
	call := state.TurnCall{Agent: redact.Line(e.Agent, 40), ToolCall: state.ToolCall{
		Tool: redact.Line(ended.Name, 80), Summary: redact.Line(subject, summaryLength), StartedAt: ended.StartedAt, EndedAt: ended.EndedAt, Failed: result.IsError,
	}}
	switch {
	case ended.Kind == client.RunsShell || ended.Kind == client.RunsOtherShell || result.IsError:
		lines := shownLines(result.Text())
		call.Output = strings.Join(lines[max(len(lines)-outputLines, 0):], "\n")
	case ended.Kind == client.WritesFile:
		lines := shownLines(unified(hunks(input, ended.Outcome())))
		if len(lines) > diffLines {
			lines = append(lines[:diffLines], fmt.Sprintf("@@ %d more lines", len(lines)-diffLines))
		}
		call.Diff = strings.Join(lines, "\n")
	}
	return call
}

// shownLines masks text as a whole, since a secret can span lines, and then cuts each line.
func shownLines(text string) []string {
	lines := splitLines(redact.Text(text))
	for i, line := range lines {
		lines[i] = redact.Cut(line, lineLength)
	}
	return lines
}
