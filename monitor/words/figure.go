package words

import "github.com/pitwall-tray/pitwall/monitor/state"

// These figures show both in the window's sidebar and in the band, as CIScore does.
// Each is empty while it is unknown.

// ContextFigure is the size of a session's context: "109k". The session may be nil.
func ContextFigure(s *state.Session) string {
	if s == nil || s.ContextTokens == nil {
		return ""
	}
	return Tokens(*s.ContextTokens)
}

// MemoryFigure is how full an index is: "89%". The index may be nil.
func MemoryFigure(index *state.MemorySummary) string {
	if index == nil {
		return ""
	}
	return Percent(index.Percent)
}

// SystemFigure is "2 leaks" if there are any, and otherwise the RAM in use: "82%".
func SystemFigure(system state.System) string {
	switch {
	case len(system.Leaks) > 0:
		return Plural(len(system.Leaks), "leak")
	case system.RAM.Total == 0:
		return ""
	default:
		return Percent(100 * float64(system.RAM.Used) / float64(system.RAM.Total))
	}
}

// Today is "Today $14.20", and with a budget "Today $14.20 of $20.00".
func Today(today state.Today) string {
	return "Today " + TodayCost(today) + When(today.BudgetUSD > 0, " of "+USD(today.BudgetUSD))
}

// TodayFigure is the day's cost: "$14.20".
func TodayFigure(today state.Today) string { return When(today.CostUSD != nil, TodayCost(today)) }
