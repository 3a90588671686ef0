package words

import (
	"fmt"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// PlanWindowShort is "5h", "7d" or "7d opus".
func PlanWindowShort(w state.PlanWindow) string {
	if count, unit, scope := w.Counted(); count > 0 {
		return strings.TrimSpace(fmt.Sprintf("%d%.1s %s", count, unit, strings.ReplaceAll(scope, "_", " ")))
	}
	return strings.NewReplacer(string(state.FiveHour), "5h", string(state.SevenDay), "7d", "_", " ").Replace(string(w))
}

// PlanWindowName is "5-hour window", "Week, all models" or "Week, Opus".
func PlanWindowName(w state.PlanWindow) string {
	if scope, ok := strings.CutPrefix(string(w), string(state.SevenDay)+"_"); ok {
		return "Week, " + Capital(strings.ReplaceAll(scope, "_", " "))
	}
	length, scope := windowLength(w)
	switch {
	case w == state.SevenDay:
		return "Week, all models"
	case length == "":
		return Capital(strings.ReplaceAll(string(w), "_", " "))
	default:
		return length + " window" + When(scope != "", ", "+scope)
	}
}

// windowLength is "5-hour" or "30-day", with any scope such as "Spark". It is empty for a week, and for
// a window whose name gives no length.
func windowLength(w state.PlanWindow) (length, scope string) {
	count, unit, scope := state.PlanWindow(strings.Replace(string(w), string(state.FiveHour), "5_hour", 1)).Counted()
	if count == 0 {
		return "", ""
	}
	return fmt.Sprintf("%d-%s", count, unit), Capital(strings.ReplaceAll(scope, "_", " "))
}

// AccountName names the account of a limit or session, or is empty when there is only one. One that is
// its client's only goes by the client.
func AccountName(snap *state.Snapshot, dir string) string {
	switch account := snap.Account(dir); {
	case len(snap.Accounts) <= 1 || account.Dir == "":
		return ""
	case isClientsOnly(snap, account):
		return Speaker(account.Client)
	default:
		return account.Name
	}
}

// Outlook is "limit reached", "full at 12:35", "full Monday 15:00", "over pace", "on pace" or
// "under pace", or empty when nothing is known. A forecast takes the place of the pace.
func Outlook(l state.Limit, now time.Time) string {
	switch {
	case l.Reached():
		return "limit reached"
	case l.WillFill() && l.LimitAt.Sub(now) < day/2:
		return "full at " + l.LimitAt.In(now.Location()).Format("15:04")
	case l.WillFill():
		return "full " + weekday(toTheHour(l.LimitAt.In(now.Location())), now)
	case l.Pace == nil:
		return ""
	default:
		return string(*l.Pace) + " pace"
	}
}

// toTheHour drops the minutes, which a distant forecast cannot know.
func toTheHour(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), 0, 0, 0, t.Location())
}

// Reset is "resets in 2h 41m" or "resets Wednesday 14:40", or empty when that is unknown.
func Reset(l state.Limit, now time.Time) string {
	switch left := l.ResetsAt.Sub(now); {
	case l.ResetsAt.IsZero():
		return ""
	case left < time.Minute:
		return "resets within a minute"
	case left < day:
		return "resets in " + Span(left)
	default:
		return "resets " + weekday(l.ResetsAt.In(now.Location()), now)
	}
}

// weekday writes a time in the coming week: "today 22:00", "Wednesday 14:40", "next Saturday 09:00".
func weekday(t, now time.Time) string {
	switch {
	case t.Sub(now) > 7*day:
		return Clock(t, now)
	case t.Weekday() != now.Weekday():
		return t.Format("Monday 15:04")
	case t.Day() == now.Day():
		return t.Format("today 15:04")
	default:
		return t.Format("next Monday 15:04")
	}
}

// BurnRate is "14% an hour", or "9% a day" for a week. It is empty when the rate is unknown, when
// next to nothing is being used, and once the limit is reached.
func BurnRate(l state.Limit) string {
	if l.BurnPerHour == nil || l.Reached() {
		return ""
	}
	rate := *l.BurnPerHour
	unit := "% an hour"
	if strings.HasPrefix(string(l.Window), string(state.SevenDay)) {
		rate *= day.Hours()
		unit = "% a day"
	}
	return When(rate >= 0.5, Count(int(rate+0.5))+unit)
}

// Burner is "shop · cart tax is using it" or "shop · cart tax is using the most (70%)", or empty.
func Burner(snap *state.Snapshot, l state.Limit) string {
	const alone = 99.5
	switch s := snap.Session(l.Burner); {
	case l.Burner == "" || s == nil:
		return ""
	case l.BurnerPercent >= alone:
		return SessionName(s) + " is using it"
	default:
		return SessionName(s) + " is using the most (" + Percent(l.BurnerPercent) + ")"
	}
}

// LimitLine is "62% used · full at 12:35 · 14% an hour · resets in 2h 41m", with the age of a stale reading.
func LimitLine(l state.Limit, now time.Time) string {
	return Join(Percent(l.UsedPercent)+" used", Outlook(l, now), BurnRate(l), Reset(l, now), Age(l, now))
}

// Expectation is "forecast: full 1h 8m before the reset" or "forecast: about 78% at the reset", or empty.
func Expectation(report state.PlanWindowReport) string {
	if len(report.Forecast) == 0 {
		return ""
	}
	last := report.Forecast[len(report.Forecast)-1]
	if early := report.Limit.ResetsAt.Sub(last.At); early > 0 && last.UsedPercent > 99 {
		return "forecast: full " + Minutes(early) + " before the reset"
	}
	return "forecast: about " + Percent(last.UsedPercent) + " at the reset"
}

// UsedElsewhere names the part of a window that no transcript here explains.
const UsedElsewhere = "Elsewhere, such as claude.ai or another machine"

// HowShared says how a window's shares are estimated.
const HowShared = "Each share is estimated from what its requests would cost at list prices."

// WindowSpan is "Mon 4 Jan, 09:00 to 14:00", or for a week "Mon 4 Jan to Mon 11 Jan".
func WindowSpan(start, end, now time.Time) string {
	start, end = start.In(now.Location()), end.In(now.Location())
	date := "Mon 2 Jan"
	if now.Sub(start) > 300*day {
		date += " 2006"
	}
	if end.Sub(start) > day {
		return start.Format(date) + " to " + end.Format(date)
	}
	return start.Format(date+", 15:04") + " to " + end.Format("15:04")
}

// WindowResult is how a past window ended: "62% used" or "limit reached Mon 12:35".
func WindowResult(peakPercent float64, reachedAt, now time.Time) string {
	if reachedAt.IsZero() {
		return Percent(peakPercent) + " used"
	}
	return "limit reached " + Clock(reachedAt, now)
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
	case len(snap.Accounts) > 0 && len(snap.Connectable()) == 0:
		return "Plan limits arrive with " + Speaker(snap.Accounts[0].Client) + "'s next reply, unless it uses an API key"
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
