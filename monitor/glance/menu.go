package glance

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// The most rows of each kind, which keeps the menu on a laptop's screen. The window has the rest.
const (
	mostProblems = 2
	mostLimits   = 6
	mostSessions = 10
	mostPRs      = 5
	mostLeaks    = 5
)

// The most characters of a session's name and of a whole row.
const (
	nameLength = 36
	rowLength  = 96
)

// Row is a line of the menu. It has an Op to perform, or a Submenu.
type Row struct {
	// Key is the same for as long as the row stands for the same thing.
	Key string
	state.Button
	Submenu []state.Button
}

// Section is a run of rows, either all with a Submenu or all without.
type Section struct {
	// Divided asks for a line above it.
	Divided bool
	// Most is the number of rows that it can ever hold.
	Most int
	Rows []Row
}

// Menu decides the menu. Its sections are always the same, and no two lines are ever adjacent.
func Menu(snap *state.Snapshot, now time.Time) []Section {
	return []Section{
		section(mostProblems, problemRows(snap)),
		section(mostLimits, limitRows(snap, now)),
		divided(section(mostSessions, sessionRows(snap, now))),
		section(1, sessionNote(snap)),
		divided(section(mostPRs, prRows(snap, now))),
		single(opens("ram", cmp.Or(words.RAM(snap.System.RAM), "RAM "+words.Unknown), state.View{Tab: state.TabSystem})),
		section(mostLeaks, leakRows(snap, now)),
		section(1, more(len(snap.System.Leaks)-mostLeaks, "more leak", state.TabSystem)),
		divided(single(opens("today", today(snap.Today), state.View{Tab: state.TabUsage}))),
		single(opens("open", "Open "+name(snap), state.View{})),
		single(pauseRow(snap, now)),
		single(Row{Key: "quit", Button: state.Quit.Button("Quit", state.None{})}),
	}
}

func section(most int, rows []Row) Section {
	rows = rows[:min(len(rows), most)]
	for i := range rows {
		rows[i].Label = words.Cut(rows[i].Label, rowLength)
	}
	return Section{Most: most, Rows: rows}
}

func single(row Row) Section { return section(1, []Row{row}) }

func divided(s Section) Section {
	s.Divided = true
	return s
}

func opens(key, label string, view state.View) Row {
	return Row{Key: key, Button: state.Open.Button(label, view)}
}

// more is the row that stands for n others, if there are any.
func more(n int, noun string, tab state.Tab) []Row {
	if n <= 0 {
		return nil
	}
	return []Row{opens("more", words.Plural(n, noun)+"…", state.View{Tab: tab})}
}

func problemRows(snap *state.Snapshot) (rows []Row) {
	for _, problem := range slices.Backward(snap.Problems) { // The result of a click comes last.
		rows = append(rows, opens(problem.Source, "⚠ "+problem.Text, state.View{Tab: state.TabOverview}))
	}
	return rows
}

func limitRows(snap *state.Snapshot, now time.Time) (rows []Row) {
	for _, limit := range snap.Limits {
		when := cmp.Or(words.Forecast(limit, now), words.Resets(limit, now))
		label := fmt.Sprintf("%s  %s  %s", words.PlanWindowShort(limit.Window), words.TextMeter(limit.UsedPercent),
			words.Join(words.Used(limit), words.Pace(limit), when, words.Age(limit, now), words.AccountName(snap, limit.Account)))
		rows = append(rows, opens(limit.Account+"\n"+string(limit.Window), label, state.View{Tab: state.TabUsage}))
	}
	if len(rows) == 0 {
		rows = append(rows, opens("none", words.NoLimits(snap), state.View{Tab: state.TabOverview}))
	}
	return rows
}

