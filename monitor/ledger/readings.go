package ledger

import (
	"context"
	"math"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// readingsKept is how far readings go back from the one being added. Only current windows use them.
	readingsKept = 35 * 24 * time.Hour
	// leastReadings are kept however old they seem, since a wrong clock can date one years ahead.
	leastReadings = 5000
)

// A readingRow is a reading as it is stored.
type readingRow struct {
	At       int64   `json:"at"`
	Account  string  `json:"account"`
	Window   string  `json:"window"`
	Session  string  `json:"session"`
	Used     float64 `json:"used"`
	ResetsAt int64   `json:"resets_at"`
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
	for _, reading := range readings {
		r := rowOfReading(reading)
		const sameKey = "WHERE at = ? AND account = ? AND window = ? AND session = ?"
		key := []any{r.At, r.Account, r.Window, r.Session}
		repeat := false
		w.fail(eachReading(w, sameKey, key, func(old readingRow) { repeat = old == r }))
		if repeat {
			continue
		}
		w.dropReadings(sameKey, key...)
		w.exec("INSERT INTO readings VALUES (?, ?, ?, ?, ?, ?, ?)", append(key, r.Used, r.ResetsAt, r.seal())...)
		w.summary.Seals.Readings += r.seal()
		w.news.addReading(r)
		newest = max(newest, r.At)
	}
	if newest > 0 {
		const outdated = "WHERE at < ? AND at < (SELECT at FROM readings ORDER BY at DESC LIMIT 1 OFFSET ?)"
		w.dropReadings(outdated, newest-readingsKept.Milliseconds(), leastReadings)
	}
}

func (w *writer) dropReadings(clause string, args ...any) {
	var seal int64
	w.each("DELETE FROM readings "+clause+" RETURNING seal", args, []any{&seal}, func() { w.summary.Seals.Readings -= seal })
}

// Readings returns those taken since then, oldest first. One of a folder that has several paths
// is given for each.
func (l *Ledger) Readings(ctx context.Context, since time.Time) (readings []state.Reading, err error) {
	err = l.read(ctx, func(v *view) error {
		accounts, err := v.accounts()
		if err != nil {
			return err
		}
		others := otherPaths(accounts)
		readings = nil
		return eachReading(v.tx, "WHERE at >= ? ORDER BY at", []any{since.UnixMilli()}, func(r readingRow) {
			readings = append(readings, r.reading())
			for _, other := range others[r.Account] {
				r.Account = other
				readings = append(readings, r.reading())
			}
		})
	})
	return readings, err
}
