package ledger

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/price"
)

const damagedMark = ".damaged-"

// SetAside lists the damaged ledgers that lie beside this one.
func (l *Ledger) SetAside() (paths []string) {
	entries, _ := os.ReadDir(filepath.Dir(l.path)) // With no folder there are none.
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), filepath.Base(l.path)+damagedMark) && strings.HasSuffix(entry.Name(), ".db") {
			paths = append(paths, filepath.Join(filepath.Dir(l.path), entry.Name()))
		}
	}
	return paths
}

// Check reads the whole ledger, and so sets it aside if any part is damaged.
func (l *Ledger) Check(ctx context.Context) error {
	return l.use(ctx, func(db *sql.DB) error {
		var verdict string
		if err := db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict); err != nil || verdict == "ok" {
			return err
		}
		return errDamaged
	})
}

var errDamaged = errors.New("it is damaged")

// replace sets the damaged file aside and starts a new one with all that can still be read of it.
// Offsets are left behind, so that the transcripts that remain fill the gaps.
func (l *Ledger) replace(ctx context.Context, damaged fs.FileInfo) error {
	ctx = context.WithoutCancel(ctx)
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.alone(func() error {
		if info, err := os.Stat(l.path); err != nil || !os.SameFile(info, damaged) {
			return nil // Another process has seen to it.
		}
		l.release()
		// The successor is whole before it takes the name, so that a crash here loses nothing.
		successor := l.path + ".new"
		for _, suffix := range []string{"", "-wal", "-shm"} {
			_ = os.Remove(successor + suffix)
		}
		if err := salvage(ctx, l.path, successor); err != nil {
			return err
		}
		aside := fmt.Sprintf("%s%s%s.db", l.path, damagedMark, time.Now().Format("20060102-150405.000"))
		for _, suffix := range []string{"-wal", "-shm", ""} {
			if err := os.Rename(l.path+suffix, aside+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		return os.Rename(successor, l.path)
	})
}

func salvage(ctx context.Context, from, to string) error {
	// With writable_schema, SQLite also opens a file that is shorter than its header says.
	old, err := connect(from, "mode=ro&_pragma=writable_schema(on)")
	if err != nil {
		return err
	}
	defer old.Close()
	fresh, _, err := create(ctx, to)
	if err != nil {
		return err
	}
	// Errors of the old file only end a read: each gives what it got.
	err = transact(ctx, fresh, nil, func(tx *sql.Tx) error {
		w := newWriter(tx)
		accounts, _ := accountRows(old)
		for _, a := range accounts {
			w.exec("INSERT OR IGNORE INTO accounts VALUES (?, ?, ?)", a.id, a.dir, a.standing)
		}
		b := newBatch()
		b.readings, _ = readingsSince(old, time.Time{})
		classes, _ := classRows(old)
		for _, class := range classes {
			b.class(class)
		}
		var id int64
		var s sessionRow
		rescue(old, "SELECT * FROM sessions", &id, []any{&id, &s.name, &s.project, &s.rank, &s.lastAt}, func() { b.sessions[id] = s })

		var r row
		rescue(old, "SELECT *, rowid FROM responses", &id, []any{&r.id, &r, &id}, func() {
			if _, known := classes[r.class]; !known {
				r.class = b.class(price.Class{Model: "unknown"})
			}
			if _, known := b.sessions[r.session]; !known {
				b.sessions[r.session] = sessionRow{rank: math.MaxInt64, lastAt: time.Now().UnixMilli()}
			}
			if b.rows = append(b.rows, r); len(b.rows) == commitRows {
				w.sums(w.responses(b.rows))
				b.rows = b.rows[:0]
			}
		})
		return errors.Join(w.err, b.commit(tx))
	})
	return errors.Join(err, fresh.Close())
}

// rescue reads a table in the order of its row ids, and steps over each stretch that cannot be
// read, in ever longer steps. The query scans the row id into last.
func rescue(old *sql.DB, query string, last *int64, targets []any, take func()) {
	for from, step := int64(math.MinInt64), int64(1); ; from += step {
		*last = from
		if each(old, query+" WHERE rowid > ? ORDER BY rowid", []any{from}, targets, take) == nil {
			return
		}
		if *last > from {
			from, step = *last, 1
		} else if step += step/8 + 1; from < 0 && from+step >= 0 {
			from, step = 0, 1 // Rows that are numbered in order start here.
		}
		if step < 0 || from > math.MaxInt64-step {
			return
		}
	}
}
