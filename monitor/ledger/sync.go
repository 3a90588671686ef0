package ledger

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/panics"
)

// Update reads what is new in the files, which belong to the scope. A file that cannot be read
// is left to Sweep to report.
func (l *Ledger) Update(ctx context.Context, scope Scope, files []client.File) error {
	return l.use(ctx, func(s *store) error {
		accounts, err := s.enrol(ctx, l.clients.identify(scope))
		if err != nil {
			return err
		}
		var scans []*scan
		for _, file := range files {
			next := &scan{file: file, account: accounts[file.Account]}
			saved, err := next.resume(s.db)
			if err != nil {
				return err
			}
			if saved != stampOf(file) {
				scans = append(scans, next)
			}
		}
		_, err = s.index(ctx, scans)
		return err
	})
}

// Sweep reads what is new in every transcript of the scope that changed at or after since, and
// reports its progress to ctx. It returns the files that could not be read, with the reasons.
func (l *Ledger) Sweep(ctx context.Context, scope Scope, since time.Time) (unreadable []string, err error) {
	scope.Accounts = slices.DeleteFunc(slices.Clone(scope.Accounts), func(dir string) bool { return machineOf(dir) != "" })
	list := sync.OnceValues(func() ([]client.File, []string) { return l.clients.list(ctx, scope.Accounts) })
	go panics.Catch(ctx, func() error { //nolint:errcheck // A panic comes again at the next call.
		list() // While the ledger opens.
		return nil
	})

	err = l.use(ctx, func(s *store) (err error) {
		unreadable, err = s.sweep(ctx, l.clients.identify(scope), since, list)
		return err
	})
	slices.Sort(unreadable)
	return unreadable, err
}

func (s *store) sweep(ctx context.Context, scope Scope, since time.Time, list func() ([]client.File, []string)) (unreadable []string, err error) {
	accounts, err := s.enrol(ctx, scope)
	if err != nil {
		return nil, err
	}
	stamps, err := savedStamps(s.db, accounts)
	if err != nil {
		return nil, err
	}
	files, unlisted := list()
	var scans []*scan
	for _, file := range files {
		id := hash(file.Path)
		saved, known := stamps[id]
		delete(stamps, id)
		unchanged := known && saved == stampOf(file)
		if unchanged || file.Modified.Before(since) {
			continue
		}
		next := &scan{file: file, account: accounts[file.Account]}
		scans = append(scans, next)
		if known {
			if _, err := next.resume(s.db); err != nil {
				return nil, err
			}
		}
	}
	failed, err := s.index(ctx, scans)
	unreadable = slices.Concat(unlisted, failed)
	if err != nil || len(unlisted) > 0 || len(stamps) == 0 {
		return unreadable, err
	}
	// The files that are left are gone. Their offsets go too, and their responses stay.
	return unreadable, s.write(ctx, func(w *writer) {
		for id := range stamps {
			w.exec("DELETE FROM files WHERE id = ?", id)
		}
	})
}

func stampOf(file client.File) int64 { return stamp(file.Size, file.Modified.UnixNano()) }

func savedStamps(q querier, accounts map[string]int64) (map[int64]int64, error) {
	stamps := map[int64]int64{}
	for _, account := range accounts {
		var id, saved int64
		if err := each(q, "SELECT id, stamp FROM files WHERE account = ?", []any{account}, []any{&id, &saved}, func() { stamps[id] = saved }); err != nil {
			return nil, err
		}
	}
	return stamps, nil
}

// resume loads the file's saved place, if it has one, and returns its saved stamp.
func (s *scan) resume(q querier) (saved int64, err error) {
	err = eachFile(q, "WHERE id = ?", []any{hash(s.file.Path)}, func(f fileRow) {
		s.place = f.place
		saved = f.stamp
	})
	return saved, err
}
