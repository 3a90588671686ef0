package ledger

import (
	"database/sql"
	"strings"
)

// groupRows is how many rows one statement looks up or stores, which saves much of a row's cost.
const groupRows = 64

// A writer runs statements in one transaction, and stops at the first error.
type writer struct {
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
	err      error
}

func newWriter(tx *sql.Tx) *writer { return &writer{tx: tx, prepared: map[string]*sql.Stmt{}} }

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
	var result sql.Result
	if result, w.err = statement.Exec(args...); w.err == nil {
		changed, w.err = result.RowsAffected()
	}
	return changed
}

func (w *writer) each(query string, args, targets []any, take func()) {
	w.err = each(w, query, args, targets, take)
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
		if args, rows = append(args, values...), rows+1; rows == groupRows {
			flush()
		}
	})
	if rows > 0 {
		flush()
	}
	return changed
}

func repeated(item string, count int) string { return item + strings.Repeat(","+item, count-1) }
