package state

import (
	"slices"
	"testing"
	"time"
)

var limitsNow = time.Date(2027, 1, 2, 10, 0, 0, 0, time.UTC)

func TestLimitsLeadWithTheOneThatStopsTheUserFirst(t *testing.T) {
	want := []Limit{
		{Window: "reached for days", UsedPercent: 100, ResetsAt: limitsNow.Add(72 * time.Hour)},
		{Window: "reached for an hour", UsedPercent: 104, ResetsAt: limitsNow.Add(time.Hour)},
		{Window: "full soon", UsedPercent: 26, LimitAt: limitsNow.Add(time.Hour)},
		{Window: "full later", UsedPercent: 70, LimitAt: limitsNow.Add(30 * time.Hour)},
		{Window: "fullest", UsedPercent: 95},
		{Window: "emptiest", UsedPercent: 3},
	}
	for from := range want {
		given := slices.Clone(want[from:])
		slices.Reverse(given)
		if got := LimitsByUrgency(given); !slices.Equal(got, want[from:]) {
			t.Errorf("got %v, want %v", got, want[from:])
		}
		if got := FirstLimit(given); got.Window != want[from].Window {
			t.Errorf("got %q first, want %q", got.Window, want[from].Window)
		}
	}
}

func TestALimitIsNeverFineBesideAForecast(t *testing.T) {
	for _, c := range []struct {
		limit Limit
		want  Level
	}{
		{Limit{UsedPercent: 26, Pace: new(UnderPace)}, Fine},
		{Limit{UsedPercent: 26, Pace: new(UnderPace), ReadAt: limitsNow, LimitAt: limitsNow.Add(time.Hour)}, Caution},
		{Limit{UsedPercent: 26, Pace: new(UnderPace), ReadAt: limitsNow, LimitAt: limitsNow.Add(44 * time.Minute)}, Critical},
		{Limit{UsedPercent: 26, Pace: new(OverPace)}, Caution},
		{Limit{UsedPercent: 95}, Caution},
		{Limit{UsedPercent: 100, Pace: new(OnPace)}, Critical},
	} {
		if got := c.limit.Level(); got != c.want {
			t.Errorf("%+v: got %s, want %s", c.limit, got, c.want)
		}
	}
}
