package ledger

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/project"
)

// lockRetry is how often a lock that is taken is tried again.
const lockRetry = 5 * time.Millisecond

// Ledger is the history in one file, which is opened on first use.
type Ledger struct {
	path    string
	clients clients
	// projects groups the sessions' folders when a report is made, so old history is grouped as new is.
	projects *project.Finder
	// staysOpen keeps the file open between operations. On Windows that would stop every other
	// process from replacing it.
	staysOpen bool
	// backupReadAt is when this process last read through a backup that had not changed.
	backupReadAt atomic.Int64
	// revision changes with this machine's own history, whichever process wrote that, as of the last
	// operation. gained is then called, if it is set.
	revision atomic.Int32
	gained   func()

	mu    sync.Mutex
	store *store
	users int
}

// New returns the ledger at path, for the transcripts of those clients.
func New(path string, clients ...client.Client) *Ledger {
	return &Ledger{path: path, clients: clients, projects: project.NewFinder(""), staysOpen: runtime.GOOS != "windows"}
}

// BackupPath is the file that a damaged ledger is restored from.
func (l *Ledger) BackupPath() string { return l.path + ".backup" }

// HasBackup reports whether there is a backup, sound or not.
func (l *Ledger) HasBackup() bool { return exists(l.BackupPath()) }

// Close lets go of the file.
func (l *Ledger) Close() {
	l.mu.Lock()
	open := l.store != nil
	l.mu.Unlock()
	if !open {
		return
	}
	// SQLite deletes its log by name as it closes, which must not overlap a replacement.
	if lock, err := l.lock(context.Background(), (*flock.Flock).TryRLockContext); err == nil {
		defer lock.Close()
	}
	l.release()
}

func (l *Ledger) release() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.store.close()
	l.store = nil
}

// use runs work on the database. If that fails in a way that damage could explain, the ledger is
// mended and work runs again.
func (l *Ledger) use(ctx context.Context, work func(*store) error) error {
	err := l.share(ctx, work)
	if ctx.Err() == nil && suggestsDamage(err) {
		err = l.alone(ctx, func() error { return l.mend(ctx) })
		if err == nil {
			err = l.share(ctx, work)
		}
	}
	return l.explain(err)
}

// read runs work on one consistent view of the ledger.
func (l *Ledger) read(ctx context.Context, work func(*view) error) error {
	return l.use(ctx, func(s *store) error { return s.read(ctx, work) })
}

// share runs work while no process replaces the ledger.
func (l *Ledger) share(ctx context.Context, work func(*store) error) error {
	lock, err := l.lock(ctx, (*flock.Flock).TryRLockContext)
	if err != nil {
		return err
	}
	defer lock.Close()
	s, err := l.enter(ctx)
	if err != nil {
		return err
	}
	defer l.leave()
	defer l.noteRevision(s)
	return work(s)
}

func (l *Ledger) noteRevision(s *store) {
	l.mu.Lock()
	revision := s.revision.Load()
	changed := revision != 0 && l.revision.Swap(revision) != revision
	l.mu.Unlock()
	if changed && l.gained != nil {
		l.gained()
	}
}

// alone runs work while nothing else uses the ledger, in this process or another.
func (l *Ledger) alone(ctx context.Context, work func() error) error {
	lock, err := l.lock(ctx, (*flock.Flock).TryLockContext)
	if err != nil {
		return err
	}
	defer lock.Close()
	l.release()
	return work()
}

func (l *Ledger) lock(ctx context.Context, take func(*flock.Flock, context.Context, time.Duration) (bool, error)) (*flock.Flock, error) {
	if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(l.path + ".lock")
	_, err := take(lock, ctx, lockRetry)
	return lock, err
}

// enter gives the open database, which the caller must leave.
func (l *Ledger) enter(ctx context.Context) (_ *store, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.store != nil && !l.store.inPlace() {
		if l.users > 0 {
			return nil, errMissing
		}
		l.store.close()
		l.store = nil
	}
	if l.store == nil {
		l.store, err = openStore(ctx, l.path, l.BackupPath())
		if err != nil {
			return nil, err
		}
	}
	l.users++
	return l.store, nil
}

func (l *Ledger) leave() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.users--
	if l.users == 0 && !l.staysOpen {
		l.store.close()
		l.store = nil
	}
}

// doubt has the next query check its tables again, even if the file seems not to have changed.
func (l *Ledger) doubt() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.store != nil {
		l.store.verified.Clear()
	}
}

var (
	errDamaged   = errors.New("it is damaged")
	errMissing   = errors.New("it is missing")
	errOldFormat = errors.New("it is in an older format")
)

// newerFormatError is the format of a file that this version must not touch.
type newerFormatError int

func (e newerFormatError) Error() string {
	return fmt.Sprintf("a newer Pitwall wrote it (format %d; this one reads up to %d), so it is left untouched: upgrade Pitwall", int(e), format)
}

// suggestsDamage is true of every failure that is not known to have another cause, since a damaged
// file can make SQLite say almost anything.
func suggestsDamage(err error) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		switch failure.Code() {
		case sqlite3.SQLITE_IOERR_READ, sqlite3.SQLITE_IOERR_SHORT_READ, sqlite3.SQLITE_IOERR_CORRUPTFS:
			return true
		}
	}
	switch resultCode(err) {
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN,
		sqlite3.SQLITE_PERM, sqlite3.SQLITE_INTERRUPT, sqlite3.SQLITE_PROTOCOL:
		return false
	}
	_, newer := errors.AsType[newerFormatError](err)
	_, fromSystem := errors.AsType[syscall.Errno](err)
	cancelled := errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, sql.ErrTxDone)
	return err != nil && !newer && !fromSystem && !cancelled
}

func resultCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

func (l *Ledger) explain(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	advice := ""
	switch code := resultCode(err); {
	case code == sqlite3.SQLITE_FULL, code == sqlite3.SQLITE_IOERR, errors.Is(err, syscall.ENOSPC):
		advice = "; free some disk space and nothing will be lost"
	case code == sqlite3.SQLITE_READONLY, code == sqlite3.SQLITE_CANTOPEN, errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		advice = "; make it and its folder writable"
	}
	if errors.Is(err, ErrBackup) {
		return fmt.Errorf("%w%s", err, advice)
	}
	return fmt.Errorf("cannot use the ledger %s: %w%s", l.path, err, advice)
}
