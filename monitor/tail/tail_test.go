package tail

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// tail collects the lines that a Follower is given.
type tail struct {
	path     string
	cursor   Cursor
	lines    []string
	restarts int
	wants    func([]byte) bool
}

type fataler interface{ Fatal(...any) }

func (l *tail) write(t fataler, mode int, text string) {
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|mode, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Close()); err != nil {
		t.Fatal(err)
	}
}

func (l *tail) append(t *testing.T, text string) {
	t.Helper()
	l.write(t, os.O_APPEND, text)
	l.follow(t)
}

func (l *tail) follow(t interface {
	fataler
	Context() context.Context
},
) {
	var err error
	l.cursor, err = Follower{
		Wants:   l.wants,
		Line:    func(line []byte, _ int64) error { l.lines = append(l.lines, string(line)); return nil },
		Restart: func() { l.lines, l.restarts = nil, l.restarts+1 },
	}.Follow(t.Context(), l.path, l.cursor)
	if err != nil {
		t.Fatal(err)
	}
}

func (l *tail) expect(t *testing.T, skipped int64, lines ...string) {
	t.Helper()
	if !slices.Equal(l.lines, lines) || l.cursor.Skipped != skipped {
		t.Fatalf("got %.60q with %d skipped, want %.60q with %d", l.lines, l.cursor.Skipped, lines, skipped)
	}
}

func newTail(t *testing.T) *tail { return &tail{path: filepath.Join(t.TempDir(), "a.jsonl")} }

func TestHalfWrittenLineWaits(t *testing.T) {
	l := newTail(t)
	l.append(t, `{"a":1}`+"\n"+`{"b":{"n":12}`)
	l.expect(t, 0, `{"a":1}`)
	l.append(t, "}\n")
	l.expect(t, 0, `{"a":1}`, `{"b":{"n":12}}`)
}

func TestLinesAsEditorsSaveThem(t *testing.T) {
	l := newTail(t)
	l.append(t, "\ufeff{\"a\":1}\r\n\r\n  {\"b\":2}")
	l.expect(t, 0, `{"a":1}`, `{"b":2}`)
	l.append(t, "\n")
	l.expect(t, 0, `{"a":1}`, `{"b":2}`)
}

func TestCorruptLineCostsOnlyItself(t *testing.T) {
	l := newTail(t)
	l.append(t, "{\"a\":1}\n\x00\x00 rubbish\n{\"cut\":\n{\"b\":2}\n")
	l.expect(t, 2, `{"a":1}`, `{"b":2}`)
}

func TestFileThatShrinksOrIsReplacedIsReadAnew(t *testing.T) {
	l := newTail(t)
	l.append(t, "{\"a\":1}\n{\"b\":2}\n")
	l.write(t, os.O_TRUNC, "{\"c\":3}\n")
	l.follow(t)
	l.expect(t, 0, `{"c":3}`)

	l.write(t, os.O_TRUNC, "{\"d\":4}\n{\"e\":5}\n") // It has grown past the old offset.
	l.follow(t)
	l.expect(t, 0, `{"d":4}`, `{"e":5}`)
}

func TestFiftyMegabyteLineReads(t *testing.T) {
	l := newTail(t)
	long := `{"text":"` + strings.Repeat("x", 50<<20) + `"}`
	l.append(t, long[:30<<20])
	l.expect(t, 0)
	l.append(t, long[30<<20:]+"\n{\"a\":1}\n")
	l.expect(t, 0, long, `{"a":1}`)
}

func TestLineOverTheLimitIsSkippedAndCounted(t *testing.T) {
	l := newTail(t)
	l.write(t, 0, `{"text":"`)
	if err := os.Truncate(l.path, MaxLine+1); err != nil {
		t.Fatal(err)
	}
	l.append(t, "\"}\n{\"a\":1}\n")
	l.expect(t, 1, `{"a":1}`)
}

func TestMarkerAcrossTwoChunksIsFound(t *testing.T) {
	for pad := chunkSize - 24; pad < chunkSize; pad++ {
		l := newTail(t)
		l.wants = func(text []byte) bool { return bytes.Contains(text, []byte("the-marker")) }
		wanted := `{"a":"` + strings.Repeat("x", pad) + `the-marker"}`
		l.append(t, `{"a":"`+strings.Repeat("y", 2*chunkSize)+"\"}\n"+wanted+"\n")
		l.expect(t, 0, wanted)
	}
}

func TestAnyCutOfTheSameBytesGivesTheSameLines(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		l := &tail{path: filepath.Join(dir, "a.jsonl")}
		l.write(t, os.O_TRUNC, "")
		var want []string
		for _, size := range rapid.SliceOfN(rapid.SampledFrom([]int{0, 40, 5000, chunkSize - 15, chunkSize - 14, chunkSize - 13, 2 * chunkSize}), 1, 5).Draw(t, "sizes") {
			want = append(want, `{"a":{"b":"`+strings.Repeat("x", size)+`"}}`)
		}
		for rest := strings.Join(want, "\n") + "\n"; rest != ""; {
			cut := rapid.IntRange(1, len(rest)).Draw(t, "cut")
			if rapid.Bool().Draw(t, "near a line's end") {
				cut = max(strings.IndexByte(rest, '\n')+1-rapid.IntRange(0, 3).Draw(t, "short by"), 1)
			}
			l.write(t, os.O_APPEND, rest[:cut])
			l.follow(t)
			rest = rest[cut:]
		}
		if !slices.Equal(l.lines, want) || l.cursor.Skipped != 0 {
			t.Fatalf("got %d lines and %d skipped, want %d and none", len(l.lines), l.cursor.Skipped, len(want))
		}
	})
}

func TestAFullFollowerStopsBeforeTheNextLineAndGoesOnFromThere(t *testing.T) {
	l := newTail(t)
	l.write(t, 0, "{\"a\":1}\n{\"b\":2}\n{\"c\":3}\n")
	var err error
	l.cursor, err = Follower{
		Line: func(line []byte, _ int64) error {
			l.lines = append(l.lines, string(line))
			return nil
		},
		Full: func() bool { return len(l.lines) == 1 },
	}.Follow(t.Context(), l.path, Cursor{})
	if err != nil || !l.cursor.Unfinished {
		t.Fatalf("got %+v, %v; want an unfinished cursor", l.cursor, err)
	}
	l.expect(t, 0, `{"a":1}`)
	l.follow(t)
	l.expect(t, 0, `{"a":1}`, `{"b":2}`, `{"c":3}`)
}
