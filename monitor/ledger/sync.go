package ledger

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"sync"
	"time"

	json "github.com/goccy/go-json"

	"github.com/pitwall-tray/pitwall/monitor/transcript"
)

// Update reads what is new in the files, which belong to the scope. A file that cannot be read
// is left to Sweep to report.
func (l *Ledger) Update(ctx context.Context, scope Scope, files []transcript.File) error {
	return l.use(ctx, func(db *sql.DB) error {
		accounts, err := l.enrol(ctx, db, scope)
		if err != nil {
			return err
		}
		var scans []*scan
		for _, file := range files {
			s := &scan{file: file, account: accounts[file.Account]}
			saved, err := s.resume(db)
			if err != nil {
				return err
			}
			if saved != stampOf(file) {
				scans = append(scans, s)
			}
		}
		_, err = l.run(ctx, db, scans)
		return err
	})
}

// Sweep reads what is new in every transcript of the scope that changed at or after since, and
// reports its progress to ctx. It returns the files that could not be read, with the reasons.
func (l *Ledger) Sweep(ctx context.Context, scope Scope, since time.Time) (unreadable []string, err error) {
	listing := sync.OnceValues(func() ([]transcript.File, []string) { return transcript.List(ctx, scope.Accounts) })
	go listing() // While the ledger opens.

	err = l.use(ctx, func(db *sql.DB) error {
		accounts, err := l.enrol(ctx, db, scope)
		if err != nil {
			return err
		}
		stamps, err := savedStamps(db, accounts)
		if err != nil {
			return err
		}
		files, unlisted := listing()
		var scans []*scan
		for _, file := range files {
			id := hash(file.Path)
			saved, known := stamps[id]
			delete(stamps, id)
			if known && saved == stampOf(file) || file.Modified.Before(since) {
				continue
			}
			s := &scan{file: file, account: accounts[file.Account]}
			if scans = append(scans, s); known {
				if _, err := s.resume(db); err != nil {
					return err
				}
			}
		}
		failed, err := l.run(ctx, db, scans)
		unreadable = slices.Concat(unlisted, failed)
		if err != nil || len(unlisted) > 0 || len(stamps) == 0 {
			return err
		}
		return l.write(ctx, db, func(tx *sql.Tx) error { return forget(tx, stamps) })
	})
	slices.Sort(unreadable)
	return unreadable, err
}

func stampOf(file transcript.File) int64 { return stamp(file.Size, file.Modified.UnixNano()) }

func savedStamps(db *sql.DB, accounts map[string]int64) (map[int64]int64, error) {
	stamps := map[int64]int64{}
	for _, account := range accounts {
		var id, saved int64
		if err := each(db, "SELECT id, stamp FROM files WHERE account = ?", []any{account}, []any{&id, &saved}, func() { stamps[id] = saved }); err != nil {
			return nil, err
		}
	}
	return stamps, nil
}

// forget drops the offsets of files that are gone. Their responses stay.
func forget(tx *sql.Tx, files map[int64]int64) error {
	w := newWriter(tx)
	for id := range files {
		w.exec("DELETE FROM files WHERE id = ?", id)
	}
	return w.err
}

// resume loads the file's saved place, if it has one, and returns its saved stamp.
func (s *scan) resume(db *sql.DB) (saved int64, err error) {
	var text []byte
	err = db.QueryRow("SELECT stamp, place FROM files WHERE id = ?", hash(s.file.Path)).Scan(&saved, &text)
	if errors.Is(err, sql.ErrNoRows) || err == nil && json.Unmarshal(text, &s.place) != nil {
		s.place = place{}
		return 0, nil
	}
	return saved, err
}
