package repo

import (
	"bytes"
	"sync"
)

// A tail keeps the end of what is written to it.
type tail struct {
	keep int

	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(more []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, more...)
	if len(t.text) > 2*t.keep {
		// From the start of a line, since half a secret would not be recognised.
		_, rest, _ := bytes.Cut(t.text[len(t.text)-t.keep:], []byte("\n"))
		t.text = append(t.text[:0], rest...)
	}
	return len(more), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}
