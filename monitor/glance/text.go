package glance

import (
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/monitor/plan"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// Title is the text beside the icon, where the OS has one: "41% · 12m". An arrow marks a window that
// is being used too fast: "62% ↑ · 12m".
func Title(snap *state.Snapshot, now time.Time) string {
	var used, left string
	if limit := state.FirstLimit(snap.Limits); limit != nil {
		used = words.Percent(limit.UsedPercent) + words.When(limit.Level() != state.Fine && !limit.Reached(), " ↑")
	} else if snap.Today.CostUSD != nil && *snap.Today.CostUSD > 0 {
		used = words.TodayCost(snap.Today)
	}
	if cache := soonest(snap); cache != nil && cache.Phase != state.CacheCold {
		left = words.Minutes(cache.ExpiresAt.Sub(now))
	}
	return words.Join(used, left)
}

// Tooltip says in words what the icon shows. It holds no session's text, because some panels read it as markup.
func Tooltip(snap *state.Snapshot, now time.Time) string {
	lines := []string{words.Join(name(snap), paused(snap, now))}
	for i, limit := range leadingLimits(snap) {
		reset := words.When(i == 0, words.Reset(limit, now))
		lines = append(lines, words.Join(limitFigure(snap, limit), words.Outlook(limit, now), reset, words.Age(limit, now)))
	}
	if len(snap.Limits) == 0 {
		lines = append(lines, words.Today(snap.Today))
	}
	if needs := needing(snap); needs != "" {
		lines = append(lines, needs)
	}
	if cache := soonest(snap); cache != nil {
		lines = append(lines, words.Capital(words.Join(words.CachePhase(*cache, now), words.Rewrite(*cache))))
	}
	return strings.Join(lines, "\n")
}

// Line is the glance for a status bar: "5h 62% full at 12:35 · 7d 41% · 2 need you · cache 4m". It
// holds no session's text, and a window says more than its figure only when there is cause.
func Line(snap *state.Snapshot, now time.Time) string {
	var parts []string
	for _, limit := range leadingLimits(snap) {
		part := limitFigure(snap, limit)
		switch {
		case limit.Reached():
			part += " " + words.Reset(limit, now)
		case limit.Stale:
			part += " " + words.Age(limit, now)
		case limit.Level() != state.Fine:
			part += " " + words.Outlook(limit, now)
		}
		parts = append(parts, strings.TrimSpace(part))
	}
	if len(parts) == 0 {
		parts = append(parts, words.Today(snap.Today))
	}
	parts = append(parts, needing(snap))
	if cache := soonest(snap); cache != nil && cache.Phase != state.CacheCold {
		parts = append(parts, "cache "+words.Minutes(cache.ExpiresAt.Sub(now)))
	}
	return words.Join(parts...)
}

// Classes name what holds, for a status bar's style sheet: the Level of the first limit, and then
// "needs-you", "expiring" and "stale".
func Classes(snap *state.Snapshot) (classes []string) {
	first := state.FirstLimit(snap.Limits)
	if first != nil {
		classes = append(classes, string(first.Level()))
	}
	if snap.Pressing() > 0 {
		classes = append(classes, "needs-you")
	}
	if cache := soonest(snap); cache != nil && cache.Phase == state.CacheExpiring {
		classes = append(classes, "expiring")
	}
	if first != nil && first.Stale {
		classes = append(classes, "stale")
	}
	return classes
}

// leadingLimits are the window that will stop the user first, and the most pressing of another
// length. So a week and 5 hours both show, however many weekly limits the plan has.
func leadingLimits(snap *state.Snapshot) []state.Limit {
	limits := state.LimitsByUrgency(snap.Limits)
	if len(limits) <= mostLimits {
		return limits
	}
	other := slices.IndexFunc(limits, func(l state.Limit) bool { return plan.Length(l.Window) != plan.Length(limits[0].Window) })
	return []state.Limit{limits[0], limits[max(other, 1)]}
}

// limitFigure is "5h 62%", after the account's name where there are several.
func limitFigure(snap *state.Snapshot, l state.Limit) string {
	return strings.TrimSpace(words.PlanName(snap, l.Account) + " " + words.PlanWindowShort(l.Window) + " " + words.Percent(l.UsedPercent))
}

// needing is "2 need you · 1 finished", or empty.
func needing(snap *state.Snapshot) string {
	var pressing, finished string
	if n := snap.Pressing(); n == 1 {
		pressing = "1 needs you"
	} else if n > 1 {
		pressing = words.Count(n) + " need you"
	}
	if n := snap.Needing(state.Finished); n > 0 {
		finished = words.Count(n) + " finished"
	}
	return words.Join(pressing, finished)
}

func name(snap *state.Snapshot) string {
	if snap.Demo {
		return pitwall.App().Name + " demo"
	}
	return pitwall.App().Name
}
