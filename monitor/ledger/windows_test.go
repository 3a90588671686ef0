package ledger

import (
	"math"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestUseIsPlacedInKnownWindowsAndEveryRowOpensToItself(t *testing.T) {
	r := newRig(t)
	start := time.Date(2026, 11, 3, 9, 10, 0, 0, time.UTC)
	for i, after := range []time.Duration{-time.Second, 0, 5*time.Hour - time.Second, 5 * time.Hour, 40 * time.Hour} {
		at := start.Add(after).Format(time.RFC3339)
		r.add("p/s.jsonl", reply(at, 5, int(math.Pow10(i)), object{"timestamp": at, "cwd": "/gone/shop"}))
	}
	for _, resets := range []time.Time{start.Add(5 * time.Hour), start.Add(10 * time.Hour)} {
		reading := state.Reading{Account: r.account, Window: state.FiveHour, UsedPercent: 40, At: resets.Add(-time.Hour), ResetsAt: resets}
		must(t, r.AddReadings(t.Context(), []state.Reading{reading}))
	}
	const want = "map[2026-11-03T09:10:00Z:110 2026-11-03T14:10:00Z:1000 outside:10001]"
	if got := outputs(r.report(state.ByWindow)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, by := range state.Groupings {
		for _, row := range r.report(by).Rows {
			if by == state.BySession {
				continue
			}
			for _, inner := range state.Groupings {
				if got := r.query(r.scope(), state.UsageQuery{By: inner, Filter: *row.Opens}, noon).Total.Output; got != row.Output {
					t.Errorf("%s %s, by %s: got %d tokens, want the row's %d", by, row.Key, inner, got, row.Output)
				}
			}
		}
	}
}
