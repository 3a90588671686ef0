package review

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
)

// What is shown of each call.
const (
	summaryLength = 300
	diffLines     = 200
	outputLines   = 20
	lineLength    = 240
)

// Calls reads the transcripts again for the calls of one turn, in the order that they were made.
func (r *Reader) Calls(ctx context.Context, number int) (calls []state.TurnCall, err error) {
	at := slices.IndexFunc(r.turns, func(t *turn) bool { return t.number == number })
	if at < 0 {
		return nil, fmt.Errorf("the session has no turn %d", number)
	}
	wanted := maps.Clone(r.turns[at].calls)
	for _, path := range slices.Sorted(maps.Keys(r.trails)) {
		if t := r.trails[path]; t.isAgent && t.now.Before(r.turns[at].started) {
			continue
		}
		started := map[string]*transcript.Record{}
		follower := transcript.Work(func(record *transcript.Record) {
			for _, use := range record.Uses {
				if _, isWanted := wanted[xxhash.Sum64String(use.ID)]; isWanted {
					started[use.ID] = record
				}
			}
			for _, result := range record.Results {
				if start := started[result.UseID]; start != nil {
					calls = append(calls, r.describe(start, record, result))
					delete(started, result.UseID)
					delete(wanted, xxhash.Sum64String(result.UseID))
				}
			}
		})
		follower.Full = func() bool { return len(wanted) == 0 }
		if _, err := follower.Follow(ctx, path, transcript.Cursor{}); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(calls, func(a, b state.TurnCall) int { return a.StartedAt.Compare(b.StartedAt) })
	return calls, nil
}

func (r *Reader) describe(start, end *transcript.Record, result transcript.ToolResult) state.TurnCall {
	use := start.Uses[slices.IndexFunc(start.Uses, func(u transcript.ToolUse) bool { return u.ID == result.UseID })]
	input := use.Input()
	subject := input.Subject()
	if subject != "" && subject == input.Path() {
		subject = r.place.shown(r.place.resolve(start.Cwd, subject))
	}
	call := state.TurnCall{Agent: redact.Line(start.Agent, 40), ToolCall: state.ToolCall{
		Tool: redact.Line(use.Name, 80), Summary: redact.Line(subject, summaryLength), StartedAt: start.At, EndedAt: end.At, Failed: result.IsError,
	}}
	switch {
	case use.RunsShell() || result.IsError:
		lines := shownLines(result.Text())
		call.Output = strings.Join(lines[max(len(lines)-outputLines, 0):], "\n")
	case use.Writes():
		lines := shownLines(unified(hunks(input, result.Outcome())))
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
