package clock

import "time"

// Midnight is the first instant of the local day that many days after t's.
func Midnight(t time.Time, days int) time.Time {
	noon := time.Date(t.Year(), t.Month(), t.Day()+days, 12, 0, 0, 0, t.Location())
	start := time.Date(noon.Year(), noon.Month(), noon.Day(), 0, 0, 0, 0, t.Location())
	if start.Day() != noon.Day() { // The clocks skipped midnight.
		_, start = start.ZoneBounds()
	}
	return start
}
