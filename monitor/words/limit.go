package words

import (
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// PlanWindowShort is "5h", "7d" or "7d opus".
func PlanWindowShort(w state.PlanWindow) string {
	return strings.NewReplacer(string(state.FiveHour), "5h", string(state.SevenDay), "7d", "_", " ").Replace(string(w))
}

// PlanWindowName is "5-hour window", "Week, all models" or "Week, Opus".
func PlanWindowName(w state.PlanWindow) string {
	if scope, ok := strings.CutPrefix(string(w), string(state.SevenDay)+"_"); ok {
		return "Week, " + Capital(strings.ReplaceAll(scope, "_", " "))
	}
	switch w {
	case state.FiveHour:
		return "5-hour window"
	case state.SevenDay:
		return "Week, all models"
	default:
		return Capital(strings.ReplaceAll(string(w), "_", " "))
	}
}

// AccountName names the account of a limit or session, or is empty when there is only one.
func AccountName(snap *state.Snapshot, dir string) string {
	return When(len(snap.Accounts) > 1, snap.Account(dir).Name)
}

// Pace is "Over pace" or "Limit reached", or empty when there is none.
func Pace(l state.Limit) string {
	switch {
	case l.Reached():
		return "Limit reached"
	case l.Pace == nil:
		return ""
	default:
		return Capital(string(*l.Pace)) + " pace"
	}
}

// Used is "62% used / 48% gone".
func Used(l state.Limit) string {
	if l.ElapsedPercent == nil {
		return Percent(l.UsedPercent) + " used"
	}
	return Percent(l.UsedPercent) + " used / " + Percent(*l.ElapsedPercent) + " gone"
}

// Resets is "resets 17:00", or empty when that is unknown.
func Resets(l state.Limit, now time.Time) string { return timed("resets ", l.ResetsAt, now) }

// Forecast is "limit at 15:40", or empty when the window will last.
func Forecast(l state.Limit, now time.Time) string { return timed("limit at ", l.LimitAt, now) }

func timed(phrase string, t, now time.Time) string {
	if t.IsZero() {
		return ""
	}
	return phrase + Clock(t, now)
}

// LastTurn is "last turn +3%", with "all sessions" when turns overlapped, or empty.
func LastTurn(l state.Limit) string {
	switch {
	case l.LastTurn == nil:
		return ""
	case l.LastTurn.Shared:
		return "last turn +" + Percent(l.LastTurn.Percent) + " (all sessions)"
	default:
		return "last turn +" + Percent(l.LastTurn.Percent)
	}
}

// Age is "read 2h ago" for a stale reading, and otherwise empty.
func Age(l state.Limit, now time.Time) string {
	if !l.Stale {
		return ""
	}
	return "read " + Ago(l.ReadAt, now)
}

// TextMeter draws a percentage in five blocks.
func TextMeter(percent float64) string {
	full := int(min(max(percent, 0), 100)/20 + 0.5)
	return strings.Repeat("█", full) + strings.Repeat("░", 5-full)
}

// NoLimits says why a Snapshot has no limits, and what to do.
func NoLimits(snap *state.Snapshot) string {
	switch c := snap.LimitsConnection(); {
	case c.Trouble != "":
		return c.Trouble
	case c.APIKey:
		return "No plan limits with an API key"
	case c.Level != state.NotConnected:
		return "Plan limits arrive with Claude's next reply"
	default:
		return "Plan limits unknown: run `pitwall connect`"
	}
}
