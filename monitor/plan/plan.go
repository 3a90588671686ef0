// Package plan holds what is true of a plan's windows wherever they are read: in the Snapshot or in
// the status line.
package plan

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// Longest is the length of the longest window.
	Longest = 7 * 24 * time.Hour
	// Jitter is how far two reset times may differ and still be the same reset.
	Jitter = 10 * time.Minute
)

// Length is how long a window lasts, or 0 for one whose name does not say.
func Length(window state.PlanWindow) time.Duration {
	switch {
	case strings.HasPrefix(string(window), string(state.FiveHour)):
		return 5 * time.Hour
	case strings.HasPrefix(string(window), string(state.SevenDay)):
		return Longest
	default:
		count, unit, _ := window.Counted()
		return time.Duration(count) * units[unit]
	}
}

var units = map[string]time.Duration{"minute": time.Minute, "hour": time.Hour, "day": 24 * time.Hour}

// Named names a window of which only the length is known. Some are reported a minute short.
func Named(length time.Duration) state.PlanWindow {
	hours := length.Round(time.Hour)
	switch {
	case hours == 0 || (hours-length).Abs() > time.Minute:
		return state.PlanWindow(fmt.Sprintf("%d_minute", length/time.Minute))
	case hours == Length(state.FiveHour):
		return state.FiveHour
	case hours == Length(state.SevenDay):
		return state.SevenDay
	case hours%units["day"] == 0:
		return state.PlanWindow(fmt.Sprintf("%d_day", hours/units["day"]))
	default:
		return state.PlanWindow(fmt.Sprintf("%d_hour", hours/time.Hour))
	}
}

// SameRound reports whether two readings of a window lie between the same two resets.
func SameRound(a, b state.Reading) bool { return SameReset(a.ResetsAt, b.ResetsAt) }

// SameReset reports whether two reset times differ by no more than Jitter.
func SameReset(a, b time.Time) bool { return a.Sub(b).Abs() <= Jitter }

// TurnShare is how much of a window a turn took: the rise from the last reading before it to the last
// during it, which is the turn's own. It is nil when the window has reset or fallen meanwhile.
func TurnShare(startedAt time.Time, before state.Reading, during []state.Reading) *state.TurnShare {
	latest := during[len(during)-1]
	if !SameRound(before, latest) || latest.UsedPercent < before.UsedPercent {
		return nil
	}
	return &state.TurnShare{
		Session: latest.Session, StartedAt: startedAt, Percent: latest.UsedPercent - before.UsedPercent,
		Shared: slices.ContainsFunc(during, func(r state.Reading) bool { return r.Session != latest.Session }),
	}
}
