// Package transcript follows Claude Code's files and turns their lines into typed records.
// It is the only code that knows their format.
package transcript

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"

	"github.com/cespare/xxhash/v2"
	json "github.com/goccy/go-json"
	"golang.org/x/sync/semaphore"
)

const (
	// MaxLine is the longest line that is read. A longer one is skipped and counted.
	MaxLine = 128 << 20

	chunkSize = 256 << 10
	// overlap is kept between the chunks of a long line, so that no marker is cut in two.
	overlap  = 64
	markSize = 256
	// longBudget bounds the bytes of long lines that all readers hold at once. A longer line goes alone.
	longBudget = 12 << 20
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
}

// Current reports whether the file is as it was when the cursor was taken.
func (c Cursor) Current(file File) bool {
	return c.Size == file.Size && c.Modified == file.Modified.UnixNano()
}

// A Follower is given the lines of a file.
type Follower struct {
	// Skips, if set, says from the start of a line that it is of no use.
	Skips func(start []byte) bool
	// Wants, if set, says whether a line, or part of one, is worth decoding. The markers that it
	// looks for must be at most 64 bytes long.
	Wants func(text []byte) bool
	// Line takes a whole line, which it must not keep. An error counts the line as skipped.
	Line func(line []byte) error
	// Restart, if set, is called before a file that shrank or was replaced is read anew.
	Restart func()
	// Full, if set, is asked now and then whether to stop before the end of the file.
	Full func() bool
}

var (
	chunks    = sync.Pool{New: func() any { return new([chunkSize]byte) }}
	longBytes = semaphore.NewWeighted(longBudget)
)

// Follow reads on from the cursor and returns the next one. A half-written last line waits.
func (f Follower) Follow(ctx context.Context, path string, from Cursor) (Cursor, error) {
	file, err := os.OpenFile(path, readFlags, 0)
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
	if from.Offset > 0 && (info.Size() < from.Offset || mark(file, from.Offset) != from.Mark) {
		from = Cursor{}
		if f.Restart != nil {
			f.Restart()
		}
	}

	chunk := chunks.Get().(*[chunkSize]byte) //nolint:errcheck // The pool holds nothing else.
	defer chunks.Put(chunk)
	p := pass{Follower: f, file: file, size: info.Size(), chunk: chunk[:], at: Cursor{Offset: from.Offset, Skipped: from.Skipped}}
	finished := false
	for !finished && err == nil && (f.Full == nil || !f.Full()) {
		if err = ctx.Err(); err == nil {
			finished, err = p.next()
		}
	}
	p.at.Mark = mark(file, p.at.Offset)
	if p.at.Unfinished = !finished || err != nil; !p.at.Unfinished {
		p.at.Size, p.at.Modified = info.Size(), info.ModTime().UnixNano()
	}
	return p.at, err
}

// A pass is one reading of a file, up to the size that it had when it was opened.
type pass struct {
	Follower
	file  *os.File
	size  int64
	chunk []byte
	at    Cursor
}

// next takes the lines of one chunk.
func (p *pass) next() (finished bool, err error) {
	text, last, err := p.read(p.at.Offset)
	if err != nil {
		return false, err
	}
	for {
		end := bytes.IndexByte(text, '\n')
		if end < 0 {
			break
		}
		p.take(text[:end])
		p.at.Offset += int64(end + 1)
		text = text[end+1:]
	}
	switch {
	case last:
		p.takeIfWhole(text)
	case len(text) == len(p.chunk):
		return p.longLine(text)
	}
	return last, nil
}

// longLine skims a line that is longer than a chunk, and loads it only if it is wanted.
func (p *pass) longLine(text []byte) (finished bool, err error) {
	var ended, last, wanted bool
	end, skipped := p.at.Offset, p.skips(text)
	for {
		text, _, ended = bytes.Cut(text, []byte{'\n'})
		wanted = wanted || !skipped && p.wants(text)
		end += int64(len(text))
		if ended || last {
			break
		}
		end -= overlap
		if text, last, err = p.read(end); err != nil {
			return false, err
		}
	}

	length := end - p.at.Offset
	switch {
	case wanted && length <= MaxLine && (ended || bytes.HasSuffix(text, []byte{'}'})):
		if err := p.load(length, ended); err != nil {
			return false, err
		}
	case wanted && ended:
		p.at.Skipped++
	}
	if ended {
		p.at.Offset = end + 1
	}
	return !ended, nil
}

// load takes the long line at the cursor.
func (p *pass) load(length int64, ended bool) error {
	share := min(length, longBudget)
	_ = longBytes.Acquire(context.Background(), share) // A holder only reads and decodes one line.
	defer longBytes.Release(share)
	if length > longBudget/4 {
		defer runtime.GC() // Or several dead lines would pile up before the next collection.
	}
	line := make([]byte, length)
	if _, err := p.file.ReadAt(line, p.at.Offset); err != nil {
		return err
	}
	if ended {
		p.take(line)
	} else {
		p.takeIfWhole(line)
	}
	return nil
}

func (p *pass) read(offset int64) (text []byte, last bool, err error) {
	want := min(int64(len(p.chunk)), p.size-offset)
	n, err := p.file.ReadAt(p.chunk[:want], offset)
	if errors.Is(err, io.EOF) {
		return p.chunk[:n], true, nil
	}
	return p.chunk[:n], offset+want == p.size, err
}

// takeIfWhole takes a last line that lacks only its line break, as editors save one.
func (p *pass) takeIfWhole(text []byte) {
	if line := trim(text); isObject(line) && json.Valid(line) {
		p.take(line)
		p.at.Offset += int64(len(text))
	}
}

func (p *pass) take(line []byte) {
	if line = trim(line); len(line) > 0 && (!isObject(line) || !p.skips(line) && p.wants(line) && p.Line(line) != nil) {
		p.at.Skipped++
	}
}

func (p *pass) skips(start []byte) bool { return p.Skips != nil && p.Skips(start) }

// wants does not search a long line again: it was loaded because a part of it was wanted.
func (p *pass) wants(text []byte) bool {
	return p.Wants == nil || len(text) > chunkSize || p.Wants(text)
}

func trim(text []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))) }

func isObject(line []byte) bool { return len(line) > 1 && line[0] == '{' && line[len(line)-1] == '}' }

func mark(file *os.File, offset int64) int64 {
	var ends [2 * markSize]byte
	size := min(offset, markSize)
	// A failed read gives another hash, and so a fresh start.
	_, _ = file.ReadAt(ends[:size], 0)
	_, _ = file.ReadAt(ends[markSize:markSize+size], offset-size)
	return int64(xxhash.Sum64(ends[:]))
}
