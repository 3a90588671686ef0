package session

import (
	"context"
	"sync"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

// A Reader is a Fold that gives Views, and that any goroutine may use. A live session has one for as
// long as it lives, so whoever asks about it reads only what is new.
type Reader struct {
	mu        sync.Mutex
	fold      *Fold
	viewer    *viewer
	observers []Observer
	view      *View
}

// NewReader returns a Reader for the session with that main transcript, which need not exist yet.
func NewReader(main client.File, observers ...Observer) *Reader {
	v := newViewer()
	return &Reader{fold: NewFold(main, append([]Observer{v}, observers...)...), viewer: v, observers: observers}
}

// Read takes in what is new. It returns the same View as before if nothing was, and a View of all
// that could be read beside any error.
func (r *Reader) Read(ctx context.Context) (*View, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.read(ctx)
}

func (r *Reader) read(ctx context.Context) (*View, error) {
	changed, err := r.fold.ReadOn(ctx)
	notesChanged := r.viewer.readNotes(ctx, r.fold)
	if changed || notesChanged || r.view == nil {
		r.view = r.viewer.view(ctx, r.fold)
	}
	return r.view, err
}

// ReadWith takes in what is new, and calls use with the Reader's Observer of that type, which it must
// have. Nothing is read meanwhile. use is called even when there is an error, with all that could be read.
func ReadWith[T Observer](ctx context.Context, r *Reader, use func(T, *Fold)) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, err := r.read(ctx)
	for _, one := range r.observers {
		if observer, is := one.(T); is {
			use(observer, r.fold)
		}
	}
	return err
}
