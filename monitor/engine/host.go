package engine

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/panics"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// faultShownFor is how long a panic stands as a Problem after it last happened.
const faultShownFor = 10 * time.Minute

// A Source keeps one part of the Snapshot.
type Source interface {
	// Step writes the part into snap, which already holds those of the Sources before it. It runs on
	// the owner and must not block. What it puts in a Snapshot it must never change afterwards.
	Step(now time.Time, snap *state.Snapshot)
}

// OnlyOps is embedded by a Source that answers Ops, and has no part of the Snapshot.
type OnlyOps struct{}

// Step does nothing.
func (OnlyOps) Step(time.Time, *state.Snapshot) {}

// A Host is the Engine as one Source sees it. What goes wrong in anything that the Source runs
// through its Host is reported under the Source's name. Each method says who may call it.
type Host struct {
	engine *Engine
	name   string
	source Source
	jobs   []*Job
	fault  atomic.Pointer[fault]
	// troubled is set if the last step added a Problem.
	troubled bool
}

// A fault is the Source's latest panic.
type fault struct {
	text string
	at   time.Time
}

// Add makes a Source from what it needs, and steps it after all that were added before.
func Add[Needs any, S Source](e *Engine, name string, newSource func(*Host, Needs) S, needs Needs) S {
	host := &Host{engine: e, name: name}
	source := newSource(host, needs)
	host.source = source
	e.hosts = append(e.hosts, host)
	return source
}

func (h *Host) step(now time.Time, snap *state.Snapshot) {
	earlier := len(snap.Problems)
	defer func() { h.troubled = len(snap.Problems) > earlier }()
	h.catch(func() { h.source.Step(now, snap) })
	for _, job := range h.jobs {
		if job.err != nil && job.Problem != nil {
			AddProblem(snap, job.Problem(job.err))
		}
	}
	if last := h.fault.Load(); last != nil && !Elapsed(now, last.at, faultShownFor) {
		AddProblem(snap, state.Problem{
			Source: h.name, Text: "Pitwall passed over something in " + h.name + " that it could not handle: " + last.text,
			Remedy: "Its figures may be incomplete. The log has the details; updating Pitwall may mend it.",
		})
	}
}

// AddProblem adds a Problem that the Snapshot does not have yet.
func AddProblem(snap *state.Snapshot, problem state.Problem) {
	if !slices.Contains(snap.Problems, problem) {
		snap.Problems = append(snap.Problems, problem)
	}
}

// reporting has every panic that is caught under the returned context reported as the Source's.
func (h *Host) reporting(ctx context.Context) context.Context {
	return panics.WithReporter(ctx, func(caught *panics.Error) {
		latest := &fault{text: redact.Line(fmt.Sprint(caught.Value), 200), at: h.Now()}
		last := h.fault.Swap(latest)
		// A fault that comes at every step or on every line is logged once, and does not spin the owner.
		if last == nil || last.text != latest.text || Elapsed(latest.at, last.at, faultShownFor) {
			slog.Error("a source has failed", "source", h.name, "error", caught, "stack", caught.Stack)
			h.engine.wake()
		}
	})
}

func (h *Host) catch(work func()) {
	_ = panics.Catch(h.reporting(h.engine.life), func() error { // It has been reported.
		work()
		return nil
	})
}

// Now is the clock. Any goroutine may call it.
func (h *Host) Now() time.Time { return h.engine.Now() }

// Watching reports whether the Engine keeps watching, or serves one command. Any goroutine may call it.
func (h *Host) Watching() bool { return h.engine.Watching }

// Backend performs the Ops of all Sources. The owner may not use it.
func (h *Host) Backend() state.Backend { return h.engine }

// Latest is the Snapshot that was published last, or nil. Any goroutine may call it.
func (h *Host) Latest() *state.Snapshot { return h.engine.latest.Load().snap }

// FreeMemorySoon says that much memory has just been used. A tray at rest would hold on to it for
// minutes. Any goroutine may call it.
func (h *Host) FreeMemorySoon() {
	if h.Watching() {
		h.engine.freeing.Reset(freeAfter)
	}
}

// WakeAt asks for a step at that time. Zero asks for none. Only Step may call it.
func (h *Host) WakeAt(at time.Time) {
	if !at.IsZero() && at.Before(h.engine.wakeAt) {
		h.engine.wakeAt = at
	}
}

// Showing reports whether a surface holds the topic. Only the owner may call it.
func (h *Host) Showing(topic state.Topic) bool { return h.engine.held[topic] > 0 }

// Asked reports whether an Op waits for a Snapshot. Only the owner may call it.
func (h *Host) Asked() bool { return len(h.engine.waiting) > 0 }

// OnClose has finish run when the Engine has stopped and all its work has ended. Only a constructor may call it.
func (h *Host) OnClose(finish func()) {
	h.engine.closers = append(h.engine.closers, func() { h.catch(finish) })
}

// Go runs work that lasts, such as waiting for a child process. Its context ends with the Engine, and
// Close waits for it. Only a constructor or the owner may call it.
func (h *Host) Go(work func(ctx context.Context)) {
	h.engine.workers.Go(func() {
		h.catch(func() { work(h.reporting(h.engine.life)) })
	})
}

// Post has the owner run apply and then a step. The owner may not call it.
func (h *Host) Post(apply func()) {
	h.engine.post(func() { h.catch(apply) })
}

// Wake has the owner take a step. Any goroutine may call it.
func (h *Host) Wake() { h.engine.wake() }

// Do is Post that waits for apply to have run. The owner may not call it.
func (h *Host) Do(apply func()) error {
	done := make(chan error, 1)
	h.engine.post(func() {
		done <- panics.Catch(h.reporting(h.engine.life), func() error {
			apply()
			return nil
		})
	})
	select {
	case err := <-done:
		return err
	case <-h.engine.life.Done():
		return ErrStopped
	}
}

// Current gives a Snapshot made after the call, once the Awaited Jobs have ended. It runs the given
// Jobs first, for a caller who cannot wait for a hint. The owner may not call it.
func (h *Host) Current(ctx context.Context, first ...*Job) (*state.Snapshot, error) {
	return h.engine.await(ctx, func() {
		for _, job := range first {
			job.WantNow()
		}
	})
}

// Refresh is Current that first runs the Refreshed Jobs of every Source. The owner may not call it.
func (h *Host) Refresh(ctx context.Context) (*state.Snapshot, error) {
	return h.engine.await(ctx, func() {
		for _, host := range h.engine.hosts {
			for _, job := range host.jobs {
				if job.Refreshed {
					job.WantNow()
				}
			}
		}
	})
}

func (e *Engine) await(ctx context.Context, prepare func()) (*state.Snapshot, error) {
	answer := make(chan *state.Snapshot, 1)
	e.post(func() {
		prepare()
		e.active = true
		e.waiting = append(e.waiting, answer)
	})
	select {
	case snap := <-answer:
		return snap, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-e.life.Done():
		return nil, ErrStopped
	}
}
