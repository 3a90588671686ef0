package machine

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// updateGap spaces out the updates of a busy machine.
	updateGap = 100 * time.Millisecond
	// abandonedAfter ends a link whose near end has gone without hanging up, as a laptop that sleeps does.
	abandonedAfter = 6 * pingEvery
)

// A server is the far end of one link.
type server struct {
	backend state.Backend
	now     func() time.Time
	out     lineWriter
	// calls holds the way to cancel each call that is under way, by its ID.
	calls sync.Map
}

// Serve is the far end of a link: it answers for the backend until the input or ctx ends, or the
// backend goes away. It offers only the Ops that are routed to other machines, and never acts as the
// user, so a prompt cannot be answered through it.
func Serve(ctx context.Context, backend state.Backend, now func() time.Time, in io.Reader, out io.Writer) error {
	hello, _ := json.Marshal(greeting{Protocol: protocol, Oldest: oldestProtocol, Version: pitwall.App().Version}) // It always encodes.
	if _, err := fmt.Fprintf(out, "\n%s%s\n", greetingMark, hello); err != nil {
		return err
	}
	s := &server{backend: backend, now: now, out: lineWriter{out: out}}
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	silence := time.AfterFunc(abandonedAfter, func() { end(io.EOF) })
	defer silence.Stop()

	// A read of the input cannot be cancelled, so it runs apart from the wait for the end.
	go func() {
		for lines := bufio.NewReader(in); ; {
			var req request
			if err := readValue(lines, &req); err != nil {
				end(err)
				return
			}
			silence.Reset(abandonedAfter)
			s.take(ctx, req, end)
		}
	}()
	<-ctx.Done()
	if err := context.Cause(ctx); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (s *server) take(ctx context.Context, req request, end func(error)) {
	if req.Cancel {
		call, _ := s.calls.Load(req.ID)
		if cancel, known := call.(context.CancelFunc); known {
			cancel()
		}
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	s.calls.Store(req.ID, cancel)
	go func() {
		defer s.calls.Delete(req.ID)
		defer cancel()
		if req.Op == opWatch {
			end(s.watch(ctx, req.ID))
		} else if err := s.answer(ctx, req); err != nil {
			end(err)
		}
	}()
}

// answer fails only if the link has.
func (s *server) answer(ctx context.Context, req request) error {
	result, err := s.perform(ctx, req)
	if err != nil {
		return s.out.write(frame{ID: req.ID, Error: err.Error()})
	}
	err = s.out.write(frame{ID: req.ID, Result: result})
	if errors.Is(err, errTooLarge) {
		return s.out.write(frame{ID: req.ID, Error: "the answer is too large to send; ask on that machine itself"})
	}
	return err
}

func (s *server) perform(ctx context.Context, req request) (json.RawMessage, error) {
	switch {
	case req.Op == string(opClock):
		// A monitor that is frozen must make the link seem so, or its sessions would stand still and pass for live.
		if _, err := state.Settings.Call(ctx, s.backend, state.None{}); err != nil {
			return nil, err
		}
		return json.Marshal(s.now())
	case !slices.Contains(servedOps(), req.Op):
		return nil, fmt.Errorf("its Pitwall %s does not take the request %q from another machine", pitwall.App().Version, req.Op)
	default:
		return state.OnlyHere.Call(ctx, s.backend, state.Button{Op: req.Op, Args: req.Args})
	}
}

func (s *server) watch(ctx context.Context, id int64) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var sent parts
	fail(s.backend.Watch(ctx, func(snap *state.Snapshot) {
		latest := partsOf(snap.Here())
		changes := sent.changesTo(latest)
		sent = latest
		if changes == nil {
			return
		}
		if err := s.out.write(frame{ID: id, Update: changes}); err != nil {
			fail(err)
		}
		time.Sleep(updateGap)
	}))
	return context.Cause(ctx)
}
