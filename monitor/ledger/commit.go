package ledger

import (
	"cmp"
	"database/sql"
	"maps"
	"slices"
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

func (c changes) count(r *row, times int64) {
	bump := func(sums map[sumKey]Counts, key sumKey) {
		sum := sums[key]
		sum.Requests += times
		sum.Add(r.Tokens, times)
		sum.Searches += r.searches * times
		sum.Partial += r.partial * times
		sums[key] = sum
	}
	bump(c.periods, sumKey{at: r.at - r.at%periodSlot, accounts: r.accounts, class: r.class})
	at := r.at
	if r.cause == 0 {
		at -= at % Slot.Milliseconds()
	}
	bump(c.sessions, sumKey{session: r.session, accounts: r.accounts, class: r.class, agent: r.agent, at: at, cause: r.cause})
}

func (b *batch) commit(tx *sql.Tx) error {
	w := newWriter(tx)
	w.sums(w.responses(b.rows))
	for class, id := range b.classes {
		w.exec("INSERT OR IGNORE INTO classes VALUES (?, ?, ?, ?, ?)", id, class.Model, class.Fast, class.Region, class.Band)
	}
	w.insert("INSERT OR FAIL INTO sessions", ` ON CONFLICT DO UPDATE SET name = max(name, excluded.name),
		project = iif((excluded.rank, excluded.project) < (rank, project), excluded.project, project),
		rank = min(rank, excluded.rank), last_at = max(last_at, excluded.last_at)`, func(add func(...any)) {
		for _, id := range slices.Sorted(maps.Keys(b.sessions)) {
			s := b.sessions[id]
			add(id, s.name, s.project, s.rank, s.lastAt)
		}
	})
	w.files(b.files)
	w.readings(b.readings)
	return w.err
}

func (w *writer) files(files []fileRow) {
	w.insert("REPLACE INTO files", "", func(add func(...any)) {
		for _, f := range ordered(files, func(f *fileRow) int64 { return f.id }) {
			place, err := json.Marshal(&f.place)
			w.err = cmp.Or(w.err, err)
			add(f.id, f.account, f.stamp, f.place.Skipped, string(place))
		}
	})
}

// responses stores the rows, each merged with any copy that is already there.
func (w *writer) responses(rows []row) changes {
	c := changes{periods: map[sumKey]Counts{}, sessions: map[sumKey]Counts{}}
	var newest int64
	w.each("SELECT coalesce(max(rowid), 0) FROM responses", nil, []any{&newest}, func() {})
	for group := range slices.Chunk(distinct(rows), groupRows) {
		added := w.insert("INSERT OR IGNORE INTO responses", "", func(add func(...any)) {
			for _, r := range group {
				add(r.id, r.pack())
			}
		})
		var stored map[int64]row
		if added < int64(len(group)) {
			stored = w.stored(group, newest)
		}
		for _, r := range group {
			if old, known := stored[r.id]; known {
				if *r = old.merge(*r); *r == old {
					continue
				}
				c.count(&old, -1)
				w.exec("UPDATE responses SET packed = ? WHERE id = ?", r.pack(), r.id)
			}
			c.count(r, 1)
		}
	}
	return c
}

// distinct merges the copies among the rows, and orders them.
func distinct(rows []row) []*row {
	all := ordered(rows, func(r *row) int64 { return r.id })
	kept := all[:0]
	for _, r := range all {
		if last := len(kept) - 1; last >= 0 && kept[last].id == r.id {
			*kept[last] = kept[last].merge(*r)
		} else {
			kept = append(kept, r)
		}
	}
	return kept
}

// ordered points to the items by their ids, and among equals as they stand. SQLite is much faster
// with keys in order.
func ordered[T any](items []T, idOf func(*T) int64) []*T {
	keys := make([][2]int64, len(items))
	for i := range items {
		keys[i] = [2]int64{idOf(&items[i]), int64(i)}
	}
	slices.SortFunc(keys, func(a, b [2]int64) int { return slices.Compare(a[:], b[:]) })
	sorted := make([]*T, len(items))
	for i, key := range keys {
		sorted[i] = &items[key[1]]
	}
	return sorted
}

// stored fetches the rows, up to the newest, that have the ids of these.
func (w *writer) stored(rows []*row, newest int64) map[int64]row {
	args := []any{newest}
	for _, r := range rows {
		args = append(args, r.id)
	}
	found := map[int64]row{}
	var r row
	w.each("SELECT * FROM responses WHERE +rowid <= ? AND id IN ("+repeated("?", len(rows))+")", args, []any{&r.id, &r}, func() { found[r.id] = r })
	return found
}

func (w *writer) sums(c changes) {
	w.insert("INSERT OR FAIL INTO period_sums", addToSums, func(add func(...any)) {
		for _, key := range slices.SortedFunc(maps.Keys(c.periods), func(a, b sumKey) int { return cmp.Compare(a.at, b.at) }) {
			add(c.periods[key].values(key.at, key.accounts, key.class)...)
		}
	})
	w.insert("INSERT OR FAIL INTO session_sums", addToSums, func(add func(...any)) {
		for _, key := range slices.SortedFunc(maps.Keys(c.sessions), func(a, b sumKey) int { return cmp.Compare(a.session, b.session) }) {
			add(c.sessions[key].values(key.session, key.accounts, key.class, key.agent, key.at, key.cause)...)
		}
	})
}
