package ipc

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// ErrRunning means that another tray holds one of the places.
var ErrRunning = errors.New("the tray is already running")

const lockPoll = 10 * time.Millisecond

// A Claim makes this process the user's one tray. It holds a lock and a socket at each Place, and
// the OS frees them if the process is killed. Their files can be deleted under it, by the user or by
// a cleaner of temporary files; the other Place then stands in until Serve has made them again.
type Claim struct {
	held []*heldPlace
}

type heldPlace struct {
	Place
	lock     *flock.Flock
	listener net.Listener
}

// NewClaim takes the places, waiting that long for another tray to end. Only the first is essential:
// a tray can do without the others if the OS refuses them.
func NewClaim(ctx context.Context, places []Place, timeout time.Duration) (*Claim, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	claim := &Claim{}
	for i, place := range places {
		held := &heldPlace{Place: place}
		err := held.take(ctx)
		if err == nil {
			claim.held = append(claim.held, held)
			continue
		}
		if i == 0 || errors.Is(err, ErrRunning) {
			claim.Release()
			return nil, err
		}
		slog.Warn("the tray can be found through Pitwall's folder only", "error", err)
	}
	return claim, nil
}

// Address is the socket that is the least likely to be deleted.
func (c *Claim) Address() string { return c.held[len(c.held)-1].Socket }

// Serve answers at every place until ctx ends. At each tick it makes again what has been deleted.
func (c *Claim) Serve(ctx context.Context, backend state.Backend, scope string, ticks <-chan time.Time) {
	var servers sync.WaitGroup
	defer servers.Wait()
	serve := func(listener net.Listener) {
		servers.Go(func() { Serve(ctx, listener, backend, scope) })
	}
	for _, held := range c.held {
		serve(held.listener)
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		for _, held := range c.held {
			if held.retake(ctx) {
				serve(held.listener)
			}
		}
	}
}

// Release lets another tray start.
func (c *Claim) Release() {
	for _, held := range c.held {
		held.release()
	}
}

// AwaitRelease waits until no tray holds any of the places, and gives ErrRunning if ctx ends first.
func AwaitRelease(ctx context.Context, places []Place) error {
	for _, place := range places {
		if !exists(place.Lock) {
			continue
		}
		lock, err := takeLock(ctx, place.Lock)
		if err != nil {
			return err
		}
		_ = lock.Unlock() // It ends with this process anyway.
	}
	return nil
}

func (h *heldPlace) take(ctx context.Context) error {
	if err := makePrivate(filepath.Dir(h.Lock)); err != nil {
		return fmt.Errorf("cannot make Pitwall's folder: %w", err)
	}
	lock, err := takeLock(ctx, h.Lock)
	if err != nil {
		return err
	}
	listener, err := Listen(context.WithoutCancel(ctx), h.Socket)
	if err != nil {
		return errors.Join(err, lock.Unlock())
	}
	h.lock = lock
	h.listener = listener
	return nil
}

// retake takes the place anew if its files have gone, and reports whether it did.
func (h *heldPlace) retake(ctx context.Context) bool {
	if exists(h.Lock) && exists(h.Socket) {
		return false
	}
	h.release()
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	return h.take(ctx) == nil
}

func (h *heldPlace) release() {
	_ = h.listener.Close() // Serve may have closed it.
	_ = h.lock.Unlock()
}

func takeLock(ctx context.Context, path string) (*flock.Flock, error) {
	lock := flock.New(path)
	_, err := lock.TryLockContext(ctx, lockPoll)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, ErrRunning
	case err != nil:
		return nil, fmt.Errorf("cannot write in Pitwall's folder: %w", err)
	}
	return lock, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
