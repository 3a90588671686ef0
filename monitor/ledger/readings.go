package ledger

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/plan"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// readingsWhole is how long every reading is kept. Older ones are thinned, and what is left is kept for good.
const readingsWhole = 35 * 24 * time.Hour

// A readingRow is a reading as it is stored.
type readingRow struct {
	At       int64   `json:"at"`
	Account  string  `json:"account"`
	Window   string  `json:"window"`
	Session  string  `json:"session"`
	Used     float64 `json:"used"`
	ResetsAt int64   `json:"resets_at"`
	// serial is this ledger's own, and is in neither the seal nor the backup.
	serial int64
}

func rowOfReading(r state.Reading) readingRow {
	row := readingRow{At: r.At.UnixMilli(), Account: r.Account, Window: string(r.Window), Session: r.Session}
	row.Used = min(r.UsedPercent, math.MaxFloat64) // The backup's JSON has no infinity.
	if !r.ResetsAt.IsZero() {
		row.ResetsAt = r.ResetsAt.UnixMilli()
	}
	return row
}

func (r readingRow) reading() state.Reading {
	reading := state.Reading{At: time.UnixMilli(r.At), Account: r.Account, Window: state.PlanWindow(r.Window), Session: r.Session, UsedPercent: r.Used}
	if r.ResetsAt != 0 {
		reading.ResetsAt = time.UnixMilli(r.ResetsAt)
	}
	return reading
}

// sameReading finds a row by its key.
const sameReading = "WHERE at = ? AND account = ? AND window = ? AND session = ?"

func (r readingRow) key() []any { return []any{r.At, r.Account, r.Window, r.Session} }

func (r readingRow) hasKeyOf(other readingRow) bool {
	return r.At == other.At && r.Account == other.Account && r.Window == other.Window && r.Session == other.Session
}

func (r *readingRow) seal() int64 {
	used := math.Float64bits(math.Abs(r.Used)) // SQLite drops the sign of a zero.
	return mix(r.At, hash(r.Account), hash(r.Window), hash(r.Session), int64(used), r.ResetsAt)
}

// AddReadings stores readings of plan limits. Repeats are harmless.
func (l *Ledger) AddReadings(ctx context.Context, readings []state.Reading) error {
	return l.use(ctx, func(s *store) error { return s.write(ctx, (&batch{readings: readings}).commit) })
}

func (w *writer) readings(readings []state.Reading) {
	var newest int64
	oldest := endOfTime
	for group := range slices.Chunk(ordered(readings, func(r *state.Reading) int64 { return r.At.UnixMilli() }), groupRows) {
		news := w.makeRoom(group)
		w.insert("INSERT INTO readings", "", func(add func(...any)) {
			for _, r := range news {
				if machineOf(r.Account) == "" {
					w.summary.Gains++
					r.serial = w.summary.Gains
				}
				add(append(r.key(), r.Used, r.ResetsAt, r.serial, r.seal())...)
				w.summary.Seals.Readings += r.seal()
				w.news.addReading(r)
				newest = max(newest, r.At)
				oldest = min(oldest, r.At)
			}
		})
	}
	if newest > 0 {
		w.thinReadings(oldest, newest)
	}
}

// makeRoom gives those of the readings that are news, and drops the stored ones that they replace.
// Of two with one key, the later counts.
func (w *writer) makeRoom(readings []*state.Reading) (news []readingRow) {
	var times []any
	for _, reading := range readings {
		r := rowOfReading(*reading)
		news = append(slices.DeleteFunc(news, r.hasKeyOf), r)
		times = append(times, r.At)
	}
	var stored []readingRow
	w.fail(eachReading(w, "WHERE at IN ("+repeated("?", len(times))+")", times, func(old readingRow) { stored = append(stored, old) }))
	for _, old := range stored {
		switch at := slices.IndexFunc(news, old.hasKeyOf); {
		case at < 0:
		case news[at].seal() == old.seal():
			news = slices.Delete(news, at, at+1)
		default:
			w.dropReadings(sameReading, old.key()...)
		}
	}
	return news
}

// thinReadings thins the days that have grown old with the readings just added, which span oldest to
// newest. Of a run of readings at one whole percent the first and the last stay, so a window's curve,
// its peak and its latest reading survive, even when a wrong clock makes today look old.
func (w *writer) thinReadings(oldest, newest int64) {
	previous := oldest
	w.fail(eachReading(w, "WHERE at < ? ORDER BY at DESC LIMIT 1", []any{oldest}, func(r readingRow) { previous = r.At }))
	oldDay := func(at int64) int64 {
		return time.UnixMilli(at).Add(-readingsWhole).Truncate(24 * time.Hour).UnixMilli()
	}
	if oldDay(previous) == oldDay(newest) {
		return
	}
	var old thinning
	w.fail(eachReading(w, "WHERE at >= ? AND at < ? ORDER BY at", []any{oldDay(previous), oldDay(newest)}, old.add))
	for _, r := range old.spare {
		w.dropReadings(sameReading, r.key()...)
	}
}

// A thinning is given readings in the order of time, and finds those in the middle of a run.
type thinning struct {
	runs  map[[2]string][]readingRow
	spare []readingRow
}

func (t *thinning) add(r readingRow) {
	if t.runs == nil {
		t.runs = map[[2]string][]readingRow{}
	}
	window := [2]string{r.Account, r.Window}
	run := t.runs[window]
	switch {
	case len(run) == 0 || !r.continues(run[len(run)-1]):
		run = nil
	case len(run) == 2:
		t.spare = append(t.spare, run[1])
		run = run[:1]
	}
	t.runs[window] = append(run, r)
}

// continues reports whether r is in the same round as the one before it, no lower, and at the same whole percent.
func (r readingRow) continues(before readingRow) bool {
	samePercent := r.Used >= before.Used && math.Floor(r.Used) == math.Floor(before.Used)
	return samePercent && r.Window != string(state.SignedIn) && plan.SameRound(r.reading(), before.reading())
}

func (w *writer) dropReadings(clause string, args ...any) {
	var seal int64
	w.each("DELETE FROM readings "+clause+" RETURNING seal", args, []any{&seal}, func() { w.summary.Seals.Readings -= seal })
}

// Readings returns those taken since then, oldest first. One of a folder that has several paths
// is given for each.
func (l *Ledger) Readings(ctx context.Context, since time.Time) ([]state.Reading, error) {
	return l.ReadingsIn(ctx, Span{Since: since})
}

// ReadingsIn is Readings for a span.
func (l *Ledger) ReadingsIn(ctx context.Context, span Span) (readings []state.Reading, err error) {
	err = l.read(ctx, func(v *view) error {
		accounts, err := v.accounts()
		if err != nil {
			return err
		}
		others := otherPaths(accounts)
		readings = nil
		return eachReading(v.tx, "WHERE at >= ? AND at < ? ORDER BY at", span.bounds(), func(r readingRow) {
			readings = append(readings, r.reading())
			for _, other := range others[r.Account] {
				r.Account = other
				readings = append(readings, r.reading())
			}
		})
	})
	return readings, err
}
