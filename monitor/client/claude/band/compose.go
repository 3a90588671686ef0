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
	lines.Rows = []state.BandRow{
		activityRow(s),
		contextRow(s),
		repoRow(s.Git),
		ciRow(snap.Repo(s.ID), now),
		explainRow(s),
		memoryRow(snap.MemoryOf(s.ID)),
		systemRow(snap.System),
		usageRow(snap, s, now),
	}
	for i := range lines.Rows {
		lines.Rows[i].Figure = cmp.Or(lines.Rows[i].Figure, words.Unknown)
	}
	lines.Compact = words.CompactLabel(s.Cache)
	lines.Cache = state.BandRow{
		Name: "cache", Figure: words.CacheMark(s.Cache) + " " + words.CachePhase(s.Cache, now), Detail: words.Join(words.Rewrite(s.Cache), words.IdleDone(s.WhenIdle)),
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

func contextRow(s *state.Session) state.BandRow {
	row := state.BandRow{Name: "context", Figure: words.ContextFigure(s), Detail: words.Drift(s.Review.Drift), Level: s.ContextLevel}
	if s.ContextTokens != nil && s.ContextWindow != nil {
		row.Detail = words.Join("of "+words.Tokens(*s.ContextWindow), row.Detail)
	}
	return row
}

func repoRow(git state.SessionGit) state.BandRow {
	detail := words.Join(words.Upstream(git.Tree), words.AlsoChanged(git.Also))
	return state.BandRow{Name: "repo", Figure: words.BranchMarked(git.Tree), Detail: detail}
}

var verdictLevels = map[state.Bucket]state.Level{
	state.CheckFailed:  state.Critical,
	state.CheckPending: state.Caution,
	state.CheckPassed:  state.Fine,
}

func ciRow(repo *state.Repo, now time.Time) state.BandRow {
	row := state.BandRow{Name: "ci"}
	if repo == nil {
		return row
	}
	row.Figure = words.CIScore(repo)
	// The detail does not repeat the figure.
	parts := strings.Split(words.RepoLine(repo, now), " · ")
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "CI "+row.Figure })
	row.Detail = cmp.Or(words.Join(parts...), repo.Trouble)
	row.Level = verdictLevels[repo.Verdict()]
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

func memoryRow(index *state.MemorySummary) state.BandRow {
	row := state.BandRow{Name: "memory", Figure: words.MemoryFigure(index)}
	if index != nil {
		row.Detail = words.MemoryNearer(index)
		row.Level = index.Level
	}
	return row
}

func systemRow(system state.System) state.BandRow {
	row := state.BandRow{Name: "system", Figure: words.SystemFigure(system), Detail: words.RAM(system.RAM)}
	if len(system.Leaks) > 0 {
		row.Level = state.Caution
	}
	return row
}

func usageRow(snap *state.Snapshot, s *state.Session, now time.Time) state.BandRow {
	detail := words.Join("today", firstLimit(snap, s, now))
	return state.BandRow{Name: "usage", Figure: words.TodayFigure(snap.Today), Detail: detail}
}

// firstLimit is "5h 62% · full at 15:40" for the limit that will stop the session first, or empty.
func firstLimit(snap *state.Snapshot, s *state.Session, now time.Time) string {
	own := slices.DeleteFunc(slices.Clone(snap.Limits), func(l state.Limit) bool { return l.Account != s.Account })
	l := state.FirstLimit(own)
	if l == nil {
		return ""
	}
	used := words.PlanWindowShort(l.Window) + " " + words.Percent(l.UsedPercent)
	return words.Join(used, words.Outlook(*l, now), words.Age(*l, now))
}
