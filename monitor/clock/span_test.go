package clock

import (
	"testing"
	"time"
)

func TestRangesIncludeBothEnds(t *testing.T) {
	now := time.Date(2027, 1, 10, 15, 20, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"7d": "04 00:00, 05 00:00", "1w": "04 00:00, 05 00:00", "Today": "10 00:00, 11 00:00", "2027-1-3": "03 00:00, 04 00:00",
		"2h": "10 13:15, 10 13:15", "0d": "error", "-3d": "error", "d": "error", "7": "error", "2027-02-30": "error",
		"2027/01/03": "03 00:00, 04 00:00", "3 jan 2027": "03 00:00, 04 00:00", "January 3, 2027": "03 00:00, 04 00:00", "03/01/2027": "error",
		"Sun 3 Jan 2027": "03 00:00, 04 00:00", "2026-12": "01 00:00, 01 00:00", "Monday": "04 00:00, 05 00:00", "sun": "10 00:00, 11 00:00",
		"7 days": "04 00:00, 05 00:00", "7 days ago": "03 00:00, 04 00:00", "2 hours ago": "10 13:15, 10 13:15", "1m": "error",
	} {
		start, _, err := Between(text, "", now)
		_, end, _ := Between("", text, now)
		got := start.Format("02 15:04, ") + end.Format("02 15:04")
		if err != nil {
			got = "error"
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
