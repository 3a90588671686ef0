package ledger

import (
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"
)

// Scope is the config folders that are read, and that an answer covers.
type Scope struct {
	Accounts []string
	// Standing is set when they are the user's usual ones, not named by CLAUDE_CONFIG_DIR. Answers
	// then also cover folders that once were among those.
	Standing bool
}

type accountRow struct {
	id       int64
	dir      string
	standing bool
}

func accountRows(q querier) (rows []accountRow, err error) {
	var a accountRow
	err = each(q, "SELECT * FROM accounts", nil, []any{&a.id, &a.dir, &a.standing}, func() { rows = append(rows, a) })
	return rows, err
}

// enrol gives the ids of the scope's accounts, adding those that are new.
func (l *Ledger) enrol(ctx context.Context, db *sql.DB, scope Scope) (map[string]int64, error) {
	rows, err := accountRows(db)
	ids := map[string]int64{}
	for _, a := range rows {
		if slices.Contains(scope.Accounts, a.dir) && (a.standing || !scope.Standing) {
			ids[a.dir] = a.id
		}
	}
	if err != nil || len(ids) == len(scope.Accounts) {
		return ids, err
	}
	return ids, l.write(ctx, db, func(tx *sql.Tx) error {
		for _, dir := range scope.Accounts {
			var id int64
			if err := tx.QueryRow(`INSERT INTO accounts (dir, standing) VALUES (?, ?)
				ON CONFLICT DO UPDATE SET standing = max(standing, excluded.standing) RETURNING id`, dir, scope.Standing).Scan(&id); err != nil {
				return err
			}
			ids[dir] = id
		}
		return nil
	})
}

// covered returns a test of whether a row's list of accounts has one in the scope.
func (s Scope) covered(q querier) (func(accounts string) bool, error) {
	rows, err := accountRows(q)
	wanted := map[string]bool{}
	for _, a := range rows {
		wanted[strconv.FormatInt(a.id, 10)] = s.Standing && a.standing || slices.Contains(s.Accounts, a.dir)
	}
	return func(accounts string) bool {
		for id := range strings.FieldsSeq(accounts) {
			if wanted[id] {
				return true
			}
		}
		return false
	}, err
}
