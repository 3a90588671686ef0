package monitor

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type handler func(ctx context.Context, in json.RawMessage) (json.RawMessage, error)

// handle makes perform the answer to an Op. It runs on its caller's goroutine, and reaches the
// owner's state through Monitor.do and Monitor.current. Only a source's constructor may call handle.
func handle[In, Out any](m *Monitor, op state.Op[In, Out], perform func(context.Context, In) (Out, error)) {
	m.ops[string(op)] = func(ctx context.Context, args json.RawMessage) (json.RawMessage, error) {
		var in In
		if err := json.Unmarshal(args, &in); err != nil {
			return nil, fmt.Errorf("%s: %w", op, err)
		}
		out, err := perform(ctx, in)
		if err != nil {
			return nil, err
		}
		return json.Marshal(out)
	}
}

// Call performs an Op.
func (m *Monitor) Call(ctx context.Context, op string, in json.RawMessage) (json.RawMessage, error) {
	perform, known := m.ops[op]
	if !known {
		return nil, fmt.Errorf("unknown request %q", op)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(m.life, cancel)()
	return perform(ctx, in)
}

func (m *Monitor) handleOwn() {
	handle(m, state.Status, func(ctx context.Context, _ state.None) (*state.Snapshot, error) {
		return m.status(ctx)
	})
	handle(m, state.Hold, func(ctx context.Context, topic state.Topic) (state.None, error) {
		m.post(func() { m.held[topic]++ })
		<-ctx.Done()
		m.post(func() {
			if m.held[topic]--; m.held[topic] == 0 {
				delete(m.held, topic)
			}
		})
		return state.None{}, nil
	})
}

// status is current with nothing left to a hint, and with today's cost and the limits read.
func (m *Monitor) status(ctx context.Context) (*state.Snapshot, error) {
	m.post(func() {
		m.sessions.hurry()
		m.bridge.hurry()
		if !m.resident() {
			m.history.sweepSoon()
		}
	})
	return m.current(ctx)
}

// showing reports whether something holds the topic. Only the owner may call it.
func (m *Monitor) showing(topic state.Topic) bool { return m.held[topic] > 0 }

// An edition is a published Snapshot.
type edition struct {
	snap     *state.Snapshot
	replaced chan struct{}
}

func (m *Monitor) publish(snap *state.Snapshot) {
	if last := m.latest.Load(); !reflect.DeepEqual(last.snap, snap) {
		m.latest.Store(&edition{snap: snap, replaced: make(chan struct{})})
		close(last.replaced)
	}
}

// Watch follows the Snapshots.
func (m *Monitor) Watch(ctx context.Context, show func(*state.Snapshot)) error {
	m.post(func() { m.active = true })
	for {
		latest := m.latest.Load()
		if latest.snap != nil {
			show(latest.snap)
		}
		select {
		case <-latest.replaced:
		case <-ctx.Done():
			return ctx.Err()
		case <-m.life.Done():
			return errStopped
		}
	}
}
