// Package state holds what the monitor publishes and what it can be asked, as plain types.
// Outside text in these types is already masked and free of control characters.
// A zero time and a nil pointer mean unknown.
package state

import (
	"context"
	"encoding/json"
)

// Backend is the monitor, in this process or behind the socket.
type Backend interface {
	// Watch calls show with the current Snapshot and then each later one, until ctx ends or
	// the monitor goes away. A slow caller misses Snapshots, never the latest.
	Watch(ctx context.Context, show func(*Snapshot)) error
	// Call performs the named Op. Use Op.Call, which is typed.
	Call(ctx context.Context, op string, in json.RawMessage) (json.RawMessage, error)
}

// Op names a Query or an Action, and the types that it takes and gives.
type Op[In, Out any] string

// None is the argument or result of an Op that has none.
type None struct{}

// Call performs the Op and waits for its result. Ending ctx cancels it.
func (op Op[In, Out]) Call(ctx context.Context, backend Backend, in In) (out Out, err error) {
	args, err := json.Marshal(in)
	if err != nil {
		return out, err
	}
	result, err := backend.Call(ctx, string(op), args)
	if err != nil {
		return out, err
	}
	err = json.Unmarshal(result, &out)
	return out, err
}

// Button is an Action with its argument, ready for a menu or a notification.
type Button struct {
	Label string
	Op    string
	Args  json.RawMessage
}

// Button binds the Op to its argument.
func (op Op[In, Out]) Button(label string, in In) Button {
	args, _ := json.Marshal(in) // Arguments are plain types, which always encode.
	return Button{Label: label, Op: string(op), Args: args}
}

// Action is the Op that the Button performs, for its Args.
func (b Button) Action() Op[json.RawMessage, any] { return Op[json.RawMessage, any](b.Op) }

// Progress is how far a long task has come. The zero value is no task.
type Progress struct {
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
	// Partial is the answer so far of a Query that gives one. Op.Partial reads it.
	Partial string `json:"partial,omitempty"`
}

// ReportPartial gives the caller of a Query the answer so far, which replaces any earlier one.
func (Op[In, Out]) ReportPartial(ctx context.Context, p Progress, soFar Out) {
	text, _ := json.Marshal(soFar) // Results are plain types, which always encode.
	p.Partial = string(text)
	Report(ctx, p)
}

// Partial gives the answer so far, if the Progress has one.
func (Op[In, Out]) Partial(p Progress) (soFar Out, ok bool) {
	err := json.Unmarshal([]byte(p.Partial), &soFar)
	return soFar, err == nil
}

type progressKey struct{}

// WithProgress makes a Query that runs under the returned context report to show.
func WithProgress(ctx context.Context, show func(Progress)) context.Context {
	return context.WithValue(ctx, progressKey{}, show)
}

// Report tells the caller of a Query how far it has come, if the caller asked.
func Report(ctx context.Context, p Progress) {
	if show, ok := ctx.Value(progressKey{}).(func(Progress)); ok {
		show(p)
	}
}
