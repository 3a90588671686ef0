// Package review folds a session and its subagents into turns: what each changed, what its tests
// said, and what is worth a look. It reads transcripts only.
package review

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/review/topic"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
)

// promptLength is how much of a prompt names its turn.
const promptLength = 160

// Options say which session a Reader follows.
type Options struct {
	// Transcript is the path of the session's own.
	Transcript string
	// Home is the user's home folder.
	Home string
	// Keep is how many of the latest turns are held; 0 holds all.
	Keep int
}

// Reader follows one session. It is not safe for use by several goroutines at once.
type Reader struct {
	Options
	trails map[string]*trail
	place  place
	turns  []*turn
	count  int
	// command is a slash command, which starts a turn if Claude replies to it.
	command *event
	// launched gives the turn that each subagent's file works for.
	launched map[*trail]*turn
	tests    testHistory
	topic    topic.Vocabulary
	prompts  int
	drift    *drift
	context  contextSize
}

// NewReader returns a Reader that has read nothing yet.
func NewReader(options Options) *Reader {
	return &Reader{Options: options, trails: map[string]*trail{}, launched: map[*trail]*turn{}, place: place{home: options.Home}}
}

// ReadOn takes in what has been written since the last call.
func (r *Reader) ReadOn(ctx context.Context) error {
	main := transcript.File{Path: r.Transcript}
	if err := main.Stat(); errors.Is(err, fs.ErrNotExist) || r.Transcript == "" {
		return nil // A session writes its transcript with its first prompt.
	}
	// The main transcript comes a piece at a time, so that little of it waits for its subagents' turn.
	var waiting []event
	var problem error
	for files := append([]transcript.File{main}, transcript.AgentFiles(ctx, main)...); len(files) > 0; {
		for _, file := range files {
			events, replaced, err := r.trail(file).readOn(ctx, file)
			if replaced {
				*r = *NewReader(r.Options)
				return r.ReadOn(ctx)
			}
			if waiting = append(waiting, events...); !errors.Is(err, fs.ErrNotExist) {
				problem = errors.Join(problem, err)
			}
		}
		slices.SortStableFunc(waiting, func(a, b event) int { return a.at.Compare(b.at) })
		own, due := r.trail(main), len(waiting)
		if files = nil; own.paused && problem == nil {
			files = []transcript.File{main}
			due = sort.Search(due, func(i int) bool { return waiting[i].at.After(own.now) })
		}
		for i := range waiting[:due] {
			r.take(&waiting[i])
		}
		waiting = slices.Delete(waiting, 0, due)
	}
	return problem
}

func (r *Reader) trail(file transcript.File) *trail {
	if r.trails[file.Path] == nil {
		r.trails[file.Path] = &trail{isAgent: file.Agent != "", place: &r.place}
	}
	return r.trails[file.Path]
}

func (r *Reader) take(e *event) {
	if e.from.isAgent {
		if e.kind == asked || r.launched[e.from] == nil {
			r.launched[e.from] = r.last()
		}
		if t := r.launched[e.from]; t != nil && e.kind == called {
			t.call(e, &r.tests, &r.place)
		}
		return
	}

	if r.command != nil && (e.kind == answered || e.kind == called) {
		r.open(r.command)
	}
	switch e.kind {
	case asked:
		r.open(e)
		r.judgeTopic(e)
	case commanded:
		command := *e
		r.command = &command
	case printed:
		r.command = nil
	case compacted:
		r.context.tokens, r.drift, r.command = e.context.tokens, nil, nil
	case answered, called:
		if r.last() == nil { // A transcript can begin after a compaction.
			r.open(&event{at: e.at})
		}
		if e.kind == called {
			r.last().call(e, &r.tests, &r.place)
		} else {
			r.last().answer(e)
		}
		if e.context.tokens > 0 {
			r.context = e.context
		}
		r.topic.Learn(e.text)
	}
}

func (r *Reader) last() *turn {
	if len(r.turns) == 0 {
		return nil
	}
	return r.turns[len(r.turns)-1]
}

func (r *Reader) open(e *event) {
	r.count++
	next := &turn{number: r.count, prompt: redact.Line(e.text, promptLength), started: e.at, lastAt: e.at, before: r.tests.last}
	if previous := r.last(); previous != nil {
		previous.forgetText()
		next.inheritsRun = len(previous.runs) > 0 && claimOf(e.text) != claimsGreen
	}
	r.tests.newTurn()
	r.turns, r.command, r.drift = append(r.turns, next), nil, nil
	if r.Keep > 0 && len(r.turns) > r.Keep {
		r.turns[0].forget()
		r.turns = slices.Delete(r.turns, 0, 1)
	}
}

// Turns reviews the turns that are held. The last is running unless it had started by the time ended.
func (r *Reader) Turns(ended time.Time) []state.TurnReview {
	turns := make([]state.TurnReview, len(r.turns))
	for i, t := range r.turns {
		turns[i] = t.review(&r.place, t == r.last() && (ended.IsZero() || t.started.After(ended)))
	}
	return turns
}

// Over is the time to give Turns for a session that has ended, whatever the clock that it ran by.
func Over() time.Time { return time.Unix(1<<40, 0) }

// Skipped counts the lines that could not be read.
func (r *Reader) Skipped() (lines int64) {
	for _, t := range r.trails {
		lines += t.cursor.Skipped
	}
	return lines
}

// contextSize is the conversation that a next request would carry.
type contextSize struct {
	tokens int64
	class  price.Class
}

// An event is a record, reduced to what the review needs.
type event struct {
	kind eventKind
	at   time.Time
	from *trail
	// text is a prompt, a command, an answer, or the files of a call.
	text    string
	context contextSize
	// id and effects are those of a call.
	id      uint64
	effects []effect
}

type eventKind uint8

const (
	asked eventKind = iota
	commanded
	// printed is the output of a command that Claude Code has handled itself.
	printed
	answered
	called
	compacted
)

// head cuts text to a length in bytes, and lets go of the rest.
func head(text string, length int) string {
	if len(text) <= length {
		return text
	}
	return strings.Clone(strings.ToValidUTF8(text[:length], ""))
}
