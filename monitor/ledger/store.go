package ledger

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
)

//go:embed schema.sql
var schema string

const (
	// format is that of schema.sql and of the backup. An older ledger is upgraded by rebuilding it.
	format = 2
	// lastFormat is the highest number that a later version could have written. Any other is damage.
	lastFormat = 1<<16 - 1
	pageSize   = 16384
)

// tuning keeps a first index of many gigabytes near linear: each of its commits rewrites the index
// of ids in order, which wants large pages and few checkpoints, and gains nothing from a cache.
const tuning = "mode=rw&_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=synchronous(normal)&_pragma=temp_store(memory)" +
	"&_pragma=cache_size(-500)&_pragma=wal_autocheckpoint(4000)&_pragma=journal_size_limit(1048576)" +
	"&_pragma=checkpoint_fullfsync(on)" // On macOS a plain fsync leaves the data in the disk's own cache.

// A store is one open database file.
type store struct {
	db     *sql.DB
	path   string
	opened fs.FileInfo
	// backup is the file that commits are added to. It is empty while a successor is being built.
	backup string
	// writing queues this process's writers, which SQLite would leave to poll.
	writing sync.Mutex
	// verified maps each part that was found sound to the stamp that the file then had.
	verified sync.Map
	// revision is the summary's, as a transaction last left it.
	revision atomic.Int32
}

// openStore opens a ledger of the current format.
func openStore(ctx context.Context, path, backup string) (*store, error) {
	info, err := os.Stat(path)
	empty := err == nil && info.Size() == 0
	if empty || errors.Is(err, fs.ErrNotExist) {
		return nil, errMissing
	}
	if err != nil {
		return nil, err
	}
	db, err := connect(path, tuning)
	if err != nil {
		return nil, err
	}
	s := &store{db: db, path: path, opened: info, backup: backup}
	if err := s.checkFormat(ctx); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *store) checkFormat(ctx context.Context) error {
	var found int
	err := s.db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&found)
	switch {
	case err != nil, found == format:
		return err
	case found <= 0, found > lastFormat:
		return errDamaged
	case found < format:
		return errOldFormat
	default:
		return newerFormatError(found)
	}
}

// createStore makes an empty ledger, in place of whatever is at path.
func createStore(ctx context.Context, path string, first summary) (*store, error) {
	if err := removeDatabase(path); err != nil {
		return nil, err
	}
	if err := os.WriteFile(path, nil, 0o600); err != nil { // SQLite would make it readable by all.
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	db, err := connect(path, tuning)
	if err != nil {
		return nil, err
	}
	s := &store{db: db, path: path, opened: info}
	if err := s.layOut(ctx, first); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *store) layOut(ctx context.Context, first summary) error {
	if _, err := s.db.ExecContext(ctx, fmt.Sprintf("PRAGMA page_size = %d; PRAGMA journal_mode = wal", pageSize)); err != nil {
		return err
	}
	return transact(ctx, s.db, nil, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, fmt.Sprintf("%s PRAGMA user_version = %d", schema, format)); err != nil {
			return err
		}
		first.Epoch = rand.Int64()
		return first.save(tx)
	})
}

// databaseSuffixes name the files of one database. The log comes first, since it must never be
// left beside another database than its own.
var databaseSuffixes = []string{"-wal", "-shm", "-journal", ""}

func removeDatabase(path string) error {
	for _, suffix := range databaseSuffixes {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func connect(path, options string) (*sql.DB, error) {
	db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+"?"+options)
	if err == nil {
		db.SetMaxIdleConns(1)
	}
	return db, err
}

func (s *store) close() {
	if s != nil {
		_ = s.db.Close() // What was committed is in the log.
	}
}

// inPlace reports whether the path still leads to the file that was opened.
func (s *store) inPlace() bool {
	info, err := os.Stat(s.path)
	return err == nil && info.Size() > 0 && os.SameFile(info, s.opened)
}

// A view is a transaction, with the summary as of its start.
type view struct {
	store   *store
	tx      *sql.Tx
	summary summary
}

func (s *store) read(ctx context.Context, work func(*view) error) error {
	return s.transact(ctx, &sql.TxOptions{ReadOnly: true}, work)
}

func (s *store) transact(ctx context.Context, options *sql.TxOptions, work func(*view) error) error {
	v := &view{store: s}
	err := transact(ctx, s.db, options, func(tx *sql.Tx) (err error) {
		v.tx = tx
		if v.summary, err = loadSummary(tx); err != nil {
			return err
		}
		return work(v)
	})
	if err == nil {
		s.noteRevision(v.summary.revision())
	}
	return err
}

// noteRevision never goes back, since a long read can end after a later commit.
func (s *store) noteRevision(revision int32) {
	for {
		known := s.revision.Load()
		isOlder := known != 0 && revision-known <= 0
		if isOlder || s.revision.CompareAndSwap(known, revision) {
			return
		}
	}
}

func transact(ctx context.Context, db *sql.DB, options *sql.TxOptions, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // It fails only after Commit.
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}
