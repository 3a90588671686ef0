// Package tail follows files that grow by lines of JSON. It knows nothing of what the lines say.
package tail

import (
	"context"
	"fmt"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/cespare/xxhash/v2"
)

const (
	// MaxLine is the longest line that is read. A longer one is skipped and counted.
	MaxLine = 128 << 20
	// MaxMarker is the longest text that Wants may look for.
	MaxMarker = 64

	chunkSize = 256 << 10
	markSize  = 256
)

// Cursor is a place in a file, between two lines. The zero Cursor is the start.
type Cursor struct {
	Offset int64
	// Mark is a hash of the bytes at the start and before Offset. It shows whether the file is
	// still the one that was read, even when a replacement has grown past Offset.
	Mark int64
	// Size and Modified are the file's when it was last read to its end.
	Size, Modified int64
	// Skipped counts the lines before Offset that could not be read.
	Skipped int64
	// Unfinished is set when the reading stopped short of the end.
	Unfinished bool
	// Memo is what the Follower has to remember of the lines before Offset.
	Memo string
}

// Current reports whether a file of that size and time of change has been read to its end.
func (c Cursor) Current(size int64, modified time.Time) bool {
	return c.Size == size && c.Modified == modified.UnixNano()
}

// A Follower reads a file on from a Cursor, and passes each whole line to Line, once and in order.
//
// It holds no file open and no state: the Cursor is all that is needed to go on, also in another
// process. A last line that is half written waits for the next call. A line that is no JSON object,
// is over MaxLine, or makes Line fail or panic is skipped and counted, and costs no other line. A file
// that has shrunk or been replaced is read anew from its start. What it cannot notice is a change in
// the middle of what it has read, with both ends left as they were.
type Follower struct {
	// Skips, if set, says from the start of a line that it is of no use.
	Skips func(start []byte) bool
	// Wants, if set, says whether a line, or part of one, is worth passing on.
	Wants func(text []byte) bool
	// Line takes a line and its offset. The bytes belong to a pooled buffer: nothing that refers to
	// them may outlive the call.
	Line func(line []byte, offset int64) error
	// Restart, if set, is called before a file that shrank or was replaced is read anew.
	Restart func()
	// Full, if set, is asked before each line whether to stop short of it.
	Full func() bool
	// Keep, if set, is the most of a line that is passed on. A longer one is cut short, however long it is.
	Keep int64
	// Hollow empties the long strings of a long line, for a reader that has no use for text.
	Hollow bool
	// Resume and Memo, if set, are for a format whose lines depend on earlier ones. Resume is called
	// before the first line with what Memo gave after the last, or with nothing at the start of the file.
	Resume func(path, memo string)
	Memo   func() string
}

var chunks = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// Open opens a file for reading. A named pipe in its place does not block.
func Open(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// At gives the Cursor for an offset at which a line of the file began when it was last followed.
func At(path string, offset int64) (Cursor, error) {
	file, err := Open(path)
	if err != nil {
		return Cursor{}, err
	}
	defer file.Close()
	return Cursor{Offset: offset, Mark: mark(file, offset)}, nil
}

// Follow reads on from the cursor and returns the next one.
func (f Follower) Follow(ctx context.Context, path string, from Cursor) (Cursor, error) {
	file, err := Open(path)
	if err != nil {
		return from, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return from, err
	}
	if !info.Mode().IsRegular() {
		return from, fmt.Errorf("%s is not a regular file", path)
	}
	hasShrunk := info.Size() < from.Offset && !IsCompressed(path)
	if from.Offset > 0 && (hasShrunk || mark(file, from.Offset) != from.Mark) {
		from = Cursor{}
		if f.Restart != nil {
			f.Restart()
		}
	}

	chunk := chunks.Get().(*[chunkSize]byte) //nolint:errcheck // The pool holds nothing else.
	defer chunks.Put(chunk)
	p := pass{Follower: f, file: file, size: info.Size(), chunk: chunk[:], at: Cursor{Offset: from.Offset, Skipped: from.Skipped}}
	if f.Resume != nil {
		f.Resume(path, from.Memo)
	}
	finished, err := p.run(ctx)
	if f.Memo != nil {
		p.at.Memo = f.Memo()
	}
	p.at.Mark = mark(file, p.at.Offset)
	p.at.Unfinished = !finished
	if finished {
		p.at.Size = info.Size()
		p.at.Modified = info.ModTime().UnixNano()
	}
	return p.at, err
}

func mark(file *os.File, offset int64) int64 {
	var ends [2 * markSize]byte
	size := min(offset, markSize)
	// A failed read gives another hash, and so a fresh start.
	_, _ = file.ReadAt(ends[:size], 0)
	_, _ = file.ReadAt(ends[markSize:markSize+size], offset-size)
	return int64(xxhash.Sum64(ends[:]))
}
