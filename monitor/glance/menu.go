package glance

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	// mostRows keeps the menu on a laptop's screen with a submenu open, since GNOME's does not scroll.
	mostRows = 14
	// mostInSubmenu does the same for a submenu. The window has the rest.
	mostInSubmenu = 10
	mostLimits    = 2
	// mostSessions is what is left when only the rows that are always there show.
	mostSessions = mostRows - 5

	// The most characters of a session's name, of a row, and of a line in a submenu.
	nameLength    = 28
	rowLength     = 60
	submenuLength = 80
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
// The sessions get the rows that all else leaves.
func Menu(snap *state.Snapshot, now time.Time) []Section {
	above := []Section{
		section(1, problemRows(snap)),
		section(mostLimits, limitRows(snap, now)),
	}
	below := []Section{
		section(1, noSessionRows(snap)),
		divided(section(1, leakRows(snap, now))),
		section(1, pullRequestRows(snap, now)),
		single(opens("today", words.Join(words.Today(snap.Today), words.RAM(snap.System.RAM)), state.View{Tab: state.TabUsage})),
		divided(single(opens("open", "Open "+name(snap), state.View{}))),
		single(pauseRow(snap, now)),
		single(Row{Key: "quit", Button: state.Quit.Button("Quit", state.None{})}),
	}
	room := mostRows
	for _, s := range slices.Concat(above, below) {
		room -= len(s.Rows)
	}
	return slices.Concat(above, []Section{divided(section(mostSessions, sessionRows(snap, room, now)))}, below)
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

// bounded cuts a submenu to its length, and ends it with a way to the tab that has the rest.
func bounded(buttons []state.Button, tab state.Tab) []state.Button {
	if len(buttons) <= mostInSubmenu {
		return buttons
	}
	return append(buttons[:mostInSubmenu], state.Open.Button("More in the window…", state.View{Tab: tab}))
}

// problemRows has the last problem only, which is the result of a click if there is one.
func problemRows(snap *state.Snapshot) []Row {
	if len(snap.Problems) == 0 {
		return nil
	}
	problem := snap.Problems[len(snap.Problems)-1]
	return []Row{opens(problem.Source, "⚠ "+problem.Text, state.View{Tab: state.TabOverview})}
}

func limitRows(snap *state.Snapshot, now time.Time) (rows []Row) {
	for _, limit := range leadingLimits(snap) {
		when := cmp.Or(words.Age(limit, now), words.Reset(limit, now))
		label := words.Join(limitFigure(snap, limit), words.Outlook(limit, now), when)
		rows = append(rows, opens(limit.Account+"\n"+string(limit.Window), label, state.View{Tab: state.TabUsage}))
	}
	if len(rows) == 0 {
		rows = append(rows, opens("none", words.NoLimits(snap), state.View{Tab: state.TabOverview}))
	}
	return rows
}

// leakRows has one row, whose submenu kills or keeps each leak.
func leakRows(snap *state.Snapshot, now time.Time) []Row {
	leaks := snap.System.Leaks
	if len(leaks) == 0 {
		return nil
	}
	row := Row{Button: state.Button{Label: leakLabel(leaks[0], now)}}
	for _, leak := range leaks {
		keep := "Keep it running"
		if len(leaks) > 1 {
			row.Label = leaksLabel(leaks)
			keep = "Keep " + words.Process(state.OnMachine(leak.Machine(), leak.Name), leak.Ports, "") + " running"
		}
		row.Key += fmt.Sprint(leak.Processes)
		row.Submenu = append(row.Submenu, killButton(leak), state.Keep.Button(keep, leak.Processes))
	}
	row.Submenu = bounded(row.Submenu, state.TabSystem)
	return []Row{row}
}

// killButton ends a leak at the first click only if Pitwall is sure of it, and it is on this machine.
// For any other, the window asks.
func killButton(leak state.Leak) state.Button {
	if leak.Doubt != "" || leak.Machine() != "" {
		return state.Open.Button(killLeak(leak)+"…", state.View{Tab: state.TabSystem, Kill: leak.Processes})
	}
	return state.Kill.Button(killLeak(leak), state.KillOrder{Processes: leak.Processes})
}

// pullRequestRows has one row, which names the pull request that is worst off. Its submenu has them all.
func pullRequestRows(snap *state.Snapshot, now time.Time) []Row {
	repos := snap.PullRequests()
	if len(repos) == 0 {
		return nil
	}
	row := Row{Key: "pull requests"}
	for _, r := range repos {
		label := words.Cut(words.RepoName(r)+" "+words.RepoLine(r, now), submenuLength)
		row.Submenu = append(row.Submenu, state.Open.Button(label, snap.RepoView(r)))
	}
	row.Label = row.Submenu[0].Label
	row.Submenu = bounded(row.Submenu, state.TabCI)
	return []Row{row}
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
