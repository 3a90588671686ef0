// Package panics keeps a fault in one piece of work from ending the program. The tray reads formats
// that change without notice, so a line that no code expected must cost that line and nothing more.
package panics

import (
	"context"
	"fmt"
	"runtime/debug"
)

// Error is a panic that was caught.
type Error struct {
	Value any
	Stack string
}

func (e *Error) Error() string { return fmt.Sprint("a fault in Pitwall: ", e.Value) }

type reporterKey struct{}

// WithReporter has report told of each panic that is caught under the returned context, however deep
// in the work and on whatever goroutine.
func WithReporter(ctx context.Context, report func(*Error)) context.Context {
	return context.WithValue(ctx, reporterKey{}, report)
}

// Catch runs work, and gives a panic in it as an *Error.
func Catch(ctx context.Context, work func() error) (err error) {
	defer func() {
		value := recover()
		if value == nil {
			return
		}
		caught := &Error{Value: value, Stack: string(debug.Stack())}
		if report, wanted := ctx.Value(reporterKey{}).(func(*Error)); wanted {
			report(caught)
		}
		err = caught
	}()
	return work()
}
