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

// Between reads the ends of a stretch of history as the user writes them: "2027-01-31", "20270131",
// "today", "yesterday", "7d", "2w" or "12h". Days are those of now's zone, and both ends are included,
// so end is the first instant left out. An empty end is open, and gives the zero time.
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

// stretch gives the day that a text names. "7d" is the first of the last seven, today among them.
// Hours name an instant, on the quarter of an hour, which is as fine as history is summed.
func stretch(text string, now time.Time) (start, end time.Time, err error) {
	day := func(t time.Time, offset int) (start, end time.Time, _ error) {
		return Midnight(t, offset), Midnight(t, offset+1), nil
	}
	text = strings.TrimSpace(text)
	lower := strings.ToLower(text)
	switch lower {
	case "":
		return start, end, nil
	case "today":
		return day(now, 0)
	case "yesterday":
		return day(now, -1)
	}
	for _, layout := range []string{"2006-1-2", "20060102"} {
		if date, err := time.Parse(layout, text); err == nil {
			return day(time.Date(date.Year(), date.Month(), date.Day(), 12, 0, 0, 0, now.Location()), 0)
		}
	}
	if count, err := strconv.ParseUint(lower[:len(lower)-1], 10, 16); err == nil && count > 0 {
		switch lower[len(lower)-1] {
		case 'd':
			return day(now, 1-int(count))
		case 'w':
			return day(now, 1-7*int(count))
		case 'h':
			at := now.Add(-time.Duration(count) * time.Hour).Truncate(15 * time.Minute)
			return at, at, nil
		}
	}
	return start, end, fmt.Errorf("%q is not a date such as 2027-01-31, or an age such as 7d", text)
}
