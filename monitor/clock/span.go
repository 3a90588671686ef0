package clock

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// ErrBackwards is the error of a stretch that ends before it starts.
var ErrBackwards = errors.New("the end is before the start")

// Between reads the ends of a stretch of history as the user writes them: "2027-01-31", "31 Jan 2027",
// "2027-01", "yesterday", "monday", "7d", "2 weeks" or "12h". Days are those of now's zone, and both ends
// are included, so end is the first instant left out. An empty end is open, and gives the zero time.
func Between(since, until string, now time.Time) (start, end time.Time, err error) {
	if start, _, err = stretch(since, now); err != nil {
		return start, end, fmt.Errorf("the start %w", err)
	}
	if _, end, err = stretch(until, now); err != nil {
		return start, end, fmt.Errorf("the end %w", err)
	}
	if !end.IsZero() && !end.After(start) {
		return start, end, ErrBackwards
	}
	return start, end, nil
}

// Dates are taken in each form that Pitwall prints, and in any other that cannot be read two ways.
var (
	dayLayouts   = []string{"2006-1-2", "20060102", "2006/1/2", "2006.1.2", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "Mon 2 Jan 2006"}
	monthLayouts = []string{"2006-01", "Jan 2006", "January 2006"}
)

// noonOn reads a date in any of some layouts.
func noonOn(text string, layouts []string, zone *time.Location) (noon time.Time, ok bool) {
	for _, layout := range layouts {
		if date, err := time.Parse(layout, text); err == nil {
			return time.Date(date.Year(), date.Month(), date.Day(), 12, 0, 0, 0, zone), true
		}
	}
	return noon, false
}

// stretch gives the day or month that a text names. "7d" is the first of the last seven, today among them.
// Hours name an instant, on the quarter of an hour, which is as fine as history is summed.
func stretch(text string, now time.Time) (start, end time.Time, err error) {
	day := func(t time.Time, offset int) (start, end time.Time, _ error) {
		return Midnight(t, offset), Midnight(t, offset+1), nil
	}
	typed := strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(text, ", ", " "))), " ")
	switch typed {
	case "":
		return start, end, nil
	case "today":
		return day(now, 0)
	case "yesterday":
		return day(now, -1)
	}
	for back := range 7 {
		if name := strings.ToLower(now.AddDate(0, 0, -back).Weekday().String()); typed == name || typed == name[:3] {
			return day(now, -back)
		}
	}
	if noon, ok := noonOn(typed, dayLayouts, now.Location()); ok {
		return day(noon, 0)
	}
	if noon, ok := noonOn(typed, monthLayouts, now.Location()); ok {
		return Midnight(noon, 0), Midnight(noon.AddDate(0, 1, 0), 0), nil
	}
	unit := strings.TrimLeft(typed, "0123456789")
	if count, err := strconv.ParseUint(strings.TrimSuffix(typed, unit), 10, 16); err == nil && count > 0 {
		switch strings.TrimSpace(unit) {
		case "d", "day", "days":
			return day(now, 1-int(count))
		case "w", "week", "weeks":
			return day(now, 1-7*int(count))
		case "day ago", "days ago":
			return day(now, -int(count))
		case "week ago", "weeks ago":
			return day(now, -7*int(count))
		case "h", "hour", "hours", "hour ago", "hours ago":
			at := now.Add(-time.Duration(count) * time.Hour).Truncate(15 * time.Minute)
			return at, at, nil
		}
	}
	return start, end, fmt.Errorf("%q is not a date such as 2027-01-31, or an age such as 7d", strings.TrimSpace(text))
}