func sessionRows(snap *state.Snapshot, now time.Time) (rows []Row) {
	for _, s := range listed(snap) {
		ref := state.SessionRef{Name: s.ID}
		mute := "Mute alerts"
		muted := ""
		if s.Muted {
			mute = "Unmute alerts"
			muted = "muted"
		}
		mark := "○"
		status := words.CacheLine(s, now)
		switch s.State {
		case state.Waiting:
			mark = "●"
			status = words.Join(words.SessionState(s), words.CachePhase(s.Cache, now))
		case state.Busy:
			mark = "◐"
			status = words.Join(words.SessionState(s), status)
		default:
		}
		label := cmp.Or(words.Cut(words.SessionName(s), nameLength), "New session")
		rows = append(rows, Row{
			Key:    s.ID,
			Button: state.Button{Label: mark + " " + label + " — " + words.Join(status, muted)},
			Submenu: []state.Button{
				state.Show.Button("Show terminal", s.ID),
				state.Open.Button("Details…", state.View{Tab: state.TabSession, Session: s.ID}),
				state.Open.Button("Handoff…", state.View{Tab: state.TabSession, Session: s.ID, Dialog: "handoff"}),
				state.Compact.Button(compactChoice(s.Cache), ref),
				state.Mute.Button(mute, state.Muting{Session: s.ID, Muted: !s.Muted}),
			},
		})
	}
	return rows
}

// listed picks the sessions that get a row, in their order. Of too many, it keeps those that need
// the user, then those whose cache is expiring, then the most recently active.
func listed(snap *state.Snapshot) []*state.Session {
	all := make([]*state.Session, len(snap.Sessions))
	for i := range all {
		all[i] = &snap.Sessions[i]
	}
	if len(all) <= mostSessions {
		return all
	}
	urgency := func(s *state.Session) int {
		switch {
		case s.State == state.Waiting:
			return 2
		case s.Cache.Phase == state.CacheExpiring:
			return 1
		default:
			return 0
		}
	}
	kept := slices.SortedStableFunc(slices.Values(all), func(a, b *state.Session) int {
		return cmp.Or(urgency(b)-urgency(a), b.StateSince.Compare(a.StateSince))
	})[:mostSessions]
	return slices.DeleteFunc(all, func(s *state.Session) bool { return !slices.Contains(kept, s) })
}

func sessionNote(snap *state.Snapshot) []Row {
	if len(snap.Sessions) == 0 {
		return []Row{opens("none", "No Claude Code session is running", state.View{Tab: state.TabOverview})}
	}
	return more(len(snap.Sessions)-mostSessions, "more session", state.TabOverview)
}

func prRows(snap *state.Snapshot, now time.Time) (rows []Row) {
	for _, pr := range pullRequestLines(snap, now) {
		rows = append(rows, opens(pr.URL, pr.Text, pr.View))
	}
	return rows
}

func leakRows(snap *state.Snapshot, now time.Time) (rows []Row) {
	for _, leak := range snap.System.Leaks {
		rows = append(rows, Row{
			Key:    fmt.Sprint(leak.Processes),
			Button: state.Button{Label: leakLabel(leak, now)},
			Submenu: []state.Button{
				killButton(leak),
				state.Keep.Button("Keep it running", leak.Processes),
			},
		})
	}
	return rows
}

// killButton ends a leak at the first click only if Pitwall is sure of it. For any other, the
// window asks.
func killButton(leak state.Leak) state.Button {
	if leak.Doubt != "" {
		return state.Open.Button(killLeak(leak)+"…", state.View{Tab: state.TabSystem, Kill: leak.Processes})
	}
	return state.Kill.Button(killLeak(leak), state.KillOrder{Processes: leak.Processes})
}

func today(t state.Today) string {
	if t.BudgetUSD > 0 {
		return "Today " + words.TodayCost(t) + " of " + words.USD(t.BudgetUSD)
	}
	return "Today " + words.TodayCost(t)
}

// paused is "alerts paused until 15:40", or empty.
func paused(snap *state.Snapshot, now time.Time) string {
	if !snap.PausedUntil.After(now) {
		return ""
	}
	return "alerts paused until " + words.Clock(snap.PausedUntil, now)
}

func pauseRow(snap *state.Snapshot, now time.Time) Row {
	row := Row{Key: "pause", Button: state.Button{Label: "Pause alerts"}, Submenu: []state.Button{
		state.Pause.Button("For an hour", state.PauseHour),
		state.Pause.Button("Until tomorrow", state.PauseTomorrow),
	}}
	if text := paused(snap, now); text != "" {
		row.Label = words.Capital(text)
		row.Submenu = append(row.Submenu, state.Pause.Button("Resume alerts", state.Resume))
	}
	return row
}
