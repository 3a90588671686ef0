// Package ledger keeps the history of responses in SQLite. It counts each one once, whatever the
// files and the order in which they are read, and holds tokens but no dollars and no text.
// Several processes can use it at once.
package ledger

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

//go:embed schema.sql
var schema string

// migrations[n] takes a ledger from format n to format n+1. Never change one that was released.
var migrations = []string{schema}

// tuning keeps a first index of many gigabytes near linear: each of its commits rewrites the index
// of ids in order, which wants large pages and few checkpoints, and gains nothing from a cache.
const tuning = "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=synchronous(normal)&_pragma=temp_store(memory)" +
	"&_pragma=cache_size(-500)&_pragma=wal_autocheckpoint(4000)&_pragma=journal_size_limit(1048576)"

// Ledger is the history in one file, which is opened on first use.
type Ledger struct {
	path string
	// writing queues this process's writers, which SQLite would leave to poll.
	writing sync.Mutex

	mu     sync.Mutex
	db     *sql.DB
	opened fs.FileInfo
}

// New returns the ledger at path.
func New(path string) *Ledger { return &Ledger{path: path} }

// Close lets go of the file.
func (l *Ledger) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.release()
}

func (l *Ledger) release() {
	if l.db != nil {
		_ = l.db.Close() // What was committed is in the log.
		l.db = nil
	}
}

// use runs work on the database. A damaged one is set aside, and work runs again on its successor.
func (l *Ledger) use(ctx context.Context, work func(*sql.DB) error) error {
	attempt := func() (fs.FileInfo, error) {
		db, file, err := l.open(ctx)
		if err == nil {
			err = work(db)
		}
		return file, err
	}
	file, err := attempt()
	if code := resultCode(err); code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB || errors.Is(err, errDamaged) {
		if err = l.replace(ctx, file); err == nil {
			_, err = attempt()
		}
	}
	return l.explain(err)
}

func (l *Ledger) open(ctx context.Context) (*sql.DB, fs.FileInfo, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	info, err := os.Stat(l.path)
	if l.db != nil && err == nil && os.SameFile(info, l.opened) {
		return l.db, info, nil
	}
	l.release() // Another process may have set it aside.
	err = l.alone(func() (err error) {
		l.db, info, err = create(ctx, l.path)
		return err
	})
	l.opened = info
	return l.db, info, err
}

// alone runs work while no other process opens or replaces the ledger.
func (l *Ledger) alone(work func() error) error {
	if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
		return err
	}
	lock := flock.New(l.path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	return work()
}

// create opens the file at path, making or upgrading it as needed.
func create(ctx context.Context, path string) (*sql.DB, fs.FileInfo, error) {
	// SQLite would make it readable by all. An existing file is never opened here: closing any
	// descriptor of it would drop the locks that SQLite holds.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	db, err := connect(path, tuning)
	if err != nil {
		return nil, info, err
	}
	if err := migrate(ctx, db); err != nil {
		_ = db.Close()
		return nil, info, err
	}
	return db, info, nil
}

func connect(path, options string) (*sql.DB, error) {
	db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+"?"+options)
	if err == nil {
		db.SetMaxIdleConns(1)
	}
	return db, err
}

func migrate(ctx context.Context, db *sql.DB) error {
	var format int
	if err := db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&format); err != nil || format == len(migrations) {
		return err
	}
	if format < 0 || format > len(migrations) {
		return fmt.Errorf("a newer Pitwall wrote it (format %d; this one reads up to %d), so it is left untouched: upgrade Pitwall", format, len(migrations))
	}
	if _, err := db.ExecContext(ctx, "PRAGMA page_size = 16384; PRAGMA journal_mode = wal"); err != nil {
		return err
	}
	return transact(ctx, db, nil, func(tx *sql.Tx) error {
		for i := format; i < len(migrations); i++ {
			if _, err := tx.ExecContext(ctx, fmt.Sprintf("%s; PRAGMA user_version = %d", migrations[i], i+1)); err != nil {
				return err
			}
		}
		return nil
	})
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

// read runs work on one consistent view of the ledger.
func (l *Ledger) read(ctx context.Context, work func(*sql.Tx) error) error {
	return l.use(ctx, func(db *sql.DB) error { return transact(ctx, db, &sql.TxOptions{ReadOnly: true}, work) })
}

func (l *Ledger) write(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	return transact(ctx, db, nil, work)
}

type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

// each runs a query, and calls take after scanning each row into the targets.
func each(q querier, query string, args, targets []any, take func()) error {
	rows, err := q.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		take()
	}
	return rows.Err()
}

func resultCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

func (l *Ledger) explain(err error) error {
	advice := ""
	switch code := resultCode(err); {
	case err == nil, errors.Is(err, context.Canceled):
		return err
	case code == sqlite3.SQLITE_FULL, code == sqlite3.SQLITE_IOERR:
		advice = "; free some disk space and nothing will be lost"
	case code == sqlite3.SQLITE_READONLY, code == sqlite3.SQLITE_CANTOPEN, errors.Is(err, fs.ErrPermission):
		advice = "; make it and its folder writable"
	}
	return fmt.Errorf("cannot use the ledger %s: %w%s", l.path, err, advice)
}
