package window

import (
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// overviewTab shows what is wrong, the plan limits and the board.
type overviewTab struct {
	w     *Window
	board board
	// notices are those that stand above the board. They wait while its rows are held, since they would move them.
	notices kit.Node
}

func init() { registerTab(state.TabOverview, newOverviewTab) }

func newOverviewTab(w *Window) tab {
	return &overviewTab{w: w, board: board{w: w, controls: controls{w: w}}}
}

func (t *overviewTab) icon() kit.Icon { return kit.IconOverview }

func (t *overviewTab) figure() (string, kit.Tone) {
	first := state.FirstLimit(t.w.snap.Limits)
	if first == nil {
		return "", kit.Muted
	}
	return words.Percent(first.UsedPercent), warningTone(*first, kit.Muted)
}

func (t *overviewTab) needsAttention() bool {
	return t.w.snap.Pressing() > 0 || len(t.w.snap.Problems) > 0
}

func (t *overviewTab) toolbar() kit.Node {
	w := t.w
	next := kit.Button("Go to next", t.next).Icon(kit.IconSession).Tip("Go to the terminal of the session that most needs you (N)")
	return kit.Row(
		kit.Button("Recent alerts", w.showRecentAlerts).Icon(kit.IconBell).Quiet(),
		next.Enabled(w.snap.Needing(state.Attentions...) > 0),
	)
}

// next goes to the session that most needs the user.
func (t *overviewTab) next() {
	call(t.w, state.Next, state.None{}, func(visit state.Visit, err error) {
		if err == nil && visit.Session == nil {
			visit.Whereabouts = words.NobodyNeedsYou
		}
		t.w.tell(visit.Whereabouts, err)
	})
}

func (t *overviewTab) draw() kit.Node {
	w := t.w
	if len(w.snap.Accounts) == 0 {
		return kit.Sections(t.troubles(), t.noFolders())
	}
	held := t.board.order.holds(w.now)
	if !held {
		t.notices = kit.Sections(t.troubles(), kit.If(!w.compact, w.welcome()), kit.If(!w.compact, w.reloadNotice()))
	}
	head := kit.Sections(t.notices, w.limitStrip())
	if len(w.snap.Sessions) == 0 && !held {
		return kit.Column(head, t.noSessions())
	}
	return kit.Column(head, t.board.draw(held)).Gap(2)
}

// compactPage is the same page, whose parts draw themselves narrow.
func (t *overviewTab) compactPage() kit.Node { return t.draw() }

func (t *overviewTab) troubles() kit.Node {
	w := t.w
	notices := kit.Each(w.problems(), problemBanner)
	for _, account := range w.snap.Accounts {
		if trouble := account.Connection.Trouble; trouble != "" && len(w.snap.Limits) > 0 {
			notices = append(notices, kit.Banner(kit.Warn, trouble, ""))
		}
	}
	if w.paused() {
		notices = append(notices, kit.Banner(
			kit.Blue,
			"",
			"Alerts are paused until "+words.Clock(w.snap.PausedUntil, w.now)+".",
			w.pauseButton("Resume", state.Resume),
		))
	}
	if p := w.snap.Indexing; p.Total > 0 {
		share := float64(p.Done) / float64(p.Total)
		notices = append(notices, kit.Card(kit.Row(
			kit.Text("Reading your history"), kit.Grow(kit.Meter(share, kit.Accent).Thin()),
			kit.Note(words.Percent(100*share)+" of "+words.Bytes(uint64(p.Total))),
		).Gap(kit.Gap)))
	}
	return kit.Sections(notices...)
}

func (t *overviewTab) noSessions() kit.Node {
	return kit.Empty(
		kit.IconSession,
		"No session is running",
		"Start `claude` in any folder and it shows up here. Watching "+t.watched()+".",
		t.w.addFolderButton(),
	)
}

func (t *overviewTab) watched() string {
	var dirs []string
	for _, account := range t.w.snap.Accounts {
		dirs = append(dirs, words.Path(account.Dir))
	}
	return strings.Join(dirs, ", ")
}

func (t *overviewTab) noFolders() kit.Node {
	text := "Run `claude` once, or add the folder that it keeps its files in. Pitwall looked in:\n"
	for _, dir := range t.w.snap.Searched {
		text += "\n" + words.Path(dir)
	}
	return kit.Empty(kit.IconFolder, "Claude Code's files were not found", text, t.w.addFolderButton().Primary())
}

func problemBanner(p state.Problem) kit.Node {
	return kit.Banner(kit.Warn, words.Capital(p.Text), words.Capital(p.Remedy))
}

func unpricedNote(models []string) kit.Node {
	return kit.If(len(models) > 0, kit.Note(words.Unpriced(models)).Tone(kit.Warn).Wrap())
}
