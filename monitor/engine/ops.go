package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/pitwall-tray/pitwall/monitor/panics"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

type handler func(ctx context.Context, in json.RawMessage) (json.RawMessage, error)

// Handle makes perform the answer to an Op. It runs on its caller's goroutine, and reaches the Source's
// state through Do and Current. A panic in it is the Op's error. Only a constructor may call Handle.
func Handle[In, Out any](h *Host, op state.Op[In, Out], perform func(context.Context, In) (Out, error)) {
	h.engine.ops[string(op)] = newHandler(h, op, perform)
}

func newHandler[In, Out any](h *Host, op state.Op[In, Out], perform func(context.Context, In) (Out, error)) handler {
	return func(ctx context.Context, args json.RawMessage) (json.RawMessage, error) {
		var in In
		if err := json.Unmarshal(args, &in); err != nil {
			return nil, fmt.Errorf("%s: %w", op, err)
		}
		var out Out
		ctx = h.reporting(ctx)
		err := panics.Catch(ctx, func() (err error) {
			out, err = perform(ctx, in)
			return err
		})
		if err != nil {
			return nil, err
		}
		return json.Marshal(out)
	}
}

// Intercept has a Source see an Op before the one that Handles it, which it reaches through here.
// Only a constructor may call it.
func Intercept[In, Out any](h *Host, op state.Op[In, Out], perform func(ctx context.Context, in In, here func(In) (Out, error)) (Out, error)) {
	h.engine.intercepted[string(op)] = newHandler(h, op, func(ctx context.Context, in In) (Out, error) {
		return perform(ctx, in, func(in In) (Out, error) { return op.Call(ctx, uninterrupted{h.engine}, in) })
	})
}

// uninterrupted is an Engine whose Ops go straight to the Sources that Handle them.
type uninterrupted struct{ *Engine }

func (u uninterrupted) Call(ctx context.Context, op string, in json.RawMessage) (json.RawMessage, error) {
	return u.call(ctx, u.ops[op], op, in)
}

// Call performs an Op.
func (e *Engine) Call(ctx context.Context, op string, in json.RawMessage) (json.RawMessage, error) {
	if perform := e.intercepted[op]; perform != nil {
		return e.call(ctx, perform, op, in)
	}
	return e.call(ctx, e.ops[op], op, in)
}

func (e *Engine) call(ctx context.Context, perform handler, op string, in json.RawMessage) (json.RawMessage, error) {
	if perform == nil {
		return nil, fmt.Errorf("unknown request %q", op)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(e.life, cancel)()
	return perform(ctx, in)
}

// newOwnOps answers the Ops on the Engine itself.
func newOwnOps(h *Host, _ struct{}) OnlyOps {
	Handle(h, state.Status, func(ctx context.Context, _ state.None) (*state.Snapshot, error) {
		return h.Refresh(ctx)
	})
	Handle(h, state.OnlyHere, func(ctx context.Context, call state.Button) (json.RawMessage, error) {
		return uninterrupted{h.engine}.Call(ctx, call.Op, call.Args)
	})
	Handle(h, state.Hold, func(ctx context.Context, topic state.Topic) (state.None, error) {
		h.Post(func() { h.engine.held[topic]++ })
		<-ctx.Done()
		h.Post(func() {
			h.engine.held[topic]--
			if h.engine.held[topic] == 0 {
				delete(h.engine.held, topic)
			}
		})
		return state.None{}, nil
	})
	return OnlyOps{}
}

// A publication is a Snapshot, and a channel that is closed when another has taken its place.
type publication struct {
	snap     *state.Snapshot
	replaced chan struct{}
}

func (e *Engine) publish(snap *state.Snapshot) {
	last := e.latest.Load()
	if reflect.DeepEqual(last.snap, snap) {
		return
	}
	e.latest.Store(&publication{snap: snap, replaced: make(chan struct{})})
	close(last.replaced)
}

// Watch follows the Snapshots.
func (e *Engine) Watch(ctx context.Context, show func(*state.Snapshot)) error {
	e.post(func() { e.active = true })
	for {
		latest := e.latest.Load()
		if latest.snap != nil {
			show(latest.snap)
		}
		select {
		case <-latest.replaced:
		case <-ctx.Done():
			return ctx.Err()
		case <-e.life.Done():
			return ErrStopped
		}
	}
}
