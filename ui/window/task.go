package window

import (
	"context"
	"reflect"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// tasks is the work that runs beside the UI thread.
//
// Nothing is started or stopped as tabs and dialogs open and close. Instead each drawing renews a
// lease on every query and topic that it uses, and what it did not renew is stopped after it. An
// Action holds no lease, so it runs to its end wherever the user goes.
type tasks struct {
	// leases is by query or topic.
	leases map[any]*lease
	// running counts the Ops that have yet to answer, other than held topics.
	running int
}

type lease struct {
	renewed bool
	stop    func()
}

// renew keeps something going until after the next drawing. It reports whether the lease is new.
func (t *tasks) renew(key any, stop func()) (isNew bool) {
	if held := t.leases[key]; held != nil {
		held.renewed = true
		return false
	}
	t.leases[key] = &lease{renewed: true, stop: stop}
	return true
}

// stopUnused follows each drawing.
func (t *tasks) stopUnused() {
	for key, held := range t.leases {
		if !held.renewed {
			held.stop()
			delete(t.leases, key)
		}
		held.renewed = false
	}
}

// hold keeps a costly source running fast. Call it from draw; it lapses with the first drawing
// that does not.
func (w *Window) hold(topic state.Topic) {
	if w.leases[topic] != nil {
		w.renew(topic, nil)
		return
	}
	ctx, release := context.WithCancel(context.Background())
	w.renew(topic, release)
	go func() { _, _ = state.Hold.Call(ctx, w.backend, topic) }() // Watch reports a lost tray.
}

// every is a revision for a query that should be asked again that often.
func (w *Window) every(period time.Duration) time.Time { return w.now.Truncate(period) }

// call runs an Op off the UI thread, then done on it, then redraws. After cancel, done never runs.
func call[In, Out any](w *Window, op state.Op[In, Out], in In, done func(Out, error)) (cancel func()) {
	return callReporting(w, op, in, func(state.Progress) {}, done)
}

func callReporting[In, Out any](w *Window, op state.Op[In, Out], in In, progress func(state.Progress), done func(Out, error)) (cancel func()) {
	ctx, cancel := context.WithCancel(context.Background())
	deliver := func(result func()) {
		if ctx.Err() == nil {
			result()
			w.Redraw()
		}
	}
	reporting := state.WithProgress(ctx, func(p state.Progress) {
		report := func() { progress(p) }
		w.post(func() { deliver(report) })
	})
	w.running++
	go func() {
		out, err := op.Call(reporting, w.backend, in)
		w.post(func() {
			defer cancel()
			w.running--
			deliver(func() { done(out, err) })
		})
	}()
	return cancel
}

// act runs an Action. A failure shows as a toast, and so does a result that is a string.
func act[In, Out any](w *Window, op state.Op[In, Out], in In) {
	call(w, op, in, func(out Out, err error) { w.tell(out, err) })
}

// tell shows what came of an Action.
func (w *Window) tell(out any, err error) {
	if err != nil {
		w.ToastError(words.Capital(err.Error()))
	} else if text, _ := out.(string); text != "" {
		w.Toast(text)
	}
}

// query is a tab's field that holds the answer to a Query.
//
// It caches one answer, for the last input, and has at most one call running. A new input drops the
// answer and cancels the call. A new revision keeps the answer on screen until the next one comes,
// and revisions that pass during a call lead to a single further call. A failure drops the answer.
// The zero value is ready to use, and must not be copied after that.
type query[In, Out any] struct {
	// value is the last answer for this input, once loaded is set; err is the last failure.
	value    Out
	loaded   bool
	err      error
	progress state.Progress

	in       In
	revision any
	stale    bool
	// cancel is set while the Query runs.
	cancel func()
}

// get is called from draw, and reports whether there is a value. It asks when the input is new,
// and again, keeping the old value meanwhile, when the revision changes or the query comes
// back on screen. The first drawing that does not call it cancels the Query.
func (q *query[In, Out]) get(w *Window, op state.Op[In, Out], in In, revision any) bool {
	if !reflect.DeepEqual(in, q.in) {
		q.stop()
		*q = query[In, Out]{in: in, stale: true}
	}
	cameOnScreen := w.renew(q, q.stop)
	if cameOnScreen || !reflect.DeepEqual(revision, q.revision) {
		q.revision = revision
		q.stale = true
	}
	if q.stale && q.cancel == nil {
		q.stale = false
		q.cancel = callReporting(w, op, in, func(p state.Progress) { q.progress = p }, func(out Out, err error) {
			q.cancel = nil
			q.err = err
			q.progress = state.Progress{}
			q.value = out
			q.loaded = err == nil
		})
	}
	return q.loaded
}

func (q *query[In, Out]) stop() {
	if q.cancel != nil {
		q.cancel()
		q.cancel = nil
	}
}

// reload makes the next drawing ask again.
func (q *query[In, Out]) reload() {
	q.stale = true
	q.err = nil
}

// pending stands in for a value that has not come: its progress, or its error and Try again.
// The subject is what is being read, such as "the history".
func (q *query[In, Out]) pending(subject string) kit.Node {
	if q.err != nil {
		return kit.Empty(kit.IconAlert, "Could not read "+subject, words.Capital(q.err.Error()), kit.Button("Try again", q.reload))
	}
	return kit.Loading("Reading "+subject+"…", q.progress.Done, q.progress.Total)
}

// throttle slows a revision that may change many times a second.
type throttle struct {
	revision any
	since    time.Time
}

// limit follows the revision, changing at most once in each period.
func (t *throttle) limit(w *Window, period time.Duration, revision any) any {
	due := w.now.Sub(t.since).Abs() >= period
	if due && !reflect.DeepEqual(revision, t.revision) {
		t.revision = revision
		t.since = w.now
	}
	return t.revision
}
