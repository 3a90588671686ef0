package ledger

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"
)

// How long a backup goes between checks, if it changes.
const (
	Daily  = 24 * time.Hour
	Weekly = 7 * Daily
)

// ErrBackup is a failure that leaves the ledger itself sound.
var ErrBackup = errors.New("cannot renew the backup")

// keepBackup checks the ledger and writes its backup afresh, if that is missing, is not as the
// ledger left it, or has changed and was last checked that long ago. Otherwise it writes nothing.
// It reports whether the ledger may now give other answers.
func (l *Ledger) keepBackup(ctx context.Context, now time.Time, every time.Duration) (changed bool, err error) {
	var state backupState
	inStep := false
	err = l.read(ctx, func(v *view) error {
		state = v.summary.Backup
		inStep = v.inStep()
		return nil
	})
	if err != nil {
		return false, err
	}
	due := func(last int64) bool { return now.Sub(time.UnixMilli(last)).Abs() >= every }
	good := inStep
	switch {
	case !inStep:
	case state.CheckedAt == 0:
		good = l.share(ctx, func(s *store) error { return s.checkFirstBackup(ctx, now) }) == nil
	case !due(state.CheckedAt):
	case state.Size != state.CheckedSize:
		good = false
	case due(l.backupReadAt.Load()): // A disk can spoil a file that nothing writes.
		l.backupReadAt.Store(now.UnixMilli())
		good = l.share(ctx, func(s *store) error { return checkBackup(s.backup) }) == nil
	}
	if good {
		return false, nil
	}
	return true, l.Check(ctx, now)
}

func (v *view) inStep() bool {
	head, err := readHeader(v.store.backup)
	return err == nil && v.summary.Backup.describes(v.store.backup, head)
}

// checkFirstBackup checks a backup that was made together with its ledger, and so need not be renewed.
func (s *store) checkFirstBackup(ctx context.Context, now time.Time) error {
	return s.write(ctx, func(w *writer) {
		w.fail(settleBackup(s.backup))
		w.markChecked(now)
	})
}

func (w *writer) markChecked(now time.Time) {
	w.summary.Backup.CheckedAt = now.UnixMilli()
	w.summary.Backup.CheckedSize = w.summary.Backup.Size
}

// Check reads all of the ledger and its backup, and restores each from the other as needed. It
// renews a backup that has changed since its last check.
func (l *Ledger) Check(ctx context.Context, now time.Time) error {
	return l.explain(l.alone(ctx, func() error {
		if err := l.reconcile(ctx); err != nil {
			return err
		}
		return l.withStore(ctx, func(s *store) error {
			err := s.write(ctx, func(w *writer) {
				state := w.summary.Backup
				if !w.inStep() || state.Size != state.CheckedSize || checkBackup(s.backup) != nil {
					w.renewBackup(s.backup)
					w.markChecked(now)
				}
			})
			if err != nil {
				return fmt.Errorf("%w: %w", ErrBackup, err)
			}
			return nil
		})
	}))
}

// The rest of this file runs under Ledger.alone.

func (l *Ledger) withStore(ctx context.Context, work func(*store) error) error {
	s, err := openStore(ctx, l.path, l.BackupPath())
	if err != nil {
		return err
	}
	defer s.close()
	return work(s)
}

// reconcile leaves a sound ledger that holds all that its backup does. The backup has more after
// a crash, or when an older ledger has been put in place of this one.
func (l *Ledger) reconcile(ctx context.Context) error {
	if err := l.mend(ctx); err != nil {
		return err
	}
	var state backupState
	err := l.withStore(ctx, func(s *store) error {
		summary, err := loadSummary(s.db)
		state = summary.Backup
		return err
	})
	if err != nil {
		return err
	}
	head, err := readHeader(l.BackupPath())
	included := err == nil && state.includes(head)
	if included || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return l.restore(ctx, false)
}

// mend leaves a sound ledger of the current format, by making, upgrading or restoring it.
func (l *Ledger) mend(ctx context.Context) error {
	if !exists(l.path) && !exists(l.BackupPath()) {
		return l.begin(ctx)
	}
	err := l.examine(ctx)
	if !suggestsDamage(err) {
		return err
	}
	if !errors.Is(err, errOldFormat) {
		return l.restore(ctx, true)
	}
	if err := l.keepFormer(); err != nil {
		return err
	}
	return l.restore(ctx, false)
}

// keepFormer copies a ledger that is about to be upgraded, with its log, for going back to the version
// that wrote it. The copy gets its name once it is whole, and never replaces an earlier one: after
// going back without it, that version would have begun a ledger with less history.
func (l *Ledger) keepFormer() error {
	former := l.path + formerMark
	if exists(former) {
		return nil
	}
	draft := former + ".new"
	defer removeDatabase(draft) //nolint:errcheck // The next upgrade starts by removing it.
	if err := cmp.Or(removeDatabase(draft), removeDatabase(former)); err != nil {
		return err
	}
	for _, suffix := range []string{"", "-wal"} {
		if err := copyFile(l.path+suffix, draft+suffix); err != nil {
			return err
		}
	}
	return renameDatabase(draft, former)
}

// begin makes the first ledger. Its backup comes first, so that a ledger which a crash leaves half
// made is known to have been empty.
func (l *Ledger) begin(ctx context.Context) (err error) {
	var first summary
	first.BeganAfterDamage = len(l.SetAside()) > 0
	first.Backup, err = writeBackup(l.BackupPath(), first.census, func(func(*entry)) error { return nil })
	if err != nil {
		return err
	}
	s, err := createStore(ctx, l.path, first)
	if err != nil {
		return err
	}
	s.backup = l.BackupPath()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.store = s
	return nil
}

func (l *Ledger) examine(ctx context.Context) error {
	writable := takesWrites(l.path)
	return l.withStore(ctx, func(s *store) error {
		if !writable {
			return errDamaged
		}
		return s.read(ctx, (*view).verifyAll)
	})
}

// takesWrites looks at the two bytes of SQLite's header that name the kind of its log. With others
// there, SQLite reads the file without complaint but will not write it. The database must be
// closed, since closing any descriptor of a file drops the locks that this process has on it.
func takesWrites(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	const versionsAt, writeAheadLog = 18, 2
	versions, _ := io.ReadAll(io.NewSectionReader(file, versionsAt, 2)) // Fewer bytes are unequal.
	return bytes.Equal(versions, []byte{writeAheadLog, writeAheadLog})
}
