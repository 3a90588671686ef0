package words

import (
	"fmt"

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
		return When(fullest >= 0, Percent(fullest))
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
		return When(running > 0, Count(running))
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
		return When(snap.Today.CostUSD != nil, TodayCost(snap.Today))
	}
	return ""
}

// modMB is about what the mod adds to each session of Claude Code.
const modMB = 50

// ConnectCost says what a level of connection costs, with that many sessions open.
func ConnectCost(level state.ConnectLevel, sessions int) string {
	if level == state.ConnectLight {
		return "Changes one key in settings.json, and keeps no process running. Your own status line still works."
	}
	total := When(sessions > 0, fmt.Sprintf(": %s for the %s now open", Bytes(uint64(sessions)*modMB<<20), Plural(sessions, "session")))
	return fmt.Sprintf("Edits no file of yours. Takes about %d MB in each session%s.", modMB, total)
}
