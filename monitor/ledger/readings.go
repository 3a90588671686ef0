package ledger

import (
	"context"
	"database/sql"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// readingsKept is how far readings go back from the one being added. Only current windows use them.
const readingsKept = 35 * 24 * time.Hour

// AddReadings stores readings of plan limits. Repeats are harmless.
func (l *Ledger) AddReadings(ctx context.Context, readings []state.Reading) error {
	return l.use(ctx, func(db *sql.DB) error { return l.write(ctx, db, (&batch{readings: readings}).commit) })
}

func (w *writer) readings(readings []state.Reading) {
	for _, r := range readings {
		resets := int64(0)
		if !r.ResetsAt.IsZero() {
			resets = r.ResetsAt.UnixMilli()
		}
		w.exec("REPLACE INTO readings VALUES (?, ?, ?, ?, ?, ?)", r.At.UnixMilli(), r.Account, string(r.Window), r.Session, r.UsedPercent, resets)
		w.exec("DELETE FROM readings WHERE at < ?", r.At.Add(-readingsKept).UnixMilli())
	}
}

// Readings returns those taken since then, oldest first.
func (l *Ledger) Readings(ctx context.Context, since time.Time) (readings []state.Reading, err error) {
	err = l.read(ctx, func(tx *sql.Tx) (err error) {
		readings, err = readingsSince(tx, since)
		return err
	})
	return readings, err
}

func readingsSince(q querier, since time.Time) (readings []state.Reading, err error) {
	var r state.Reading
	var at, resets int64
	err = each(q, "SELECT * FROM readings WHERE at >= ? ORDER BY at", []any{since.UnixMilli()},
		[]any{&at, &r.Account, &r.Window, &r.Session, &r.UsedPercent, &resets}, func() {
			r.At, r.ResetsAt = time.UnixMilli(at), time.Time{}
			if resets != 0 {
				r.ResetsAt = time.UnixMilli(resets)
			}
			readings = append(readings, r)
		})
	return readings, err
}
