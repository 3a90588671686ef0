package window

import (
	"sync"
	"time"

	"fyne.io/fyne/v2"
)

// longestDoze bounds the wait of what Fyne queues for itself, such as its answer to SIGTERM.
const longestDoze = time.Second

// uiThread passes work to Fyne's thread, and lets that thread sleep.
//
// Fyne's loop polls the desktop 60 times a second and has no switch for that. But it runs queued work
// on the same thread, so work that blocks until the desktop's next event stops the polling too.
// Posting ends the wait.
type uiThread struct {
	mu sync.Mutex
	// waiting counts what has been posted and has yet to run.
	waiting int
	asleep  bool
	// closed is set once Fyne is told to quit, after which it closes its queue.
	closed bool
	// dozing is set while dozeWhile is at work. Only the UI thread uses it.
	dozing bool
}

// post runs a function on the UI thread, unless the window has closed.
func (t *uiThread) post(f func()) {
	if !t.admit() {
		return
	}
	fyne.Do(func() {
		t.mu.Lock()
		t.waiting--
		t.mu.Unlock()
		f()
	})
}

// admit counts one more function as waiting and wakes the thread for it, unless the window has closed.
func (t *uiThread) admit() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		return false
	}
	t.waiting++
	if t.asleep {
		postDesktopEvent()
	}
	return true
}

func (t *uiThread) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closed = true
}

// dozeWhile has the thread sleep between events for as long as the condition holds. It returns at once.
func (t *uiThread) dozeWhile(holds func() bool) {
	var doze func()
	doze = func() {
		t.dozing = holds()
		if t.dozing {
			t.sleep()
			t.post(doze)
		}
	}
	if !t.dozing {
		t.dozing = true
		t.post(doze)
	}
}

// sleep waits for an event, unless there is work already.
func (t *uiThread) sleep() {
	t.mu.Lock()
	idle := t.waiting == 0 && !t.closed
	t.asleep = idle
	t.mu.Unlock()
	if idle {
		awaitDesktopEvent(longestDoze)
	}
	t.mu.Lock()
	t.asleep = false
	t.mu.Unlock()
}
