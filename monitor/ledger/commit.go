package ledger

import (
	"cmp"
	"database/sql"
	"maps"
	"slices"
	"strings"
	"time"

	json "github.com/goccy/go-json"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	periodSlot = int64(15 * time.Minute / time.Millisecond)
	// Slot is the span of time in which a session's requests are summed.
	Slot = 5 * time.Minute

	sumColumns = "requests, input, output, cache_read, cache_write_5m, cache_write_1h, searches, partial"
	addToSums  = ` ON CONFLICT DO UPDATE SET requests = requests + excluded.requests, input = input + excluded.input,
		output = output + excluded.output, cache_read = cache_read + excluded.cache_read,
		cache_write_5m = cache_write_5m + excluded.cache_write_5m, cache_write_1h = cache_write_1h + excluded.cache_write_1h,
		searches = searches + excluded.searches, partial = partial + excluded.partial`
)

// Counts is the sum of some responses.
type Counts struct {
	Requests int64
	state.Tokens
	Searches int64
	// Partial counts the responses whose output count is not final.
	Partial int64
}

func (c Counts) values(key ...any) []any {
	return append(key, c.Requests, c.Input, c.Output, c.CacheRead, c.CacheWrite5m, c.CacheWrite1h, c.Searches, c.Partial)
}

func (c *Counts) targets(key ...any) []any {
	return append(key, &c.Requests, &c.Input, &c.Output, &c.CacheRead, &c.CacheWrite5m, &c.CacheWrite1h, &c.Searches, &c.Partial)
}

type sumKey struct {
	session, class, at, cause int64
	accounts, agent           string
}

// changes is what a commit adds to the two tables of sums.
type changes struct{ periods, sessions map[sumKey]Counts }

func (c changes) count(r row, times int64) {
	bump := func(sums map[sumKey]Counts, key sumKey) {
		sum := sums[key]
		sum.Requests += times
		sum.Add(r.Tokens, times)
		sum.Searches += r.searches * times
		if r.partial {
			sum.Partial += times
		}
		sums[key] = sum
	}
	bump(c.periods, sumKey{at: r.at - r.at%periodSlot, accounts: r.accounts, class: r.class})
	at := r.at
	if r.cause == 0 {
		at -= at % Slot.Milliseconds()
	}
	bump(c.sessions, sumKey{session: r.session, accounts: r.accounts, class: r.class, agent: r.agent, at: at, cause: r.cause})
}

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

func (w *writer) exec(query string, args ...any) {
	if statement, err := w.prepare(query); err == nil {
		_, w.err = statement.Exec(args...)
	}
}

// Query makes a writer a querier.
func (w *writer) Query(query string, args ...any) (*sql.Rows, error) {
	statement, err := w.prepare(query)
	if err != nil {
		return nil, err
	}
	return statement.Query(args...)
}

func (b *batch) commit(tx *sql.Tx) error {
	w := newWriter(tx)
	w.sums(w.responses(b.rows))
	for class, id := range b.classes {
		w.exec("INSERT OR IGNORE INTO classes VALUES (?, ?, ?, ?, ?)", id, class.Model, class.Fast, class.Region, class.Band)
	}
	for id, s := range b.sessions {
		w.exec(`INSERT INTO sessions VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET name = max(name, excluded.name),
			project = iif((excluded.rank, excluded.project) < (rank, project), excluded.project, project),
			rank = min(rank, excluded.rank), last_at = max(last_at, excluded.last_at)`, id, s.name, s.project, s.rank, s.lastAt)
	}
	for _, f := range b.files {
		place, err := json.Marshal(&f.place)
		if err != nil {
			return err
		}
		w.exec("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)", f.id, f.account, f.stamp, f.place.Skipped, string(place))
	}
	w.readings(b.readings)
	return w.err
}

// groupRows is how many rows one statement looks up or stores, which saves much of a row's cost.
const groupRows = 64

// responses stores the rows, each merged with any copy that is already there.
func (w *writer) responses(rows []row) changes {
	c := changes{periods: map[sumKey]Counts{}, sessions: map[sumKey]Counts{}}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(a.id, b.id) })
	distinct := batch{rows: rows[:0]}
	for _, r := range rows {
		distinct.add(r)
	}
	var args []any
	for group := range slices.Chunk(distinct.rows, groupRows) {
		stored := w.stored(group)
		args = args[:0]
		for _, r := range group {
			if old, known := stored[r.id]; known {
				if r = old.merge(r); r == old {
					continue
				}
				c.count(old, -1)
			}
			c.count(r, 1)
			args = r.values(args)
		}
		const values = "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
		if count := len(args) / strings.Count(values, "?"); count > 0 {
			w.exec("REPLACE INTO responses VALUES "+repeated(values, count), args...)
		}
	}
	return c
}

// stored fetches the rows that have the ids of these.
func (w *writer) stored(rows []row) map[int64]row {
	ids := make([]any, len(rows))
	for i := range rows {
		ids[i] = rows[i].id
	}
	found := map[int64]row{}
	var r row
	if w.err == nil {
		w.err = each(w, "SELECT "+rowColumns+" FROM responses WHERE id IN ("+repeated("?", len(ids))+")", ids, r.targets(), func() { found[r.id] = r })
	}
	return found
}

func repeated(item string, count int) string { return item + strings.Repeat(", "+item, count-1) }

func (w *writer) sums(c changes) {
	for key, sum := range c.periods {
		w.exec("INSERT INTO period_sums VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"+addToSums, sum.values(key.at, key.accounts, key.class)...)
	}
	for _, key := range slices.SortedFunc(maps.Keys(c.sessions), func(a, b sumKey) int { return cmp.Compare(a.session, b.session) }) {
		w.exec("INSERT INTO session_sums VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"+addToSums,
			c.sessions[key].values(key.session, key.accounts, key.class, key.agent, key.at, key.cause)...)
	}
}
