package tray

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/programs"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	// earlyExit is how long Open waits for a window that cannot start, as when a library is missing.
	earlyExit = 150 * time.Millisecond
	// responseTimeout is how long a window gets to read a View, and to end once it is told to.
	responseTimeout = 2 * time.Second
	// keptOutput is about how much of the end of a window's error output is kept.
	keptOutput = 16 << 10
)

// window runs the pitwall-window program, at most one process at a time.
//
// The process reads Views from its standard input, one line of JSON each, and raises itself at each.
// Closing that input tells it to end. It may also end at any time by itself, and the next Open then
// starts another.
type window struct {
	address string
	// ended gets how each process ended, unless Open has returned that already.
	ended chan error

	// current is running, for those who cannot wait for mu.
	current atomic.Pointer[child]

	mu      sync.Mutex
	running *child
	closed  bool
}

// child is one process of the window.
type child struct {
	// views is the process's standard input.
	views *os.File
	pid   int
	kill  func()
	done  chan struct{}
	err   error // set before done is closed
}

func newWindow(address string) *window { return &window{address: address, ended: make(chan error, 1)} }

// Open raises the window at view, starting it if need be.
func (w *window) Open(view state.View) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return errors.New("the tray is quitting")
	}
	if !desktop.HasDisplay() {
		return errors.New(words.NoDisplay + ": run `pitwall quit`, and start Pitwall from your desktop")
	}
	desktop.ShareFocus()
	if w.running != nil {
		if err := w.running.send(view); err == nil {
			go bringForward(w.running.pid)
			return nil
		}
		// It has ended or it is frozen, so another takes its place.
		w.running.kill()
	}
	started, err := start(w.address)
	if err != nil {
		return err
	}
	w.running = started
	w.current.Store(started)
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

// is reports whether a process is the window that runs now.
func (w *window) is(pid int) bool {
	c := w.current.Load()
	if c == nil {
		return false
	}
	select {
	case <-c.done:
		return false
	default:
		return c.pid == pid
	}
}

// supervise reports each end of the window until ctx ends, and then ends the window.
func (w *window) supervise(ctx context.Context, ended func(error)) {
	for ctx.Err() == nil {
		select {
		case err := <-w.ended:
			ended(err)
		case <-ctx.Done():
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	if w.running != nil {
		w.running.stop()
	}
}

// stop tells the process to end, kills it if it does not, and waits for it.
func (c *child) stop() {
	_ = c.views.Close()
	killer := time.AfterFunc(responseTimeout, c.kill)
	defer killer.Stop()
	<-c.done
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
	output := programs.LastOutput{Keep: keptOutput}
	cmd := programs.Command(ctx, program, address)
	cmd.Stdin = input
	cmd.Stderr = &output
	// A browser that the window opened inherits its error output, and Wait would wait for that to close.
	cmd.WaitDelay = 50 * time.Millisecond
	if err := cmd.Start(); err != nil {
		kill()
		_ = views.Close()
		return nil, fmt.Errorf("the window cannot start: %w", err)
	}
	c := &child{views: views, pid: cmd.Process.Pid, kill: kill, done: make(chan struct{})}
	go func() {
		defer close(c.done)
		defer kill()
		err := cmd.Wait()
		_ = views.Close()
		killed := ctx.Err() != nil
		if err != nil && !cmd.ProcessState.Success() && !killed {
			report := fromCause(output.String())
			slog.Error("the window failed", "error", err, "output", report)
			cause, _, _ := strings.Cut(report, "\n")
			c.err = errors.New(words.Join(redact.Line(cause, 300), err.Error()))
		}
	}()
	return c, nil
}

func (c *child) send(view state.View) error {
	_ = c.views.SetWriteDeadline(time.Now().Add(responseTimeout)) // On Windows a pipe takes no deadline.
	return json.NewEncoder(c.views).Encode(view)
}

// fromCause gives the output from the panic on, or else its last line.
func fromCause(output string) string {
	text := strings.TrimSpace(output)
	at := strings.Index(text, "panic: ")
	if at < 0 {
		at = strings.LastIndexByte(text, '\n') + 1
	}
	return text[at:]
}
