package machine

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// serveScript finds Pitwall where the PATH of a login with no terminal does not look. It says so with
// a mark of its own if there is none, or only one from before `serve`.
const serveScript = `PATH="$HOME/.local/bin:$PATH:$HOME/go/bin:/opt/homebrew/bin:/usr/local/bin"; ` +
	`pitwall serve --help >/dev/null 2>&1 </dev/null && exec pitwall serve; echo "` + greetingMark + absentMark + `$(uname -sm)"; exit`

const absentMark = "absent "

// An absentError is a machine that can be reached, and has no Pitwall that serves.
type absentError struct {
	// system is what `uname -sm` prints there.
	system string
}

func (absentError) Error() string { return "it has no Pitwall, or only an old one" }

// A conn is the near end of one link, from its greeting until it fails. Any goroutine may use it.
type conn struct {
	child   *child
	version string
	// throughShell is set if `pitwall` was not on the far end's PATH.
	throughShell bool
	out          lineWriter
	lastID       atomic.Int64
	// calls holds what takes the frames of each call that is under way, by its ID.
	calls sync.Map
	// life ends with the link, and its cause says why.
	life context.Context //nolint:containedctx // It bounds every call.
	end  context.CancelCauseFunc
}

// dial starts `pitwall serve` behind the prefix. The link lasts until ctx ends or the conn is closed.
func dial(ctx context.Context, p prefix, throughShell bool) (*conn, error) {
	script := ""
	args := []string{"pitwall", "serve"}
	if throughShell {
		script = serveScript
		args = []string{"sh"}
	}
	far, line, err := p.open(ctx, greetingMark, script, args...)
	if err != nil && !throughShell && troubleOf(err).notRun && ctx.Err() == nil {
		return dial(ctx, p, true)
	}
	if err != nil {
		return nil, err
	}
	hello, err := readGreeting(line)
	if err != nil {
		far.stop()
		return nil, err
	}
	c := &conn{child: far, version: hello.Version, throughShell: throughShell, out: lineWriter{out: far.in}}
	c.life, c.end = context.WithCancelCause(ctx)
	context.AfterFunc(c.life, func() { far.stop() }) // That also frees a write that a hung link has blocked.
	go func() { c.end(c.read()) }()
	return c, nil
}

// close waits for the child to have ended.
func (c *conn) close() {
	c.end(errors.New("the link was closed"))
	c.child.stop()
}

func (c *conn) read() error {
	for {
		var f frame
		err := readValue(c.child.out, &f)
		if errors.Is(err, io.EOF) {
			return errors.New("the connection was lost")
		}
		if err != nil {
			return err
		}
		c.deliver(f)
	}
}

// Call performs an Op there. Its result has yet to be adopted.
func (c *conn) Call(ctx context.Context, op string, args json.RawMessage) (json.RawMessage, error) {
	return c.request(ctx, request{Op: op, Args: args}, func(*update) {})
}

// request sends a request and waits for its last frame. Updates go to take, and nothing is read meanwhile.
func (c *conn) request(ctx context.Context, req request, take func(*update)) (json.RawMessage, error) {
	req.ID = c.lastID.Add(1)
	last := make(chan frame, 1)
	c.calls.Store(req.ID, func(f frame) {
		if f.Update != nil {
			take(f.Update)
			return
		}
		last <- f
	})
	defer c.calls.Delete(req.ID)

	// The caller must not wait on a link that hangs with its pipe full, so writes run apart from it.
	written := make(chan struct{})
	go func() {
		defer close(written)
		if errors.Is(c.out.write(req), errTooLarge) { // Any other failure ends the link.
			c.deliver(frame{ID: req.ID, Error: "that is too large to send"})
		}
	}()
	select {
	case f := <-last:
		if f.Error != "" {
			return nil, errors.New(redact.Line(f.Error, 400))
		}
		return f.Result, nil
	case <-ctx.Done():
		go func() {
			<-written
			_ = c.out.write(request{ID: req.ID, Cancel: true}) // If the link is down, so is the call.
		}()
		return nil, ctx.Err()
	case <-c.life.Done():
		return nil, context.Cause(c.life)
	}
}

func (c *conn) deliver(f frame) {
	lookUp := c.calls.Load
	if f.Update == nil {
		lookUp = c.calls.LoadAndDelete
	}
	call, _ := lookUp(f.ID)
	if take, awaited := call.(func(frame)); awaited {
		take(f)
	}
}

// Watch is not offered, since the far end sends views and no Snapshots.
func (*conn) Watch(context.Context, func(*state.Snapshot)) error { return errors.ErrUnsupported }

const (
	// pingEvery and pingTime bound how long a link that hangs can seem alive.
	pingEvery = 20 * time.Second
	pingTime  = 15 * time.Second
	// maxAhead keeps a shifted time within what a Duration and JSON can hold.
	maxAhead = 50 * 365 * 24 * time.Hour
)

var errSilent = errors.New("it has stopped answering")

// readClock gives how far the far end's clock is ahead of ours, give or take the doubt.
func (c *conn) readClock(ctx context.Context, now func() time.Time) (ahead, doubt time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, pingTime)
	defer cancel()
	before := now().Round(0) // By the wall clock, so that a sleep in between counts as doubt.
	there, err := opClock.Call(ctx, c, state.None{})
	if errors.Is(err, context.DeadlineExceeded) {
		return 0, 0, errSilent
	}
	doubt = now().Round(0).Sub(before).Abs() / 2
	return min(max(there.Sub(before.Add(doubt)), -maxAhead), maxAhead), doubt, err
}

func readGreeting(line []byte) (hello greeting, err error) {
	if system, isAbsent := strings.CutPrefix(string(line), absentMark); isAbsent {
		return hello, absentError{system: redact.Line(system, 60)}
	}
	if json.Unmarshal(line, &hello) != nil {
		return hello, errors.New("it sent a greeting that Pitwall cannot read")
	}
	hello.Version = redact.Line(hello.Version, 40)
	return hello, hello.check()
}
