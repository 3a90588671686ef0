// Package search finds the sessions that hold some words.
//
// It keeps no index, since Pitwall keeps no text beyond the life of its transcript. Each search reads
// the transcripts, and is quick because it does the costly steps on few lines. The client passes over
// lines of other kinds, a line is decoded only if its JSON has a word that would tell something new, and
// texts are masked only in a session that has all the words. What counts is the masked text, so no
// secret can be found.
package search

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/tail"
)

// maxWords is how many a wordSet can hold.
const maxWords = 64

// A wordSet has a bit for each word of a Query.
type wordSet uint64

func (s wordSet) count() int { return bits.OnesCount64(uint64(s)) }

// A Query is the words that a session must all hold, each anywhere in it and also as part of a longer word.
type Query struct {
	// words are folded.
	words [][]byte
}

// Parse reads the words that the user typed.
func Parse(text string) (Query, error) {
	var q Query
	for word := range strings.FieldsSeq(redact.Plain(text)) {
		folded := foldText(nil, word)
		if !slices.ContainsFunc(q.words, func(other []byte) bool { return bytes.Equal(other, folded) }) {
			q.words = append(q.words, folded)
		}
		if len(q.words) > maxWords {
			return Query{}, fmt.Errorf("a search can have at most %d words", maxWords)
		}
	}
	return q, nil
}

// Empty reports whether there is nothing to look for.
func (q Query) Empty() bool { return len(q.words) == 0 }

// in gives the words that a folded text holds.
func (q Query) in(folded []byte) (held wordSet) {
	for i, word := range q.words {
		if bytes.Contains(folded, word) {
			held |= 1 << i
		}
	}
	return held
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Find searches one session, given its main transcript and then those of its subagents. It gives
// nil unless the session holds all the words. With an error, it has searched all that it could read.
func (q Query) Find(ctx context.Context, files []client.File) (*state.Match, error) {
	buffer := buffers.Get().(*[]byte) //nolint:errcheck // The pool holds nothing else.
	defer buffers.Put(buffer)
	raw := scan{query: q, buffer: buffer}
	err := raw.session(ctx, files)
	if !raw.hasAll() {
		return nil, err
	}
	masked := scan{query: q, buffer: buffer, masks: true}
	masked.look(raw.best.from.in, raw.best.from.text)
	for _, p := range raw.useful {
		if !masked.hasAll() {
			masked.look(p.in, p.text)
		}
	}
	if !masked.hasAll() { // A word lay in a secret, but may be somewhere else too.
		err = masked.session(ctx, files)
	}
	if !masked.hasAll() {
		return nil, err
	}
	return q.excerpt(masked.best.from.in, masked.best.line), err
}

// A passage is a raw text of a session.
type passage struct {
	in   state.Field
	text string
}

// A scan is one search of one session. The first does not mask, which is slow, and so only tells which
// sessions and passages are worth a second that does.
type scan struct {
	query Query
	masks bool
	found wordSet
	// useful are the passages that added to found.
	useful []passage
	// best is the first line with the most words.
	best struct {
		from  passage
		line  string
		count int
	}
	// branch is the last that was looked at.
	branch string
	buffer *[]byte
}

func (s *scan) session(ctx context.Context, files []client.File) (failure error) {
	for _, file := range files {
		if !s.hasAll() {
			failure = cmp.Or(failure, s.read(ctx, file))
		}
	}
	return failure
}

func (s *scan) hasAll() bool { return s.found.count() == len(s.query.words) }

// hasBest reports whether one line has all the words, so that no other can be better.
func (s *scan) hasBest() bool { return s.best.count == len(s.query.words) }

// isNews reports whether a text with those words could add to what is found, or have a better line.
func (s *scan) isNews(held wordSet) bool { return held&^s.found != 0 || held.count() > s.best.count }

func (s *scan) wordsOf(text string) wordSet {
	*s.buffer = foldText((*s.buffer)[:0], text)
	return s.query.in(*s.buffer)
}

func (s *scan) read(ctx context.Context, file client.File) error {
	mayMatter := func(line []byte) bool {
		*s.buffer = foldJSON((*s.buffer)[:0], line)
		return s.isNews(s.query.in(*s.buffer))
	}
	var name, chosenTitle string
	follower := file.Client.Said(mayMatter, func(r *client.Record) {
		switch {
		case r.Sidechain || file.Agent != "": // Of a subagent, only the files that it changed count.
			s.takeWrites(r)
		case r.Kind == client.Title:
			name = r.Text
		case r.Kind == client.AutoTitle:
			chosenTitle = r.Text
		default:
			s.take(r)
		}
	})
	follower.Full = s.hasBest
	_, err := follower.Follow(ctx, file.Path, tail.Cursor{})
	s.look(state.InTitle, cmp.Or(name, chosenTitle))
	if errors.Is(err, fs.ErrNotExist) { // It was deleted since it was listed.
		return nil
	}
	return err
}

func (s *scan) take(r *client.Record) {
	switch r.Kind {
	case client.Prompt, client.Plan:
		s.look(state.InPrompt, r.Text)
	case client.Command:
		if strings.Contains(r.Text, " ") { // A command by itself, such as /clear, asks for nothing.
			s.look(state.InPrompt, r.Text)
		}
	case client.Reply:
		s.look(state.InAnswer, r.Text)
		s.takeWrites(r)
	case client.Results:
		s.takeWrites(r)
	}
	if r.Branch != s.branch {
		s.branch = r.Branch
		s.look(state.InBranch, r.Branch)
	}
}

// takeWrites looks at the files that a reply changes. They are named from the session's folder, or a
// word such as "home" would find every session. A word that is itself a path may reach further up.
func (s *scan) takeWrites(r *client.Record) {
	for _, use := range r.Uses {
		if use.Kind != client.WritesFile {
			continue
		}
		path := use.Input().Path
		name, inside := strings.CutPrefix(path, r.Cwd)
		if !inside || strings.IndexAny(name, `/\`) != 0 {
			s.look(state.InFile, path)
			continue
		}
		s.look(state.InFile, name[1:])
		if s.wordsOf(path)&s.query.paths() != 0 {
			s.look(state.InFile, path)
		}
	}
}

// paths gives the words that have a separator of folders.
func (q Query) paths() (set wordSet) {
	for i, word := range q.words {
		if bytes.ContainsAny(word, `/\`) {
			set |= 1 << i
		}
	}
	return set
}

// look takes the words of a raw text. It is masked as a whole, since a key may span lines.
func (s *scan) look(in state.Field, text string) {
	if s.hasBest() || !s.isNews(s.wordsOf(text)) {
		return
	}
	from := passage{in, text}
	if s.masks {
		text = redact.Text(text)
	}
	before := s.found
	for line := range strings.Lines(text) {
		held := s.wordsOf(line)
		s.found |= held
		if held.count() > s.best.count {
			s.best.from = from
			s.best.line = line
			s.best.count = held.count()
		}
		if s.hasBest() {
			break
		}
	}
	if s.found != before {
		s.useful = append(s.useful, from)
	}
}
