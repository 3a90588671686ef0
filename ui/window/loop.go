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

// feed is one subscription to the Snapshots. The zero value is one that never has any.
type feed struct {
	latest atomic.Pointer[state.Snapshot]
	// first announces the first Snapshot, and ended gets why no more will come.
	first  chan struct{}
	ended  chan error
	cancel func()
}

func (w *Window) follow(ctx context.Context) *feed {
	ctx, cancel := context.WithCancel(ctx)
	f := &feed{first: make(chan struct{}, 1), ended: make(chan error, 1), cancel: cancel}
	go func() {
		announceFirst := sync.OnceFunc(func() { f.first <- struct{}{} })
		f.ended <- w.backend.Watch(ctx, func(snap *state.Snapshot) {
			f.latest.Store(snap)
			announceFirst()
			w.requestFrame()
		})
	}()
	return f
}

func (f *feed) stop() {
	if f.cancel != nil {
		f.cancel()
	}
}

// eventLoop hands each event to the UI thread and waits for it, so that none pile up there.
//
// Any change repaints the whole window, so timers, avatars and Snapshots share one timer. It
// fires each second, and at the next kit.Frame when there is a Snapshot or something moves. While
// the window rests there is no timer and there are no Snapshots.
func (w *Window) eventLoop(ctx context.Context, views <-chan state.View, quit func()) {
	snapshots := w.follow(ctx)
	defer func() { snapshots.stop() }()
	tick := func() { w.tick(snapshots.latest.Swap(nil)) }
	timer := time.NewTimer(untilNext(time.Second))
	defer timer.Stop()
	frameScheduled := false
	for {
		var event func()
		select {
		case <-w.restChanged:
			snapshots.stop()
			frameScheduled = false
			if w.resting.Load() {
				snapshots = &feed{}
				timer.Stop()
			} else {
				snapshots = w.follow(ctx)
				timer.Reset(untilNext(kit.Frame))
			}
			continue
		case <-w.frameRequests:
			if !frameScheduled && !w.resting.Load() {
				frameScheduled = true
				timer.Reset(untilNext(kit.Frame))
			}
			continue
		case <-timer.C:
			frameScheduled = false
			timer.Reset(untilNext(time.Second))
			event = tick
		case <-snapshots.first: // It does not wait for the timer.
			event = tick
		case err := <-snapshots.ended:
			event = func() { w.showWatchError(err) }
		case view, open := <-views:
			if !open {
				w.post(quit)
				return
			}
			event = func() {
				w.frame.unminimise()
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
			return
		}
	}
}

// setResting is told when the window is minimised, and when it is shown again. A resting window
// draws nothing, and holds no topic and no query.
func (w *Window) setResting(resting bool) {
	if w.resting.Swap(resting) == resting {
		return
	}
	w.Pause(resting)
	if resting {
		w.stopUnused()
		w.doze()
	}
	select {
	case w.restChanged <- struct{}{}:
	default:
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
	newSecond := w.clock().Unix() != w.now.Unix()
	if newSecond {
		w.saveLayout()
	}
	switch {
	case snap != nil && w.watchErr == nil:
		w.show(snap)
	case newSecond:
		w.Redraw()
	default:
		w.Repaint()
	}
}
