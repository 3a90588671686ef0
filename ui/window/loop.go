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

// eventLoop hands each event to the UI thread and waits for it, so that none pile up there.
//
// Any change repaints the whole window, so timers, avatars and Snapshots share one timer. It
// fires each second, and at the next kit.Frame when there is a Snapshot or something moves.
func (w *Window) eventLoop(ctx context.Context, views <-chan state.View, quit func()) {
	var latest atomic.Pointer[state.Snapshot]
	firstSnapshot := make(chan struct{}, 1)
	watchEnded := make(chan error, 1)
	go func() {
		announceFirst := sync.OnceFunc(func() { firstSnapshot <- struct{}{} })
		watchEnded <- w.backend.Watch(ctx, func(snap *state.Snapshot) {
			latest.Store(snap)
			announceFirst()
			w.requestFrame()
		})
	}()
	tick := func() { w.tick(latest.Swap(nil)) }
	timer := time.NewTimer(untilNext(time.Second))
	defer timer.Stop()
	frameScheduled := false
	for {
		var event func()
		select {
		case <-w.frameRequests:
			if !frameScheduled {
				frameScheduled = true
				timer.Reset(untilNext(kit.Frame))
			}
			continue
		case <-timer.C:
			frameScheduled = false
			timer.Reset(untilNext(time.Second))
			event = tick
		case <-firstSnapshot: // It does not wait for the timer.
			event = tick
		case err := <-watchEnded:
			event = func() { w.showWatchError(err) }
		case view, open := <-views:
			if !open {
				w.post(quit)
				return
			}
			event = func() {
				w.open(view)
				w.native.RequestFocus()
			}
		case <-ctx.Done():
			return
		}
		done := make(chan struct{})
		w.post(func() {
			event()
			close(done)
		})
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
}

func (w *Window) requestFrame() {
	select {
	case w.frameRequests <- struct{}{}:
	default:
	}
}

func (w *Window) nextFrame(callback func()) {
	w.frameCallbacks = append(w.frameCallbacks, callback)
	w.requestFrame()
}

// tick does all that is due in one drawing. The Snapshot is nil when there is no new one.
func (w *Window) tick(snap *state.Snapshot) {
	callbacks := w.frameCallbacks
	w.frameCallbacks = nil
	for _, callback := range callbacks {
		callback()
	}
	switch {
	case snap != nil && w.watchErr == nil:
		w.show(snap)
	case w.clock().Unix() != w.now.Unix():
		w.Redraw()
	default:
		w.Repaint()
	}
}
