package config

import (
	"bytes"
	"runtime"
	"strings"
	"time"

	"github.com/natefinch/atomic"
)

// readerPatience is how long a reader may keep a file from being replaced.
const readerPatience = 2 * time.Second

// replace puts a new file at path in one step.
func replace(path string, content []byte) error {
	write := func() error { return atomic.WriteFile(path, bytes.NewReader(content)) }
	if runtime.GOOS == "windows" {
		return outlastReader(write, readerPatience)
	}
	return write()
}

// outlastReader tries a write again while its last step fails. Windows replaces no file that is open,
// be it in Claude Code, in a virus scanner or in another Pitwall.
func outlastReader(write func() error, patience time.Duration) error {
	deadline := time.Now().Add(patience)
	for pause := time.Millisecond; ; pause *= 2 {
		err := write()
		isLastStep := err != nil && strings.HasPrefix(err.Error(), "cannot replace") // atomic keeps only the cause's text.
		if !isLastStep || time.Now().After(deadline) {
			return err
		}
		time.Sleep(min(pause, patience/10))
	}
}
