package window

import (
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

const recentSessions = 30

// sessionID is the picked session, live or ended. Until the user picks one it is the
// likeliest live one, else the last that ended. With none it is empty.
func (w *Window) sessionID() string {
	if w.picked == "" {
		w.picked = w.snap.LikeliestSession()
		w.guessed = w.picked
	}
	if w.picked != "" {
		return w.picked
	}
	if ended := w.endedSessions(); len(ended) > 0 {
		return ended[0].ID
	}
	return ""
}

// session is the picked session while it is live, and otherwise nil.
func (w *Window) session() *state.Session { return w.snap.Session(w.sessionID()) }

func (w *Window) endedSessions() []state.PastSession {
	w.recent.get(w, state.Recent, recentSessions, len(w.snap.Sessions))
	return w.recent.value
}

// picker chooses the session for every tab that shows one.
func (w *Window) picker() kit.Node {
	id := w.sessionID()
	if id == "" {
		return nil
	}
	name := "Ended session"
	if live := w.snap.Session(id); live != nil {
		name = words.SessionName(live)
	} else {
		for _, past := range append(slices.Clip(w.endedSessions()), w.openedFromHistory()) {
			if past.ID == id {
				name = words.Join(past.Project, past.Title)
			}
		}
	}
	// In a Column of its own, it gives way when the window is narrow.
	return kit.Column(kit.Button(words.Cut(name, 44), func() { w.Menu(420, w.pickerItems) }).Icon(kit.IconDown))
}

// openedFromHistory is the last session that was opened there, which may be older than the picker's.
func (w *Window) openedFromHistory() state.PastSession {
	if usage, has := w.tabs[state.TabUsage].(*usageTab); has {
		return usage.history.visited
	}
	return state.PastSession{}
}

func (w *Window) pickerItems() (items []kit.Item) {
	current := w.sessionID()
	add := func(id string, item kit.Item) {
		item.Chosen = id == current
		item.Pick = func() {
			w.picked = id
			w.guessed = ""
		}
		items = append(items, item)
	}
	for i := range w.snap.Sessions {
		s := &w.snap.Sessions[i]
		add(s.ID, kit.Item{Label: words.SessionName(s), Note: words.SessionState(s), Lead: kit.Mark(sessionLook(s))})
	}
	for i, past := range w.endedSessions() {
		if i == 0 {
			items = append(items, kit.Item{Label: "Ended"})
		}
		add(past.ID, kit.Item{
			Label: words.Join(past.Project, past.Title),
			Note:  words.Ago(past.LastAt, w.now),
			Lead:  kit.Mark(kit.IconSkipped, kit.Faint),
		})
	}
	return append(items, kit.Item{Label: "Search all sessions…", Lead: kit.Mark(kit.IconAudit, kit.Muted), Pick: w.search})
}
