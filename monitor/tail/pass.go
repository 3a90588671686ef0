package tail

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"runtime"

	json "github.com/goccy/go-json"
	"golang.org/x/sync/semaphore"

	"github.com/pitwall-tray/pitwall/monitor/panics"
)

// longBudget bounds the bytes of long lines that all readers hold at once. A longer line goes alone.
const longBudget = 12 << 20

var longBytes = semaphore.NewWeighted(longBudget)

// A pass is one reading of a file, up to the size that it had when it was opened.
type pass struct {
	Follower
	file  *os.File
	size  int64
	chunk []byte
	at    Cursor
}

// run reads until the end of the file, an error or Full, and reports whether it got to the end.
func (p *pass) run(ctx context.Context) (finished bool, err error) {
	if IsCompressed(p.file.Name()) {
		return p.runCompressed(ctx)
	}
	for !finished && !p.full() {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		if finished, err = p.next(ctx); err != nil {
			return false, err
		}
	}
	return finished, nil
}

// next takes the lines of one chunk.
func (p *pass) next(ctx context.Context) (finished bool, err error) {
	text, last, err := p.read(p.at.Offset)
	if err != nil {
		return false, err
	}
	for {
		line, rest, ended := bytes.Cut(text, []byte{'\n'})
		if !ended {
			break
		}
		p.take(ctx, line)
		p.at.Offset += int64(len(line) + 1)
		text = rest
		if len(text) > 0 && p.full() {
			return false, nil
		}
	}
	switch {
	case last:
		p.takeIfWhole(ctx, text)
	case len(text) == len(p.chunk):
		return p.longLine(ctx, text)
	}
	return last, nil
}

// longLine skims a line that is longer than a chunk, and loads it only if it is wanted.
func (p *pass) longLine(ctx context.Context, text []byte) (finished bool, err error) {
	var ended, last, wanted bool
	end := p.at.Offset
	skipped := p.skips(text)
	for {
		text, _, ended = bytes.Cut(text, []byte{'\n'})
		if !wanted && !skipped {
			wanted = p.wants(text)
		}
		end += int64(len(text))
		if ended || last {
			break
		}
		end -= MaxMarker // The chunks overlap, so that no marker is cut in two.
		if text, last, err = p.read(end); err != nil {
			return false, err
		}
	}

	length := end - p.at.Offset
	mayBeWhole := ended || bytes.HasSuffix(text, []byte{'}'})
	switch {
	case wanted && p.Keep > 0 && length > p.Keep:
		if ended {
			err = p.loadStart(ctx)
		}
		if err != nil {
			return false, err
		}
	case wanted && p.Hollow && ended:
		if err := p.loadHollow(ctx, length); err != nil {
			return false, err
		}
	case wanted && length <= MaxLine && mayBeWhole:
		if err := p.load(ctx, length, ended); err != nil {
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
func (p *pass) load(ctx context.Context, length int64, ended bool) error {
	share := min(length, longBudget)
	if err := longBytes.Acquire(ctx, share); err != nil {
		return err
	}
	defer longBytes.Release(share)
	if length > longBudget/4 {
		defer runtime.GC() // Or several dead lines would pile up before the next collection.
	}
	line := make([]byte, length)
	if _, err := p.file.ReadAt(line, p.at.Offset); err != nil {
		return err
	}
	if ended {
		p.take(ctx, line)
	} else {
		p.takeIfWhole(ctx, line)
	}
	return nil
}

// loadHollow takes the long line at the cursor without its long strings, and so never holds all of it.
func (p *pass) loadHollow(ctx context.Context, length int64) error {
	var h hollower
	for done := int64(0); done < length; {
		piece := p.chunk[:min(length-done, chunkSize)]
		if _, err := p.file.ReadAt(piece, p.at.Offset+done); err != nil {
			return err
		}
		h.write(piece)
		done += int64(len(piece))
		if len(h.line) > MaxLine {
			p.at.Skipped++
			return nil
		}
	}
	p.take(ctx, h.line)
	return nil
}

// loadStart passes on as much of the line at the cursor as is kept.
func (p *pass) loadStart(ctx context.Context) error {
	start := make([]byte, p.Keep)
	if _, err := p.file.ReadAt(start, p.at.Offset); err != nil {
		return err
	}
	p.pass(ctx, start)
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
func (p *pass) takeIfWhole(ctx context.Context, text []byte) {
	if line := Trim(text); isObject(line) && json.Valid(line) {
		p.take(ctx, line)
		p.at.Offset += int64(len(text))
	}
}

func (p *pass) take(ctx context.Context, line []byte) {
	line = Trim(line)
	if len(line) == 0 {
		return
	}
	if !isObject(line) {
		p.at.Skipped++
		return
	}
	p.pass(ctx, line)
}

// pass gives a line to the Follower, if that wants it.
func (p *pass) pass(ctx context.Context, line []byte) {
	err := panics.Catch(ctx, func() error {
		if p.skips(line) || !p.wants(line) {
			return nil
		}
		return p.Line(line, p.at.Offset)
	})
	if err != nil {
		p.at.Skipped++
	}
}

func (p *pass) full() bool { return p.Full != nil && p.Full() }

func (p *pass) skips(start []byte) bool { return p.Skips != nil && p.Skips(start) }

// wants does not search a long line again: it was loaded because a part of it was wanted.
func (p *pass) wants(text []byte) bool {
	return p.Wants == nil || len(text) > chunkSize || p.Wants(text)
}

// Trim takes from a line or a document what editors add: a byte-order mark and white space.
func Trim(text []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))) }

func isObject(line []byte) bool { return len(line) > 1 && line[0] == '{' && line[len(line)-1] == '}' }
