package tray

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/system"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	// earlyExit is how long Open waits for a window that cannot start, as when a library is missing.
	earlyExit = 150 * time.Millisecond
	// farewell is how long a window gets to take a line, and to end once it is told to.
	farewell = 2 * time.Second
	// keptOutput is how much of the end of a window's error output is kept.
	keptOutput = 16 << 10
)

// window is the pitwall-window process, if there is one. It may end at any time.
type window struct {
	address string
	// ended gets how each process ended, unless Open has returned that already.
	ended chan error

	mu      sync.Mutex
	running *child
	closed  bool
}

type child struct {
	views *os.File
	kill  func()
	done  chan struct{}
	err   error // set before done is closed
}

func newWindow(address string) *window { return &window{address: address, ended: make(chan error, 1)} }

// Open raises the window at view, starting it if need be.
func (w *window) Open(view state.View) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.closed:
		return errors.New("the tray is quitting")
	case !desktop.HasDisplay():
		return errors.New(words.NoDisplay + ": run `pitwall quit`, and start Pitwall from your desktop")
	case w.running != nil && w.running.send(view) == nil:
		return nil
	case w.running != nil:
		w.running.kill()
	}
	started, err := start(w.address)
	if err != nil {
		return err
	}
	w.running = started
	_ = started.send(view) // If it has ended already, how it ended says more.
	select {
	case <-started.done:
		if started.err != nil {
			return fmt.Errorf("the window cannot start: %w", started.err)
		}
	case <-time.After(earlyExit):
	}
	go func() {
		<-started.done
		select {
		case w.ended <- started.err:
		default:
		}
	}()
	return nil
}

// attend reports each end of the window until ctx ends, and then ends the window.
func (w *window) attend(ctx context.Context, ended func(error)) {
	for ctx.Err() == nil {
		select {
		case err := <-w.ended:
			ended(err)
		case <-ctx.Done():
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed = true; w.running != nil {
		_ = w.running.views.Close()
		defer time.AfterFunc(farewell, w.running.kill).Stop()
		<-w.running.done
	}
}

func start(address string) (*child, error) {
	program, err := desktop.WindowProgram()
	if err != nil {
		return nil, errors.New(words.NoWindowProgram.Text + ". " + words.NoWindowProgram.Remedy)
	}
	input, views, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer input.Close()
	ctx, kill := context.WithCancel(context.Background())
	var output tail
	cmd := system.Command(ctx, program, address)
	// WaitDelay: a browser that the window opened holds its error output for much longer.
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = input, &output, 50*time.Millisecond
	if err := cmd.Start(); err != nil {
		kill()
		_ = views.Close()
		return nil, fmt.Errorf("the window cannot start: %w", err)
	}
	c := &child{views: views, kill: kill, done: make(chan struct{})}
	go func() {
		defer close(c.done)
		defer kill()
		err := cmd.Wait()
		_ = views.Close()
		if err != nil && !cmd.ProcessState.Success() && ctx.Err() == nil {
			slog.Error("the window failed", "error", err, "output", output.fromCause())
			cause, _, _ := strings.Cut(output.fromCause(), "\n")
			c.err = errors.New(words.Join(redact.Line(cause, 300), err.Error()))
		}
	}()
	return c, nil
}

func (c *child) send(view state.View) error {
	_ = c.views.SetWriteDeadline(time.Now().Add(farewell)) // Windows has none for a pipe.
	return json.NewEncoder(c.views).Encode(view)
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(len(*t)-keptOutput, 0):]
	return len(p), nil
}

// fromCause gives the output from the panic on, or else its last line.
func (t tail) fromCause() string {
	text := bytes.TrimSpace(t)
	at := bytes.Index(text, []byte("panic: "))
	if at < 0 {
		at = bytes.LastIndexByte(text, '\n') + 1
	}
	return string(text[at:])
}
