package ledger

import (
	"cmp"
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

func (c *Counts) add(other Counts, times int64) {
	c.Requests += other.Requests * times
	c.Add(other.Tokens, times)
	c.Searches += other.Searches * times
	c.Partial += other.Partial * times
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

func newChanges() changes {
	return changes{periods: map[sumKey]Counts{}, sessions: map[sumKey]Counts{}}
}

func (c changes) count(r *row, times int64) {
	one := Counts{Requests: 1, Tokens: r.Tokens, Searches: r.searches, Partial: r.partial}
	bump(c.periods, sumKey{at: r.at - r.at%periodSlot, accounts: r.accounts, class: r.class}, one, times)
	bump(c.sessions, r.sessionKey(), one, times)
}

func (r *row) sessionKey() sumKey {
	at := r.at
	if r.cause == 0 {
		at -= at % Slot.Milliseconds()
	}
	return sumKey{session: r.session, accounts: r.accounts, class: r.class, agent: r.agent, at: at, cause: r.cause}
}

func bump(sums map[sumKey]Counts, key sumKey, c Counts, times int64) {
	sum := sums[key]
	sum.add(c, times)
	sums[key] = sum
}

func (b *batch) commit(w *writer) {
	w.sums(w.responses(b.rows))
	for class, id := range b.classes {
		w.exec("INSERT OR IGNORE INTO classes VALUES (?, ?, ?, ?, ?)", id, class.Model, class.Fast, class.Region, class.Band)
	}
	w.sessions(b.sessions)
	w.files(b.files)
	w.readings(b.readings)
}

// sessions stores the claims, each merged with the one that is already there.
func (w *writer) sessions(claims map[int64]sessionRow) {
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(claims)), groupRows) {
		stored, err := storedSessions(w, ids)
		w.fail(err)
		w.insert("REPLACE INTO sessions", "", func(add func(...any)) {
			for _, id := range ids {
				s := claims[id]
				if old, known := stored[id]; known {
					s = old.merge(s)
					if s == old {
						continue
					}
					w.summary.Seals.Sessions -= old.seal(id)
				}
				w.summary.Seals.Sessions += s.seal(id)
				w.news.addSession(id, s)
				add(id, s.name, s.project, s.rank, s.lastAt, s.seal(id))
			}
		})
	}
}

func storedSessions(q querier, ids []int64) (stored map[int64]sessionRow, err error) {
	stored = map[int64]sessionRow{}
	for group := range slices.Chunk(ids, groupRows) {
		var args []any
		for _, id := range group {
			args = append(args, id)
		}
		err = cmp.Or(err, eachSession(q, "WHERE id IN ("+repeated("?", len(group))+")", args, func(id int64, s sessionRow) { stored[id] = s }))
	}
	return stored, err
}

func (w *writer) files(files []fileRow) {
	w.insert("REPLACE INTO files", "", func(add func(...any)) {
		for _, f := range ordered(files, func(f *fileRow) int64 { return f.id }) {
			place, err := json.Marshal(&f.place)
			w.fail(err)
			text := string(place)
			add(f.id, f.account, f.stamp, f.place.Skipped, text, sealOfFile(f.id, f.account, f.place.Skipped, text))
		}
	})
}

// responses stores the rows, each merged with any copy that is already there.
func (w *writer) responses(rows []row) changes {
	c := newChanges()
	if len(rows) == 0 {
		return c
	}
	// With a damaged index, a response that is read again would count twice.
	w.fail(w.verify(responseIDs))
	var newest int64
	w.each("SELECT coalesce(max(rowid), 0) FROM responses", nil, []any{&newest}, func() {})
	w.adoptFormerIDs(rows, newest)
	for group := range slices.Chunk(distinct(rows), groupRows) {
		var packed [groupRows][]byte
		added := w.insert("INSERT OR IGNORE INTO responses", "", func(add func(...any)) {
			for i, r := range group {
				packed[i] = r.pack()
				add(r.id, packed[i], sealOfResponse(r.id, packed[i]))
			}
		})
		var stored map[int64]row
		if added < int64(len(group)) {
			stored = w.stored(group, newest)
		}
		if int(added)+len(stored) != len(group) {
			w.fail(errDamaged)
		}
		for i, r := range group {
			if old, known := stored[r.id]; known {
				w.update(old, old.merge(*r), c)
				continue
			}
			w.summary.Responses++
			w.summary.Seals.IDs += r.id % idModulus
			w.note(r, packed[i], c)
		}
	}
	return c
}

// update replaces a stored response, unless nothing about it is new.
func (w *writer) update(old, r row, c changes) {
	if r == old {
		return
	}
	c.count(&old, -1)
	w.summary.Seals.Responses -= sealOfResponse(old.id, old.pack())
	packed := r.pack()
	w.exec("UPDATE responses SET rowid = (SELECT max(rowid) + 1 FROM responses), packed = ?, seal = ? WHERE id = ?",
		packed, sealOfResponse(r.id, packed), r.id)
	w.note(&r, packed, c)
}

// note adds a response that was just stored to the sums, the summary and the backup.
func (w *writer) note(r *row, packed []byte, c changes) {
	c.count(r, 1)
	if !w.copying {
		w.summary.Gains++
	}
	w.summary.Newest = max(w.summary.Newest, r.at)
	w.summary.Seals.Responses += sealOfResponse(r.id, packed)
	w.news.addResponse(r, packed)
}

// distinct merges the copies among the rows, and orders them.
func distinct(rows []row) []*row {
	all := ordered(rows, func(r *row) int64 { return r.id })
	kept := all[:0]
	for _, r := range all {
		last := len(kept) - 1
		if last >= 0 && kept[last].id == r.id {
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
	w.fail(eachResponse(w, "WHERE +rowid <= ? AND id IN ("+repeated("?", len(rows))+")", args, func(r row, _ []byte) { found[r.id] = r }))
	return found
}

func (w *writer) sums(c changes) {
	w.insert("INSERT OR FAIL INTO period_sums", addToSums, func(add func(...any)) {
		for _, key := range slices.SortedFunc(maps.Keys(c.periods), func(a, b sumKey) int { return cmp.Compare(a.at, b.at) }) {
			w.summary.Seals.PeriodSums += sealOfSum(key, c.periods[key], key.moment(c.periods[key]))
			add(c.periods[key].values(key.at, key.accounts, key.class)...)
		}
	})
	w.insert("INSERT OR FAIL INTO session_sums", addToSums, func(add func(...any)) {
		for _, key := range slices.SortedFunc(maps.Keys(c.sessions), func(a, b sumKey) int { return cmp.Compare(a.session, b.session) }) {
			w.summary.Seals.SessionSums += sealOfSum(key, c.sessions[key], key.moment(c.sessions[key]))
			add(c.sessions[key].values(key.session, key.accounts, key.class, key.agent, key.at, key.cause)...)
		}
	})
}

// adoptFormerIDs gives a response that format 1 has stored the id under which it did so.
func (w *writer) adoptFormerIDs(rows []row, newest int64) {
	var candidates, formers []*row
	for i := range rows {
		if rows[i].former != 0 {
			candidates = append(candidates, &rows[i])
			formers = append(formers, &row{id: rows[i].former})
		}
	}
	stored := map[int64]row{}
	for group := range slices.Chunk(formers, groupRows) {
		maps.Copy(stored, w.stored(group, newest))
	}
	for _, r := range candidates {
		if old, known := stored[r.former]; known && max(r.at-old.at, old.at-r.at) <= longestResponse.Milliseconds() {
			r.id = r.former
			r.rank += claimAdopted
		}
	}
}
