package ledger

import (
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestAReadingDatedFarAheadDropsNoOther(t *testing.T) {
	r := newRig(t)
	r.addReading(42, noon)
	r.addReading(10, noon.AddDate(1, 0, 0))
	r.addReading(11, noon.AddDate(1, 0, 1))
	r.expectReadings(r.account, "[42 10 11]")
}

func TestOldReadingsGoOnceThereAreMany(t *testing.T) {
	r := newRig(t)
	r.addReading(42, noon.Add(-readingsKept))
	readings := make([]state.Reading, leastReadings+100)
	for i := range readings {
		readings[i] = state.Reading{Account: r.account, Window: state.FiveHour, At: noon.Add(time.Duration(i) * time.Second)}
	}
	must(t, r.AddReadings(t.Context(), readings))
	if got, err := r.Readings(t.Context(), time.Time{}); err != nil || len(got) != len(readings) {
		t.Errorf("got %d readings, %v; want the %d recent ones", len(got), err, len(readings))
	}
}
