package programs

import (
	"bytes"
	"sync"
)

// LastOutput keeps the end of what a program prints. Any goroutine may use it.
type LastOutput struct {
	// Keep is about how many bytes.
	Keep int

	mu   sync.Mutex
	text []byte
}

func (t *LastOutput) Write(more []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, more...)
	if len(t.text) > 2*t.Keep {
		// From the start of a line, since half a secret would not be recognised.
		_, rest, _ := bytes.Cut(t.text[len(t.text)-t.Keep:], []byte("\n"))
		t.text = append(t.text[:0], rest...)
	}
	return len(more), nil
}

func (t *LastOutput) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}
