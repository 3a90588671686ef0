package ledger

import (
	"database/sql"

	json "github.com/goccy/go-json"

	"github.com/pitwall-tray/pitwall/monitor/price"
)

// The readers of this file pass on only the rows that match their seals. Having read all the
// others, they fail with errDamaged if one did not.

type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

// each runs a query, and calls take after scanning each row into the targets.
func each(q querier, query string, args, targets []any, take func()) error {
	return eachSound(q, query, args, targets, func() bool {
		take()
		return true
	})
}

// eachSound is each for a take that reports whether its row was sound.
func eachSound(q querier, query string, args, targets []any, take func() bool) error {
	rows, err := q.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	var damage error
	for rows.Next() {
		if rows.Scan(targets...) != nil || !take() {
			damage = errDamaged
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	return damage
}

// eachSealed reads rows of a table whose last column is a seal. The targets take the other
// columns, from which want works out the seal that they should have.
func eachSealed(q querier, table, clause string, args, targets []any, want func() int64, take func() bool) error {
	old, salvaging := q.(*oldFile)
	if salvaging {
		return old.eachSealed(table, targets, want, take)
	}
	var seal int64
	return eachSound(q, "SELECT * FROM "+table+" "+clause, args, append(targets, &seal), func() bool { return seal == want() && take() })
}

func accountRows(q querier) (accounts []account, err error) {
	var a account
	err = eachSealed(q, "accounts", "", nil, []any{&a.ID, &a.Dir, &a.Standing, &a.Client}, a.seal, func() bool {
		accounts = append(accounts, a)
		return true
	})
	if old, salvaging := q.(*oldFile); salvaging && old.unsealed {
		accounts = old.correctAccounts(accounts)
	}
	return accounts, err
}

func classRows(q querier) (map[int64]price.Class, error) {
	classes := map[int64]price.Class{}
	var id int64
	var c price.Class
	return classes, eachSound(q, "SELECT * FROM classes", nil, []any{&id, &c.Model, &c.Fast, &c.Region, &c.Band}, func() bool {
		if id != classID(c) {
			return false
		}
		classes[id] = c
		return true
	})
}

func eachSession(q querier, clause string, args []any, take func(id int64, s sessionRow)) error {
	var id int64
	var s sessionRow
	return eachSealed(q, "sessions", clause, args, []any{&id, &s.name, &s.project, &s.rank, &s.lastAt}, func() int64 { return s.seal(id) }, func() bool {
		take(id, s)
		return true
	})
}

// eachResponse also gives each row as it is packed, which is valid only during the call.
func eachResponse(q querier, clause string, args []any, take func(r row, packed []byte)) error {
	var r row
	var packed sql.RawBytes
	return eachSealed(q, "responses", clause, args, []any{&r.id, &packed}, func() int64 { return sealOfResponse(r.id, packed) }, func() bool {
		if r.unpack(packed) != nil {
			return false
		}
		take(r, packed)
		return true
	})
}

func sealOfFile(id, account, skipped int64, place string) int64 {
	return mix(id, account, skipped, hash(place))
}

func eachFile(q querier, clause string, args []any, take func(fileRow)) error {
	var f fileRow
	var skipped int64
	var text string
	want := func() int64 { return sealOfFile(f.id, f.account, skipped, text) }
	return eachSealed(q, "files", clause, args, []any{&f.id, &f.account, &f.stamp, &skipped, &text}, want, func() bool {
		f.place = place{}
		if json.Unmarshal([]byte(text), &f.place) != nil {
			return false
		}
		take(f)
		return true
	})
}

func eachReading(q querier, clause string, args []any, take func(readingRow)) error {
	var r readingRow
	targets := []any{&r.At, &r.Account, &r.Window, &r.Session, &r.Used, &r.ResetsAt, &r.serial}
	return eachSealed(q, "readings", clause, args, targets, r.seal, func() bool {
		take(r)
		return true
	})
}
