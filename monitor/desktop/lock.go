package desktop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/pitwall-tray/pitwall/monitor/config"
)

// ErrRunning means that another tray holds the lock.
var ErrRunning = errors.New("the tray is already running")

// Lock makes this process the user's one tray, waiting that long for another to end. The OS
// frees the lock when its holder is killed.
func Lock(ctx context.Context, paths config.Paths, patience time.Duration) (unlock func(), err error) {
	if err := os.MkdirAll(paths.Data, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make Pitwall's folder: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := flock.New(paths.File("tray.lock"))
	switch _, err := lock.TryLockContext(ctx, 10*time.Millisecond); {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, ErrRunning
	case err != nil:
		return nil, fmt.Errorf("cannot write in Pitwall's folder: %w", err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// The tray's log, and the trace of its last crash, in Pitwall's folder.
const (
	LogFile   = "pitwall.log"
	CrashFile = "crash.log"
)
