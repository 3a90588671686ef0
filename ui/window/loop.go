package window

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// untilNext is the wait for the next multiple of a period.
func untilNext(period time.Duration) time.Duration {
	return time.Until(time.Now().Truncate(period).Add(period))
}

// follow hands each event to the UI thread and waits for it, so that none pile up there.
//
// Any change repaints the whole window, so timers, avatars and Snapshots share one clock. It
// beats each second, and at the next kit.Frame when there is a Snapshot or something moves.
func (w *Window) follow(ctx context.Context, views <-chan state.View, quit func()) {
	var latest atomic.Pointer[state.Snapshot]
	first, lost := make(chan struct{}, 1), make(chan error, 1)
	go func() {
		announce := sync.OnceFunc(func() { first <- struct{}{} })
		lost <- w.backend.Watch(ctx, func(snap *state.Snapshot) {
			latest.Store(snap)
			announce()
			w.wake()
		})
	}()
	clock := time.NewTimer(untilNext(time.Second))
	defer clock.Stop()
	for hurried := false; ; {
		var event func()
		select {
		case <-w.hurry:
			if !hurried {
				hurried = true
				clock.Reset(untilNext(kit.Frame))
			}
			continue
		case <-clock.C:
			hurried = false
			clock.Reset(untilNext(time.Second))
			event = func() { w.beat(latest.Swap(nil)) }
		case <-first: // It does not wait for the clock.
			event = func() { w.beat(latest.Swap(nil)) }
		case err := <-lost:
			event = func() { w.lose(err) }
		case view, open := <-views:
			if !open {
				w.post(quit)
				return
			}
			event = func() { w.open(view); w.native.RequestFocus() }
		case <-ctx.Done():
			return
		}
		done := make(chan struct{})
		w.post(func() { event(); close(done) })
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
}

func (w *Window) wake() {
	select {
	case w.hurry <- struct{}{}:
	default:
	}
}

func (w *Window) nextFrame(step func()) {
	w.steps = append(w.steps, step)
	w.wake()
}

// beat does all that is due in one drawing. The Snapshot is nil when there is no new one.
func (w *Window) beat(snap *state.Snapshot) {
	steps := w.steps
	w.steps = nil
	for _, step := range steps {
		step()
	}
	switch {
	case snap != nil && w.lost == nil:
		w.show(snap)
	case w.clock().Unix() != w.now.Unix():
		w.Redraw()
	default:
		w.Repaint()
	}
}
