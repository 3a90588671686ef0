package ledger

import (
	"cmp"
	"database/sql"
	"math"
	"math/bits"
	"os"
	"strings"
)

// SQLite has no checksums: it notices a broken page, but not a changed figure. These checks do.

// idModulus is a prime that keeps a sum of ids from overflowing, which in SQL is an error.
const idModulus = 1<<31 - 1

// mix hashes numbers. A change to any one of them changes the result.
func mix(numbers ...int64) int64 {
	const oddMultiplier = 0x9e3779b97f4a7c15
	mixed := uint64(len(numbers))
	for _, n := range numbers {
		mixed = bits.RotateLeft64((mixed^uint64(n))*oddMultiplier, 32)
	}
	return int64(mixed)
}

// moment stands for the time and cause of some counts in a way that can be added up.
func (k sumKey) moment(c Counts) int64 { return c.Requests * (k.at + k.cause) }

// sealOfSum is linear in the counts and their moment. So a commit adds the seal of its change
// without reading the row, and a check can have SQLite add rows up first.
func sealOfSum(key sumKey, c Counts, moment int64) int64 {
	weight := mix(key.session, key.class, hash(key.accounts), hash(key.agent))
	var seal int64
	for _, n := range [...]int64{c.Requests, c.Input, c.Output, c.CacheRead, c.CacheWrite5m, c.CacheWrite1h, c.Searches, c.Partial, moment} {
		weight = mix(weight)
		seal += n * (weight | 1)
	}
	return seal
}

// matches is the result of a check that read with err, and found one seal where it wanted another.
func matches(found, want int64, err error) error {
	if err == nil && found != want {
		return errDamaged
	}
	return err
}

// A part is some of the ledger that answers or commits depend on.
type part int

const (
	periodSums part = iota
	sessionSums
	responseIDs
)

// verify checks a part, unless it was found sound and the file has not been written since.
// Commits go to SQLite's log, so for a running tray that is seldom.
func (v *view) verify(p part) error {
	current, err := v.store.stamp()
	if last, known := v.store.verified.Load(p); err != nil || (known && last == current) {
		return err
	}
	return v.check(p, func() error {
		switch p {
		case periodSums:
			return v.verifyPeriodSums()
		case sessionSums:
			return v.verifySessionTables(func(int64, sessionRow) {}, func(sumKey, Counts) {})
		default:
			return v.verifyIDs()
		}
	})
}

func (s *store) stamp() (int64, error) {
	info, err := os.Stat(s.path)
	if err != nil {
		return 0, errMissing
	}
	return stamp(info.Size(), info.ModTime().UnixNano()), nil
}

// check has read go through a part as it is on the disk, and remembers if that found it sound.
func (v *view) check(p part, read func() error) error {
	current, err := v.store.stamp()
	if err != nil {
		return err
	}
	if _, err := v.tx.Exec("PRAGMA shrink_memory"); err != nil { // Cached pages would hide what is on disk.
		return err
	}
	if err := read(); err != nil {
		return err
	}
	v.store.verified.Store(p, current)
	return nil
}

const sumsAndMoment = totals + ", sum(requests * (at + cause))"

func (v *view) verifyPeriodSums() error {
	const query = "SELECT 0, accounts, class, '', " + sumsAndMoment + " FROM (SELECT *, 0 AS cause FROM period_sums) GROUP BY accounts, class"
	seal, err := sealOfSums(v.tx, query, func(sumKey, Counts) {})
	return matches(seal, v.summary.Seals.PeriodSums, err)
}

// verifySessionTables passes on each session, and then its sums for all time. Neither can be trusted until it has returned.
func (v *view) verifySessionTables(takeSession func(int64, sessionRow), takeSum func(sumKey, Counts)) error {
	if err := v.verifySessions(takeSession); err != nil {
		return err
	}
	const query = "SELECT session, accounts, class, agent, " + sumsAndMoment + " FROM session_sums GROUP BY session, accounts, class, agent"
	seal, err := sealOfSums(v.tx, query, takeSum)
	return matches(seal, v.summary.Seals.SessionSums, err)
}

func sealOfSums(tx *sql.Tx, query string, take func(sumKey, Counts)) (seal int64, err error) {
	var key sumKey
	var c Counts
	var moment int64
	targets := append(c.targets(&key.session, &key.accounts, &key.class, &key.agent), &moment)
	err = each(tx, query, nil, targets, func() {
		seal += sealOfSum(key, c, moment)
		take(key, c)
	})
	return seal, err
}

func (v *view) verifySessions(take func(int64, sessionRow)) error {
	var seals int64
	previous := int64(math.MinInt64)
	err := eachSession(v.tx, "", nil, func(id int64, s sessionRow) {
		if id > previous { // A session that a damaged page hid from a commit is there twice.
			seals += s.seal(id)
		}
		previous = id
		take(id, s)
	})
	return matches(seals, v.summary.Seals.Sessions, err)
}

func (v *view) verifyIDs() error {
	var sum int64
	err := v.tx.QueryRow("SELECT coalesce(sum(id % ?), 0) FROM responses INDEXED BY sqlite_autoindex_responses_1", idModulus).Scan(&sum)
	return matches(sum, v.summary.Seals.IDs, err)
}

// verifyAll reads every page and every row.
func (v *view) verifyAll() error {
	var verdict string
	if err := v.tx.QueryRow("PRAGMA quick_check(1)").Scan(&verdict); err != nil {
		return err
	}
	if verdict != "ok" {
		return errDamaged
	}
	_, err := v.accounts()
	return cmp.Or(err, v.verifySchema(), v.verifyResponses(), v.verifyIDs(), v.verifyReadings(),
		v.verifyPeriodSums(), v.verifySessionTables(func(int64, sessionRow) {}, func(sumKey, Counts) {}), eachFile(v.tx, "", nil, func(fileRow) {}))
}

func (v *view) verifySchema() error {
	var statement string
	return eachSound(v.tx, "SELECT sql FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'", nil, []any{&statement}, func() bool {
		return strings.Contains(schema, statement)
	})
}

func (v *view) verifyResponses() error {
	classes, err := classRows(v.tx)
	if err != nil {
		return err
	}
	var seals int64
	err = eachResponse(v.tx, "", nil, func(r row, packed []byte) {
		if _, known := classes[r.class]; known {
			seals += sealOfResponse(r.id, packed)
		}
	})
	return matches(seals, v.summary.Seals.Responses, err)
}

func (v *view) verifyReadings() error {
	var seals int64
	err := eachReading(v.tx, "", nil, func(r readingRow) { seals += r.seal() })
	return matches(seals, v.summary.Seals.Readings, err)
}
