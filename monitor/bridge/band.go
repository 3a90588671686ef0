package bridge

import (
	"cmp"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// Places gives the part of the window that each row of the band, and each word of /pitwall, opens.
func Places() map[string]state.View {
	places := map[string]state.View{
		"activity": {Tab: state.TabSession},
		"context":  {Tab: state.TabSession},
		"repo":     {Tab: state.TabCI},
		"explain":  {Tab: state.TabSession, Dialog: "explain"},
		"handoff":  {Tab: state.TabSession, Dialog: "handoff"},
	}
	for _, tab := range state.Tabs {
		places[string(tab)] = state.View{Tab: tab}
	}
	return places
}

// Compose writes the lines that the guards ask for. It leaves Until to the caller.
func Compose(snap *state.Snapshot, s *state.Session, guards config.Guards, now time.Time) (lines state.SessionLines) {
	if guards.Facts {
		lines.Facts = words.Facts(s.Git, snap.Repo(s.ID))
	}
	if !guards.Band || s.Headless {
		return lines
	}
	lines.Rows = []state.BandRow{
		activityRow(s), contextRow(s),
		{Name: "repo", Figure: words.BranchMarked(s.Git.Tree), Detail: words.Join(words.Upstream(s.Git.Tree), words.AlsoChanged(s.Git.Also))},
		ciRow(snap, s, now), explainRow(s), memoryRow(snap, s), systemRow(snap), usageRow(snap, s, now),
	}
	for i := range lines.Rows {
		lines.Rows[i].Figure = cmp.Or(lines.Rows[i].Figure, words.Cost(nil))
	}
	lines.Compact = words.CompactLabel(s.Cache)
	lines.Cache = state.BandRow{
		Name: "cache", Figure: words.CacheMark(s.Cache) + " " + words.CachePhase(s.Cache, now), Detail: words.Rewrite(s.Cache),
		Level: map[state.CachePhase]state.Level{state.CacheWarm: state.Fine, state.CacheExpiring: state.Caution}[s.Cache.Phase],
	}
	return lines
}

func activityRow(s *state.Session) state.BandRow {
	row := state.BandRow{Name: "activity", Figure: words.SessionState(s)}
	running := slices.DeleteFunc(slices.Clone(s.Agents), func(a state.Agent) bool { return a.State != state.AgentRunning })
	if len(running) > 0 {
		row.Detail = words.Plural(len(running), "agent")
	}
	if len(s.Shells) > 0 {
		row.Detail = words.Join(row.Detail, words.Plural(len(s.Shells), "shell"))
	}
	return row
}

func contextRow(s *state.Session) state.BandRow {
	row := state.BandRow{Name: "context", Figure: words.Maybe(s.ContextTokens, words.Tokens), Level: s.ContextLevel}
	if s.ContextTokens != nil && s.ContextWindow != nil {
		row.Detail = "of " + words.Tokens(*s.ContextWindow)
	}
	row.Detail = words.Join(row.Detail, words.Drift(s.Review.Drift))
	return row
}

func ciRow(snap *state.Snapshot, s *state.Session, now time.Time) state.BandRow {
	row := state.BandRow{Name: "ci", Figure: words.CINumber(snap, s.ID)}
	if repo := snap.Repo(s.ID); repo != nil {
		row.Detail = cmp.Or(words.RepoLine(repo, now), repo.Trouble)
		row.Level = map[state.Bucket]state.Level{state.CheckFailed: state.Critical, state.CheckPending: state.Caution, state.CheckPassed: state.Fine}[repo.Verdict()]
	}
	return row
}

func explainRow(s *state.Session) state.BandRow {
	row := state.BandRow{Name: "explain"}
	if s.Turn.Number > 0 {
		row.Figure = "turn " + words.Count(s.Turn.Number)
	}
	if row.Detail = words.LastVerdict(s.Review); s.Review.Last != nil {
		row.Level = s.Review.Last.Verdict.Level()
	}
	return row
}

func memoryRow(snap *state.Snapshot, s *state.Session) state.BandRow {
	row := state.BandRow{Name: "memory"}
	if memory := snap.MemoryOf(s.ID); memory != nil {
		row.Figure, row.Detail, row.Level = words.Percent(memory.Percent), words.MemoryNearer(memory), memory.Level
	}
	return row
}

func systemRow(snap *state.Snapshot) state.BandRow {
	row := state.BandRow{Name: "system", Figure: words.RAM(snap.System.RAM)}
	if leaks := len(snap.System.Leaks); leaks > 0 {
		row.Detail, row.Level = words.Plural(leaks, "leak"), state.Caution
	}
	return row
}

func usageRow(snap *state.Snapshot, s *state.Session, now time.Time) state.BandRow {
	var fullest *state.Limit
	for i := range snap.Limits {
		if l := &snap.Limits[i]; l.Account == s.Account && (fullest == nil || l.UsedPercent > fullest.UsedPercent) {
			fullest = l
		}
	}
	if fullest == nil {
		return state.BandRow{Name: "usage", Figure: words.TodayCost(snap.Today), Detail: "today"}
	}
	row := state.BandRow{
		Name: "usage", Figure: words.Percent(fullest.UsedPercent),
		Detail: words.Join("of "+words.WindowShort(fullest.Window), words.Pace(*fullest), words.Forecast(*fullest, now), words.Age(*fullest, now)),
	}
	if fullest.Pace != nil && *fullest.Pace == state.OverPace {
		row.Level = state.Caution
	}
	return row
}
