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
type tasks struct {
	// wanted holds the queries and topics that the last drawing used.
	wanted map[any]*want
	// running counts the Ops that have yet to answer, other than held topics.
	running int
}

type want struct {
	used bool
	stop func()
}

// want keeps something going for as long as each drawing asks for it. It reports whether the
// last drawing did not.
func (t *tasks) want(key any, stop func()) (fresh bool) {
	known := t.wanted[key]
	if known == nil {
		t.wanted[key] = &want{used: true, stop: stop}
		return true
	}
	known.used = true
	return false
}

func (t *tasks) sweep() {
	for key, want := range t.wanted {
		if !want.used {
			want.stop()
			delete(t.wanted, key)
		}
		want.used = false
	}
}

// hold keeps a costly source running fast. Call it from draw; it lapses with the first drawing
// that does not.
func (w *Window) hold(topic state.Topic) {
	if w.wanted[topic] != nil {
		w.want(topic, nil)
		return
	}
	ctx, release := context.WithCancel(context.Background())
	w.want(topic, release)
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
	reporting := state.WithProgress(ctx, func(p state.Progress) { w.post(func() { deliver(func() { progress(p) }) }) })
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
	if w.want(q, q.stop) || !reflect.DeepEqual(revision, q.revision) {
		q.revision, q.stale = revision, true
	}
	if q.stale && q.cancel == nil {
		q.stale = false
		q.cancel = callReporting(w, op, in, func(p state.Progress) { q.progress = p }, func(out Out, err error) {
			q.cancel, q.err, q.progress = nil, err, state.Progress{}
			q.value, q.loaded = out, err == nil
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
func (q *query[In, Out]) reload() { q.stale, q.err = true, nil }

// pending stands in for a value that has not come: its progress, or its error and Try again.
// The subject is what is being read, such as "the history".
func (q *query[In, Out]) pending(subject string) kit.Node {
	if q.err != nil {
		return kit.Empty(kit.IconAlert, "Could not read "+subject, words.Capital(q.err.Error()), kit.Button("Try again", q.reload))
	}
	return kit.Loading("Reading "+subject+"…", q.progress.Done, q.progress.Total)
}

// pacer slows a revision that may change many times a second.
type pacer struct {
	revision any
	since    time.Time
}

// of follows the revision, changing at most once in each period.
func (p *pacer) of(w *Window, period time.Duration, revision any) any {
	if w.now.Sub(p.since).Abs() >= period && !reflect.DeepEqual(revision, p.revision) {
		p.revision, p.since = revision, w.now
	}
	return p.revision
}
