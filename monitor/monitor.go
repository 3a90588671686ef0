// Package monitor watches Claude Code and the machine. One goroutine, the owner, holds all state
// and publishes Snapshots. Sources do their slow work beside it, and Ops come in from any surface.
package monitor

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// recheck is the longest wait between two steps. Timers stand still while a machine sleeps, so
// wall-clock deadlines are looked at again this often.
const recheck = 5 * time.Second

// shortestWait keeps a deadline that has passed from spinning the owner.
const shortestWait = 5 * time.Millisecond

var errStopped = errors.New("the monitor has stopped")

// Shell is what the tray does for the Monitor. Notify and Withdraw must not block.
type Shell interface {
	// Notify shows a Notice, in place of any earlier one with its ID.
	Notify(state.Notice)
	Withdraw(id string)
	Open(state.View) error
	Quit()
}

// A source keeps one part of the Snapshot. Its step runs on the owner and must not block. It
// writes its part into snap, which already holds that of the sources before it, and returns its
// next deadline, or zero for none. What it puts in a Snapshot it must never change afterwards.
type source interface {
	step(now time.Time, snap *state.Snapshot) (next time.Time)
}

// Monitor is a state.Backend.
type Monitor struct {
	Options
	ops     map[string]handler
	inbox   chan func()
	life    context.Context //nolint:containedctx // It bounds the background work that steps start.
	stop    context.CancelFunc
	workers sync.WaitGroup
	watcher *watcher
	latest  atomic.Pointer[edition]

	// The owner's own.
	sources []source
	// active is set once there is a use for Snapshots.
	active bool
	jobs   int
	// again is set by a step that told an earlier source something, so that its Snapshot is dropped.
	again   bool
	waiting []chan<- *state.Snapshot
	held    map[state.Topic]int

	settings *settingsSource
	sessions *sessionSource
	history  *historySource
	limits   *limitSource
	bridge   *bridgeSource
	tidy     *tidySource
}

// Start runs a Monitor until Close.
func Start(options Options) *Monitor {
	if options.Now == nil {
		options.Now = words.Now
	}
	m := &Monitor{Options: options, ops: map[string]handler{}, inbox: make(chan func(), 64), held: map[state.Topic]int{}}
	m.life, m.stop = context.WithCancel(context.Background())
	m.active = m.resident()
	m.latest.Store(&edition{replaced: make(chan struct{})})
	m.watcher = newWatcher(m)
	m.handleOwn()

	m.tidy = &tidySource{m: m}
	m.settings = newSettingsSource(m)
	m.sessions = newSessionSource(m)
	m.history = newHistorySource(m)
	m.limits = newLimitSource(m)
	m.handleQueries()
	m.bridge = newBridgeSource(m)
	m.sources = []source{
		m.settings, m.sessions, m.history, m.bridge, m.limits,
		newSystemSource(m), newRepoSource(m), newMemorySource(m), newReviewSource(m), newDesktopSource(m),
		newAlertSource(m), newBandSource(m, m.bridge), m.tidy,
	}
	m.workers.Go(m.run)
	return m
}

// Close stops the Monitor and waits for its work to end.
func (m *Monitor) Close() {
	m.stop()
	m.workers.Wait()
	m.history.ledger.Close()
}

// resident reports whether this is the tray's Monitor.
func (m *Monitor) resident() bool { return m.Shell != nil }

func (m *Monitor) run() {
	timer := time.NewTimer(recheck)
	defer timer.Stop()
	for {
		if m.active {
			timer.Reset(m.step())
		}
		select {
		case <-m.life.Done():
			return
		case <-timer.C:
		case apply := <-m.inbox:
			apply()
			for range len(m.inbox) {
				(<-m.inbox)()
			}
		}
	}
}

// step builds and publishes a Snapshot, and returns the time to wait for the next.
func (m *Monitor) step() time.Duration {
	now := m.Now()
	snap := &state.Snapshot{Demo: m.Demo}
	next := now.Add(recheck)
	for _, s := range m.sources {
		next = sooner(next, s.step(now, snap))
	}
	if m.again {
		m.again = false
		return 0
	}
	if m.jobs == 0 || m.resident() && m.sessions.listed {
		m.publish(snap)
	}
	if m.jobs == 0 || m.resident() && m.sessions.settled() && m.history.settled() && m.bridge.settled() && m.limits.settled() {
		for _, waiter := range m.waiting {
			waiter <- snap
		}
		m.waiting = nil
	}
	return max(next.Sub(now), shortestWait)
}

// sooner picks the earlier of two deadlines, where zero is none.
func sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// due reports whether that long has passed since last, or the clock was set back as far.
func due(now, last time.Time, every time.Duration) bool { return now.Sub(last).Abs() >= every }

// background runs work beside the owner, then what work returns on the owner, and then a step.
// Only the owner may call it. A command's Snapshot waits for all such work.
func (m *Monitor) background(work func(ctx context.Context) (apply func())) {
	m.jobs++
	m.workers.Go(func() {
		apply := work(m.life)
		m.post(func() {
			m.jobs--
			apply()
		})
	})
}

// post has the owner run apply and then a step. The owner itself may not call it.
func (m *Monitor) post(apply func()) {
	select {
	case m.inbox <- apply:
	case <-m.life.Done():
	}
}

// do is post that waits for apply to have run.
func (m *Monitor) do(apply func()) error {
	done := make(chan struct{})
	m.post(func() {
		apply()
		close(done)
	})
	select {
	case <-done:
		return nil
	case <-m.life.Done():
		return errStopped
	}
}

// current returns a Snapshot made after the call, with the live sessions read.
func (m *Monitor) current(ctx context.Context) (*state.Snapshot, error) {
	answer := make(chan *state.Snapshot, 1)
	m.post(func() {
		m.active, m.waiting = true, append(m.waiting, answer)
		m.limits.asOf = time.Time{}
	})
	select {
	case snap := <-answer:
		return snap, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-m.life.Done():
		return nil, errStopped
	}
}
