package glance

import (
	"cmp"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// sessionRows gives at most that many rows, most urgent first. Sessions that find no room share the last.
func sessionRows(snap *state.Snapshot, room int, now time.Time) (rows []Row) {
	board := snap.Board()
	// A cache at risk needs the user more than a session at work does.
	slices.SortStableFunc(board, func(a, b *state.Session) int { return cmp.Compare(menuRank(a), menuRank(b)) })
	shown := len(board)
	if shown > room {
		shown = room - 1
	}
	for _, s := range board[:shown] {
		rows = append(rows, Row{Key: s.ID, Button: state.Button{Label: sessionLabel(s, now)}, Submenu: sessionChoices(s, now)})
	}
	if rest := board[shown:]; len(rest) > 0 {
		rows = append(rows, moreSessions(rest, now))
	}
	return rows
}

func menuRank(s *state.Session) int {
	switch {
	case s.Attention != "":
		return 0
	case s.CacheAtRisk():
		return 1
	default:
		return 2
	}
}

func moreSessions(rest []*state.Session, now time.Time) Row {
	row := Row{Button: state.Button{Label: words.Plural(len(rest), "more session")}}
	for _, s := range rest {
		row.Key += s.ID
		label := words.Cut(sessionLabel(s, now), submenuLength)
		row.Submenu = append(row.Submenu, state.Open.Button(label, state.View{Tab: state.TabSession, Session: s.ID}))
	}
	row.Submenu = bounded(row.Submenu, state.TabOverview)
	return row
}

// sessionLabel has words after the name only for a session that needs something.
func sessionLabel(s *state.Session, now time.Time) string {
	label := words.SessionMark(s) + " " + cmp.Or(words.Cut(words.SessionName(s), nameLength), "New session")
	if s.Muted {
		label += " (muted)"
	}
	if need := briefNeed(s, now); need != "" {
		label += " — " + need
	}
	return label
}

// briefNeed is what a session needs, in the few words that a row has room for.
func briefNeed(s *state.Session, now time.Time) string {
	switch {
	case s.OutOfReach:
		return words.SessionState(s)
	case s.Attention == state.Limited && now.Before(s.ResumesAt):
		return "at the limit until " + words.Clock(s.ResumesAt, now)
	case s.CacheAtRisk() && (s.Attention == "" || s.Attention == state.Finished):
		return "cache cold in " + words.Minutes(s.Cache.ExpiresAt.Sub(now))
	case s.Attention == state.Asks && s.Unsure:
		return words.Attention(s.Need) + ": " + s.Says
	case s.Attention == state.Asks, s.Attention == state.Finished && s.Says != "":
		return s.Says
	case s.Attention != "":
		return words.Attention(s.Need)
	default:
		return ""
	}
}

// sessionChoices keeps each choice in one place, so that a change moves none under the pointer.
func sessionChoices(s *state.Session, now time.Time) []state.Button {
	ref := state.SessionRef{Name: s.ID}
	mute := "Mute alerts"
	if s.Muted {
		mute = "Unmute alerts"
	}
	details := "Details"
	if s.State != state.Busy && s.Cache.Phase != state.CacheNone {
		details += " (" + words.CachePhase(s.Cache, now) + ")"
	}
	choices := []state.Button{
		state.Show.Button("Go to its terminal", s.ID),
		state.Open.Button(details+"…", state.View{Tab: state.TabSession, Session: s.ID}),
		state.Open.Button("Handoff…", state.View{Tab: state.TabSession, Session: s.ID, Dialog: "handoff"}),
	}
	if !s.Traits.NoMod {
		choices = append(choices, state.Compact.Button(compactChoice(s.Cache), ref))
	}
	choices = append(choices, state.Mute.Button(mute, state.Muting{Session: s.ID, Muted: !s.Muted}))
	if s.Link.Level == state.ConnectMod {
		warm, can := words.KeepWarmButton(s)
		// The price of a session at work moves with each response, and would have the menu drawn as often.
		if !can || (s.State == state.Busy && !s.CacheAtRisk()) {
			warm = state.Open.Button("Keep warm…", state.View{Tab: state.TabSession, Session: s.ID})
		}
		choices = append(choices, warm)
	}
	if s.Dismissible() {
		choices = append(choices, state.Dismiss.Button("Dismiss", ref))
	}
	return append(choices, answerChoices(s)...)
}

func noSessionRows(snap *state.Snapshot) []Row {
	if len(snap.Sessions) > 0 {
		return nil
	}
	return []Row{opens("none", "No Claude Code session is running", state.View{Tab: state.TabOverview})}
}
