package words

import (
	"fmt"
	"time"
)

const day = 24 * time.Hour

// Span writes a length of time roughly, rounded down: "40s", "12m", "2h 5m", "3d 4h".
func Span(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", max(d, 0)/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < day:
		return twoUnits(d, time.Hour, "h", time.Minute, "m")
	default:
		return twoUnits(d, day, "d", time.Hour, "h")
	}
}

// Timer is Span with the seconds kept for the first hour: "2m 14s".
func Timer(d time.Duration) string {
	if d < time.Minute || d >= time.Hour {
		return Span(d)
	}
	return twoUnits(d, time.Minute, "m", time.Second, "s")
}

// Minutes is Span for a surface that is not redrawn each second: "<1m", "12m".
func Minutes(d time.Duration) string {
	if d < time.Minute {
		return "<1m"
	}
	return Span(d)
}

// Ago says how old something is: "just now", "12m ago".
func Ago(t, now time.Time) string {
	if now.Sub(t) < time.Minute {
		return "just now"
	}
	return Span(now.Sub(t)) + " ago"
}

// Clock writes t in the zone of now, with as much of the date as it needs: "15:40",
// "Tue 15:40", "3 Jan 15:40".
func Clock(t, now time.Time) string {
	t = t.In(now.Location())
	switch {
	case t.YearDay() == now.YearDay() && t.Year() == now.Year():
		return t.Format("15:04")
	case t.Sub(now).Abs() < 6*day:
		return t.Format("Mon 15:04")
	default:
		return t.Format("2 Jan 15:04")
	}
}

func twoUnits(d, large time.Duration, largeName string, small time.Duration, smallName string) string {
	text := fmt.Sprintf("%d%s", d/large, largeName)
	if rest := d % large / small; rest > 0 {
		text += fmt.Sprintf(" %d%s", rest, smallName)
	}
	return text
}
