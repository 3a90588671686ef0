package band

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// compose writes the lines that the guards ask for. It leaves Until to the caller.
func compose(snap *state.Snapshot, s *state.Session, guards config.Guards, now time.Time) (lines state.SessionLines) {
	if guards.Facts {
		lines.Facts = factsText(s.Git, snap.Repo(s.ID))
	}
	if !guards.Band || s.Headless {
		return lines
	}
	// A row that stands for a tab has that tab's number.
	row := func(name string, tab state.Tab, detail string, level state.Level) state.BandRow {
		return state.BandRow{Name: name, Figure: words.TabFigure(tab, snap, s), Detail: detail, Level: level}
	}
	context := row("context", state.TabSession, words.Drift(s.Review.Drift), s.ContextLevel)
	if s.ContextTokens != nil && s.ContextWindow != nil {
		context.Detail = words.Join("of "+words.Tokens(*s.ContextWindow), context.Detail)
	}
	ci := row("ci", state.TabCI, "", "")
	if repo := snap.Repo(s.ID); repo != nil {
		parts := strings.Split(words.RepoLine(repo, now), " · ")
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == "CI "+ci.Figure })
		ci.Detail = cmp.Or(words.Join(parts...), repo.Trouble)
		ci.Level = map[state.Bucket]state.Level{state.CheckFailed: state.Critical, state.CheckPending: state.Caution, state.CheckPassed: state.Fine}[repo.Verdict()]
	}
	memory := row("memory", state.TabMemory, "", "")
	if index := snap.MemoryOf(s.ID); index != nil {
		memory.Detail, memory.Level = words.MemoryNearer(index), index.Level
	}
	system := row("system", state.TabSystem, words.RAM(snap.System.RAM), "")
	if len(snap.System.Leaks) > 0 {
		system.Level = state.Caution
	}
	lines.Rows = []state.BandRow{
		activityRow(s), context,
		{Name: "repo", Figure: words.BranchMarked(s.Git.Tree), Detail: words.Join(words.Upstream(s.Git.Tree), words.AlsoChanged(s.Git.Also))},
		ci, explainRow(s), memory, system, row("usage", state.TabUsage, words.Join("today", fullestWindow(snap, s, now)), ""),
	}
	for i := range lines.Rows {
		lines.Rows[i].Figure = cmp.Or(lines.Rows[i].Figure, words.Unknown)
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
	if running := len(s.RunningAgents()); running > 0 {
		row.Detail = words.Plural(running, "agent")
	}
	if len(s.Shells) > 0 {
		row.Detail = words.Join(row.Detail, words.Plural(len(s.Shells), "shell"))
	}
	return row
}

func explainRow(s *state.Session) state.BandRow {
	row := state.BandRow{Name: "explain"}
	if s.Turn.Number > 0 {
		row.Figure = "turn " + words.Count(s.Turn.Number)
	}
	row.Detail = lastVerdict(s.Review)
	if s.Review.Last != nil {
		row.Level = s.Review.Last.Verdict.Level()
	}
	return row
}

// fullestWindow is "5h 62% · Over pace · limit at 15:40" for the session's account, or empty.
func fullestWindow(snap *state.Snapshot, s *state.Session, now time.Time) string {
	own := slices.DeleteFunc(slices.Clone(snap.Limits), func(l state.Limit) bool { return l.Account != s.Account })
	if len(own) == 0 {
		return ""
	}
	l := slices.MaxFunc(own, func(a, b state.Limit) int { return cmp.Compare(a.UsedPercent, b.UsedPercent) })
	return words.Join(words.PlanWindowShort(l.Window)+" "+words.Percent(l.UsedPercent), words.Pace(l), words.Forecast(l, now), words.Age(l, now))
}
