package words

import (
	"fmt"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// TabFigure is a tab's one number, or empty. With a nil session it covers them all.
func TabFigure(tab state.Tab, snap *state.Snapshot, s *state.Session) string {
	switch tab {
	case state.TabOverview:
		fullest := -1.0
		for _, limit := range snap.Limits {
			fullest = max(fullest, limit.UsedPercent)
		}
		return when(fullest >= 0, Percent(fullest))
	case state.TabSession:
		if s != nil && s.ContextTokens != nil {
			return Tokens(*s.ContextTokens)
		}
	case state.TabAgents:
		running := 0
		for i := range snap.Sessions {
			if s == nil || snap.Sessions[i].ID == s.ID {
				running += len(snap.Sessions[i].RunningAgents())
			}
		}
		return when(running > 0, Count(running))
	case state.TabCI:
		if s == nil {
			return CINumber(snap, "")
		}
		return CINumber(snap, s.ID)
	case state.TabMemory:
		if index := snap.FullestMemory(); s == nil && index != nil {
			return Percent(index.Percent)
		}
		if s != nil && snap.MemoryOf(s.ID) != nil {
			return Percent(snap.MemoryOf(s.ID).Percent)
		}
	case state.TabSystem:
		return SystemNumber(snap.System)
	case state.TabUsage:
		return when(snap.Today.CostUSD != nil, TodayCost(snap.Today))
	}
	return ""
}

func when(holds bool, phrase string) string {
	if !holds {
		return ""
	}
	return phrase
}

// modMB is about what the mod adds to each session of Claude Code.
const modMB = 50

// ConnectCost says what a level of connection costs, with that many sessions open.
func ConnectCost(level state.ConnectLevel, sessions int) string {
	if level == state.ConnectLight {
		return "Changes one key in settings.json, and keeps no process running. Your own status line still works."
	}
	total := when(sessions > 0, fmt.Sprintf(": %s for the %s now open", Bytes(uint64(sessions)*modMB<<20), Plural(sessions, "session")))
	return fmt.Sprintf("Edits no file of yours. Takes about %d MB in each session%s.", modMB, total)
}

// ForkPrice is what one more request on the conversation costs: "≈ $0.04 plus the reply".
func ForkPrice(c state.Cache) string {
	usd := c.RewriteUSD
	if c.Phase == state.CacheWarm || c.Phase == state.CacheExpiring {
		usd = c.ReadUSD
	}
	if c.SideUSD != nil {
		usd = c.SideUSD
	}
	if usd == nil {
		return "one request, at an unknown price"
	}
	return About(*usd) + " plus the reply"
}

// Rates is a model's prices for a million tokens: "$3 in · $15 out · $0.30 cached".
func Rates(m state.Model) string {
	short := func(usd float64) string { return strings.TrimSuffix(USD(usd), ".00") }
	return Join(short(m.Input)+" in", short(m.Output)+" out", short(m.CacheRead)+" cached")
}

// Elapsed is how long something took, or has taken while end is zero. With no start it is empty.
func Elapsed(start, end, now time.Time) string {
	if end.IsZero() {
		end = now
	}
	return when(!start.IsZero(), Timer(end.Sub(start)))
}

// RewriteCause is a cold rewrite in a list of them: "98k after a pause".
func RewriteCause(cause state.Cause, tokens int64) string {
	if cause == state.CauseUnknown {
		return Tokens(tokens) + ", cause unknown"
	}
	return Tokens(tokens) + " after a " + string(cause)
}

// AxisLabel names a row of a usage report under its bar, where a day or week is "2 Jan".
func AxisLabel(row state.UsageRow) string {
	if date, err := time.Parse(time.DateOnly, row.Key); err == nil {
		return date.Format("2 Jan")
	}
	return row.Label
}

// Points writes a share of a plan window, with a decimal while it is small: "0.4%", "12%".
func Points(percent float64) string {
	switch {
	case percent > 0 && percent < 0.05:
		return "<0.1%"
	case percent < 9.95:
		return oneDecimal(percent) + "%"
	default:
		return Percent(percent)
	}
}
