// Package engine runs the monitor. It knows nothing of what is monitored: it steps Sources in order on
// one goroutine, runs their Jobs beside it, publishes Snapshots and answers Ops.
package engine

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// Recheck is the longest wait between two steps. Timers stand still while a machine sleeps, so
	// wall-clock deadlines are looked at again this often.
	Recheck = 5 * time.Second
	// shortestWait keeps a deadline that has passed from spinning the owner.
	shortestWait = 5 * time.Millisecond
	// freeAfter is how long after a burst of work its memory is kept, in case another follows.
	freeAfter = 3 * time.Second
)

// ErrStopped is given to all that waits on an Engine that has been closed.
var ErrStopped = errors.New("the monitor has stopped")

// Options say how an Engine runs.
type Options struct {
	// Watching keeps the Snapshot up to date until Close. Without it the Engine serves one command:
	// it steps only once a Snapshot is asked for, watches no file and runs no Job by the clock.
	Watching bool
	// Now is the clock.
	Now func() time.Time
}

// An Engine is a state.Backend that is made of Sources.
//
// One goroutine, the owner, holds all their state, so none of it needs a lock. After each event, and
// at least every Recheck, the owner makes an empty Snapshot and has each Source fill in its part, in
// the order in which they were added. It publishes the result if that differs from the last. Data
// flows down only: a Source can use what those before it know, and never waits for one after it.
// Nothing slow runs on the owner. That is a Job's work, or an Op's, and its result comes back through
// the inbox. A panic anywhere in a Source, its Jobs or its Ops becomes a Problem of that Source alone.
type Engine struct {
	Options
	ops, intercepted map[string]handler
	inbox            chan func()
	life             context.Context //nolint:containedctx // It bounds the work that steps start.
	stop             context.CancelFunc
	workers          sync.WaitGroup
	watcher          *watcher
	latest           atomic.Pointer[publication]
	freeing          *time.Timer
	closers          []func()

	// The rest is the owner's own.
	hosts []*Host
	// active is set once there is a use for Snapshots.
	active bool
	// wakeAt is the soonest deadline that the step in hand has been told of.
	wakeAt  time.Time
	waiting []chan<- *state.Snapshot
	held    map[state.Topic]int
}

// New returns an Engine to Add the Sources to, and then to Start.
func New(options Options) *Engine {
	e := &Engine{Options: options, ops: map[string]handler{}, inbox: make(chan func(), 64), held: map[state.Topic]int{}, active: options.Watching}
	e.intercepted = map[string]handler{}
	e.life, e.stop = context.WithCancel(context.Background())
	e.latest.Store(&publication{replaced: make(chan struct{})})
	e.watcher = newWatcher(e, runtime.GOOS)
	e.freeing = time.AfterFunc(freeAfter, freeMemory)
	e.freeing.Stop()
	Add(e, "monitor", newOwnOps, struct{}{})
	return e
}

func freeMemory() {
	runtime.GC() // A pooled buffer outlasts one collection.
	debug.FreeOSMemory()
}

// Start runs the owner until Close.
func (e *Engine) Start() { e.workers.Go(e.run) }

// Close stops the Engine and waits for its work to end.
func (e *Engine) Close() {
	e.stop()
	e.workers.Wait()
	e.freeing.Stop()
	closers := e.closers
	e.closers = nil
	for _, finish := range slices.Backward(closers) {
		finish()
	}
}

func (e *Engine) run() {
	timer := time.NewTimer(Recheck)
	defer timer.Stop()
	for {
		if e.active {
			timer.Reset(e.step())
		}
		select {
		case <-e.life.Done():
			return
		case <-timer.C:
		case apply := <-e.inbox:
			apply()
			for range len(e.inbox) {
				(<-e.inbox)()
			}
		}
	}
}

// step builds and publishes a Snapshot, and returns the time to wait for the next.
func (e *Engine) step() time.Duration {
	now := e.Now()
	e.wakeAt = now.Add(Recheck)
	snap := &state.Snapshot{}
	for _, host := range e.hosts {
		host.step(now, snap)
	}
	if !e.anyJob((*Job).holdsSnapshots) {
		e.publish(snap)
	}
	if len(e.waiting) > 0 && !e.anyJob((*Job).holdsAnswers) {
		for _, waiter := range e.waiting {
			waiter <- snap
		}
		e.waiting = nil
	}
	return max(e.wakeAt.Sub(now), shortestWait)
}

func (e *Engine) anyJob(holds func(*Job) bool) bool {
	return slices.ContainsFunc(e.hosts, func(host *Host) bool { return slices.ContainsFunc(host.jobs, holds) })
}

// post has the owner run apply and then a step. The owner itself may not call it.
func (e *Engine) post(apply func()) {
	select {
	case e.inbox <- apply:
	case <-e.life.Done():
	}
}

// wake has the owner take a step. It never waits, so any goroutine may call it.
func (e *Engine) wake() {
	select {
	case e.inbox <- func() {}:
	default: // A step is due anyway.
	}
}

// Elapsed reports whether that long has passed since last, or the clock was set back as far.
func Elapsed(now, last time.Time, length time.Duration) bool { return now.Sub(last).Abs() >= length }
