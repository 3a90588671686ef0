package session

import (
	"context"
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"sort"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/tail"
)

// piece is how many bytes of one file are decoded before they are folded.
const piece = 1 << 20

// backlogs bounds how many Folds work through large files at once, since each holds a piece in memory.
// They take turns, piece by piece, and a Fold that has little to read waits for none of them.
var backlogs = semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0)))

// backlog is how many unread bytes make a Fold take turns.
const backlog = piece / 4

var errReplaced = errors.New("a transcript has been replaced")

// A stream is one file of a Fold: how far it has been read, and the records that wait for their turn.
type stream struct {
	thread *Thread
	// inline is the thread of the agents that an old version mixes into the main file.
	inline *Thread

	// later are the files in which the thread goes on after this one.
	later   []client.File
	cursor  tail.Cursor
	waiting []*client.Record
	// faulty counts the records that could not be folded.
	faulty int64
	// reached is the latest time among the records that have been taken. It never runs backwards.
	reached time.Time
}

func newStream(file client.File) *stream { return &stream{thread: &Thread{File: file}} }

func (s *stream) threadOf(r *client.Record) *Thread {
	if !r.Sidechain || s.thread.File.Agent != "" {
		return s.thread
	}
	if s.inline == nil {
		s.inline = &Thread{File: s.thread.File, Inline: true}
	}
	return s.inline
}

func (s *stream) skipped() int64 { return s.cursor.Skipped + s.faulty }

func (s *stream) hasMore() bool {
	file := s.thread.File
	return len(s.waiting) > 0 || len(s.later) > 0 || !s.cursor.Current(file.Size, file.Modified)
}

// moveOn leaves a file that has been read for the next, and reports whether there is one.
func (s *stream) moveOn() bool {
	if len(s.later) == 0 {
		return false
	}
	s.thread.File = s.later[0]
	s.later = s.later[1:]
	s.cursor = tail.Cursor{Skipped: s.cursor.Skipped}
	return true
}

// nextAt is the place in time of the first record that waits.
func (s *stream) nextAt() time.Time { return later(s.reached, s.waiting[0].At) }

// comesBefore orders streams by their next records. Of two at one time, the main thread's is first.
func (s *stream) comesBefore(other *stream) bool {
	if order := s.nextAt().Compare(other.nextAt()); order != 0 {
		return order < 0
	}
	return s.thread.File.Agent < other.thread.File.Agent
}

// fill reads the next piece of the file, unless records wait. An agent's file is at first read only
// as far as its first time, since a long session has hundreds and most of them wait long.
func (f *Fold) fill(ctx context.Context, s *stream) (read bool, err error) {
	if len(s.waiting) > 0 {
		return false, nil
	}
	file := s.thread.File
	from := s.cursor
	peeking := file.Agent != "" && from.Offset == 0
	full, replaced := false, false
	size := int64(piece)
	if tail.IsCompressed(file.Path) { // Each piece costs all that lies before it, so there must be few.
		size = max(size, from.Offset/4)
	}
	take := func(r *client.Record) {
		s.waiting = append(s.waiting, r)
		full = r.Offset-from.Offset >= size || (peeking && !r.At.IsZero())
	}
	follower := file.Client.Records(take)
	if f.Talk {
		follower = file.Client.Talk(take)
	}
	follower.Restart = func() { replaced = true }
	follower.Full = func() bool { return full || replaced }

	s.cursor, err = follower.Follow(ctx, file.Path, from)
	switch {
	case replaced:
		return true, errReplaced
	case errors.Is(err, fs.ErrNotExist): // The client's clean-up has taken it.
		return false, nil
	}
	if f.Progress != nil {
		f.Progress(s.cursor.Offset - from.Offset)
	}
	return s.cursor != from, err
}

// merge folds all that the streams have to give, in the order of time, and reports whether there was any.
func (f *Fold) merge(ctx context.Context, streams []*stream) (read bool, err error) {
	var queue []*stream
	var place turnTaker
	defer place.leave()
	takesTurns := unread(streams) > backlog
	enqueue := func(s *stream) {
		if takesTurns && len(s.waiting) == 0 {
			place.queueAgain(ctx)
		}
		filled, failure := f.fill(ctx, s)
		for failure == nil && len(s.waiting) == 0 && s.moveOn() {
			filled = true
			_, failure = f.fill(ctx, s)
		}
		read = read || filled
		err = errors.Join(err, failure)
		if len(s.waiting) > 0 {
			at := sort.Search(len(queue), func(i int) bool { return s.comesBefore(queue[i]) })
			queue = slices.Insert(queue, at, s)
		}
	}
	for _, s := range streams {
		enqueue(s)
	}
	for len(queue) > 0 && !errors.Is(err, errReplaced) && ctx.Err() == nil {
		s := queue[0]
		queue = queue[1:]
		for len(s.waiting) > 0 && (len(queue) == 0 || !queue[0].comesBefore(s)) {
			r := s.waiting[0]
			s.reached = s.nextAt()
			s.waiting[0] = nil
			s.waiting = s.waiting[1:]
			f.take(ctx, s, r)
			read = true
		}
		if len(s.waiting) > 0 || s.cursor.Unfinished || len(s.later) > 0 {
			enqueue(s)
		}
	}
	f.event = Event{} // It would hold on to the last line.
	if err == nil {
		err = ctx.Err()
	}
	return read, err
}

func unread(streams []*stream) (bytes int64) {
	for _, s := range streams {
		bytes += s.thread.File.Size - s.cursor.Offset
	}
	return bytes
}

// A turnTaker is a Fold's place among the backlogs.
type turnTaker struct{ hasTurn bool }

// queueAgain lets the others have a turn, and waits for the next.
func (t *turnTaker) queueAgain(ctx context.Context) {
	t.leave()
	t.hasTurn = backlogs.Acquire(ctx, 1) == nil // Once ctx has ended, nothing more is read.
}

func (t *turnTaker) leave() {
	if t.hasTurn {
		backlogs.Release(1)
	}
	t.hasTurn = false
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
