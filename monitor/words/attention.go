package words

import (
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// WaitingFor words a wait of which only the client's own reason is known, such as "permission prompt".
func WaitingFor(reason string) string {
	switch reason {
	case "permission prompt":
		return "Waits for your permission"
	case "", "input needed":
		return "Waits for your answer"
	default:
		return "Waits for you: " + reason
	}
}

// StoppedByLimit is "Stopped by the 5-hour limit; carries on at 14:04". It is empty when the window is unknown.
func StoppedByLimit(need state.Need, now time.Time) string {
	if need.StoppedBy == "" {
		return ""
	}
	stopped := "Stopped by the " + limitName(need.StoppedBy)
	switch {
	case need.ResetsAt.IsZero():
		return stopped
	case !now.Before(need.ResetsAt):
		return stopped + ", which has now reset"
	case need.ResumesAt.IsZero():
		return stopped + " until " + Clock(need.ResetsAt, now)
	default:
		return stopped + "; carries on at " + Clock(need.ResumesAt, now)
	}
}

// limitName is "5-hour limit", "weekly limit" or "weekly Opus limit".
func limitName(w state.PlanWindow) string {
	scope, weekly := strings.CutPrefix(string(w), string(state.SevenDay))
	scope = strings.TrimSpace(strings.ReplaceAll(scope, "_", " "))
	length, itsScope := windowLength(w)
	switch {
	case length != "":
		return strings.TrimSpace(length+" "+itsScope) + " limit"
	case weekly && scope == "":
		return "weekly limit"
	case weekly:
		return "weekly " + Capital(scope) + " limit"
	default:
		return scope + " limit"
	}
}

// Attention is "asks permission", "asks a question", "failed", "stopped by a limit", "tests in
// doubt" or "finished". It is empty for a session that needs nothing.
func Attention(need state.Need) string {
	switch need.Attention {
	case state.Asks:
		if need.Unsure {
			return "may need you"
		}
		if need.Question {
			return "asks a question"
		}
		return "asks permission"
	case state.Limited:
		return "stopped by a limit"
	case state.Doubtful:
		return "tests in doubt"
	default:
		return string(need.Attention)
	}
}

// NobodyNeedsYou answers a request for the next session when there is none.
const NobodyNeedsYou = "No session needs you."

// Lane is "Needs you", "Working" or "Idle".
func Lane(lane state.Lane) string {
	return map[state.Lane]string{state.NeedsYou: "Needs you", state.Working: "Working", state.Resting: "Idle"}[lane]
}

// CacheAtStake is "cache cold in 4m, $2.10 at stake".
func CacheAtStake(c state.Cache, now time.Time) string {
	text := "cache cold in " + Minutes(c.ExpiresAt.Sub(now))
	if c.RewriteUSD != nil {
		text += ", " + USD(*c.RewriteUSD) + " at stake"
	}
	return text
}

// SessionMark is the character that stands for a session's state, where only text can be drawn.
func SessionMark(s *state.Session) string {
	marks := map[state.Attention]string{state.Asks: "●", state.Failed: "✗", state.Limited: "◔", state.Doubtful: "△", state.Finished: "✓"}
	switch {
	case s.OutOfReach:
		return "◌"
	case s.Attention != "":
		return marks[s.Attention]
	case s.State == state.Busy:
		return "◐"
	default:
		return "○"
	}
}

// PlanWindowBrief is "5 hours", "Week" or "Week, Opus".
func PlanWindowBrief(w state.PlanWindow) string {
	switch w {
	case state.FiveHour:
		return "5 hours"
	case state.SevenDay:
		return "Week"
	default:
		return PlanWindowName(w)
	}
}
