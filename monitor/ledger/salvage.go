package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"syscall"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// An oldFile is a ledger that is about to be replaced, and may be damaged. It is never written.
// Reading it steps over what cannot be read, and ends with the first error that was met.
type oldFile struct {
	*sql.DB
	// narrow is set if it is read with the schema of format 1.
	narrow bool
	// unsealed is set for format 1, whose rows have to be taken on trust.
	unsealed bool
	// scratch is the copy that is being read in its place, if there is one.
	scratch string
}

// openOld gives nil if there is nothing to read.
func openOld(ctx context.Context, path string) (*oldFile, error) {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return nil, nil
	}
	old := &oldFile{}
	understood, err := old.open(ctx, path)
	if understood || err != nil {
		return old, err
	}
	old.close()
	old = &oldFile{scratch: path + ".salvage"}
	if err = copyWithFreshSchema(ctx, path, old.scratch); err == nil {
		_, err = old.open(ctx, old.scratch)
	}
	if err != nil {
		old.close()
		return nil, err
	}
	return old, nil
}

// open reports whether SQLite can make out the file's tables.
func (o *oldFile) open(ctx context.Context, path string) (understood bool, err error) {
	// With writable_schema, SQLite also opens a file that is shorter than its header says.
	o.DB, err = connect(path, "mode=ro&_pragma=busy_timeout(30000)&_pragma=writable_schema(on)")
	if err != nil {
		return false, err
	}
	var columns int
	err = o.QueryRowContext(ctx, "SELECT count(*) FROM pragma_table_info('responses')").Scan(&columns)
	if err != nil && !suggestsDamage(err) {
		_ = o.Close()
		return false, err
	}
	const columnsWithoutSeal = 2
	if columns == columnsWithoutSeal {
		o.narrow = true
		o.unsealed = true
		return true, nil
	}
	// Under a fresh schema, the rows of format 1 read as if their seals were null.
	if _, err := loadSummary(o); err != nil {
		_ = o.QueryRowContext(ctx, "SELECT seal IS NULL FROM responses").Scan(&o.unsealed) // With no row it does not matter.
	}
	return columns > 0, nil
}

func (o *oldFile) close() {
	if o == nil {
		return
	}
	if o.DB != nil {
		_ = o.Close() // Nothing was written.
	}
	if o.scratch != "" {
		_ = removeDatabase(o.scratch) // The next salvage starts by removing it.
	}
}

// copyWithFreshSchema copies a ledger under the first page of an empty one. That page holds only
// SQLite's header and the schema, and every ledger's tables start on the same pages.
func copyWithFreshSchema(ctx context.Context, from, to string) error {
	empty, err := createStore(ctx, to, summary{})
	if err != nil {
		return err
	}
	_, err = empty.db.ExecContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)")
	empty.close()
	pages, readErr := os.ReadFile(to)
	if err = cmp.Or(err, readErr); err != nil {
		return err
	}
	const pageCountAt = 28 // When it is zero, SQLite goes by the size of the file.
	clear(pages[pageCountAt : pageCountAt+4])
	if err := cmp.Or(copyFile(from, to), copyFile(from+"-wal", to+"-wal")); err != nil {
		return err
	}
	file, err := os.OpenFile(to, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(pages[:pageSize])
	return errors.Join(err, file.Close())
}

// copyFile copies as much of a file as the disk can read, if there is such a file.
func copyFile(from, to string) error {
	source, err := os.Open(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if _, err = io.Copy(target, source); errors.Is(err, syscall.EIO) {
		err = nil
	}
	return errors.Join(err, target.Sync(), target.Close())
}

// addedColumns has the defaults of the columns that format 1 lacks, other than the seals.
var addedColumns = map[string]string{"accounts": ", '" + string(state.ClaudeCode) + "'", "readings": ", 0"}

// columns selects a table's row as the current format has it.
func (o *oldFile) columns(table string) string {
	if o.narrow {
		return "*" + addedColumns[table] + ", NULL"
	}
	return "*"
}

// eachSealed is the function of that name for a whole table of an old file.
func (o *oldFile) eachSealed(table string, targets []any, want func() int64, take func() bool) error {
	var seal sql.NullInt64
	targets = append(targets, &seal)
	takeSound := func() bool {
		sealed := seal.Valid && seal.Int64 == want()
		return (sealed || o.unsealed) && take()
	}
	if table == "readings" { // It has no row ids to go on from.
		return eachSound(o, "SELECT "+o.columns(table)+" FROM readings", nil, targets, takeSound)
	}
	var last int64
	query := "SELECT " + o.columns(table) + ", rowid FROM " + table + " WHERE rowid > ? ORDER BY rowid"
	return stepOverDamage(func(from int64) (int64, error) {
		last = from
		err := eachSound(o, query, []any{from}, append(targets, &last), takeSound)
		return last, err
	})
}

// stepOverDamage has read go through a table in the order of its row ids, and steps over each
// stretch that cannot be read, in ever longer steps. read returns the last id that it reached.
func stepOverDamage(read func(from int64) (last int64, err error)) (first error) {
	from, step := int64(math.MinInt64), int64(1)
	for {
		last, err := read(from)
		first = cmp.Or(first, err)
		if err == nil {
			return first
		}
		step += step/8 + 1
		switch {
		case last > from:
			from, step = last, 1
		case from < 0 && from+step >= 0:
			from, step = 0, 1 // Rows that are numbered in order start here.
		}
		if step < 0 || from > math.MaxInt64-step {
			return first
		}
		from += step
	}
}
