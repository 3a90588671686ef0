package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"strings"
)

// groupRows is how many rows one statement looks up or stores, which saves much of a row's cost.
const groupRows = 64

// A writer runs statements in one transaction, and stops at the first error. It keeps the summary
// in step with what it stores, and gathers the same for the backup.
type writer struct {
	*view
	news     entries
	prepared map[string]*sql.Stmt
	// copying is set while it stores another machine's history.
	copying bool
	err     error
}

// write runs work in one transaction. What work stores is added to the backup before the commit,
// while SQLite still keeps other writers out.
func (s *store) write(ctx context.Context, work func(*writer)) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.transact(ctx, nil, func(v *view) error {
		w := &writer{view: v, prepared: map[string]*sql.Stmt{}}
		work(w)
		if w.err == nil && s.backup != "" && len(w.news) > 0 {
			w.backUp(s.backup)
		}
		if w.err != nil {
			return w.err
		}
		return w.summary.save(w.tx)
	})
}

func (w *writer) fail(err error) { w.err = cmp.Or(w.err, err) }

func (w *writer) prepare(query string) (*sql.Stmt, error) {
	if w.err == nil && w.prepared[query] == nil {
		w.prepared[query], w.err = w.tx.Prepare(query)
	}
	return w.prepared[query], w.err
}

// exec returns how many rows the statement changed.
func (w *writer) exec(query string, args ...any) (changed int64) {
	statement, err := w.prepare(query)
	if err != nil {
		return 0
	}
	result, err := statement.Exec(args...)
	if err == nil {
		changed, err = result.RowsAffected()
	}
	w.fail(err)
	return changed
}

func (w *writer) each(query string, args, targets []any, take func()) {
	w.fail(each(w, query, args, targets, take))
}

// Query makes a writer a querier.
func (w *writer) Query(query string, args ...any) (*sql.Rows, error) {
	statement, err := w.prepare(query)
	if err != nil {
		return nil, err
	}
	return statement.Query(args...)
}

// insert stores, in order, the rows that fill adds. Their values go between head and tail.
func (w *writer) insert(head, tail string, fill func(add func(values ...any))) (changed int64) {
	var args []any
	rows := 0
	flush := func() {
		changed += w.exec(head+" VALUES "+repeated("("+repeated("?", len(args)/rows)+")", rows)+tail, args...)
		args, rows = args[:0], 0
	}
	fill(func(values ...any) {
		args = append(args, values...)
		rows++
		if rows == groupRows {
			flush()
		}
	})
	if rows > 0 {
		flush()
	}
	return changed
}

func repeated(item string, count int) string { return item + strings.Repeat(","+item, count-1) }
