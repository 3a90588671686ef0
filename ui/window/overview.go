package window

import (
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// overviewTab shows what is wrong, the plan limits, the day's cost and a card for each live session.
type overviewTab struct {
	w        *Window
	throttle throttle
	days     dailyCosts
}

func init() { registerTab(state.TabOverview, newOverviewTab) }

func newOverviewTab(w *Window) tab { return &overviewTab{w: w} }

func (t *overviewTab) icon() kit.Icon { return kit.IconOverview }

func (t *overviewTab) figure() (string, kit.Tone) {
	fullest := state.FullestLimit(t.w.snap.Limits)
	if fullest == nil {
		return "", kit.Muted
	}
	return words.Percent(fullest.UsedPercent), kit.Muted
}

func (t *overviewTab) needsAttention() bool {
	waiting := slices.ContainsFunc(t.w.snap.Sessions, func(s state.Session) bool { return s.State == state.Waiting })
	return waiting || len(t.w.snap.Problems) > 0
}

func (t *overviewTab) draw() kit.Node {
	w := t.w
	if len(w.snap.Accounts) == 0 {
		return kit.Sections(t.notices(), t.noFolders())
	}
	return kit.Sections(t.notices(), w.welcome(), w.reloadNotice(), t.figures(), t.sessions())
}

func (t *overviewTab) notices() kit.Node {
	w := t.w
	notices := kit.Each(w.snap.Problems, problemBanner)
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

func (t *overviewTab) figures() kit.Node {
	w := t.w
	cards := kit.Each(w.snap.Limits, func(l state.Limit) kit.Node { return w.limitCard(l, nil) })
	revision := t.throttle.limit(w, time.Minute, []any{w.snap.Today, w.snap.Indexing.Total})
	cards = append(cards, w.todayCard(t.days.draw(w, 34, revision)))
	if len(w.snap.Limits) == 0 && !w.showsWelcome() {
		cards = append(cards, kit.Card(
			kit.Note("Plan limits"), kit.Text(words.NoLimits(w.snap)).Wrap(),
			kit.If(!w.connected(), kit.Button("Connect…", func() { w.askToConnect("") }).Icon(kit.IconPlug)),
		))
	}
	return kit.Grid(168, cards...)
}

func (t *overviewTab) sessions() kit.Node {
	w := t.w
	if len(w.snap.Sessions) == 0 {
		return kit.Empty(
			kit.IconSession,
			"No session is running",
			"Start `claude` in any folder and it shows up here. Watching "+t.watched()+".",
			w.addFolderButton(),
		)
	}
	// Cards keep their places, so those that need the user are also named above them all.
	var cards, waiting []kit.Node
	for i := range w.snap.Sessions {
		s := &w.snap.Sessions[i]
		cards = append(cards, kit.Keyed(s.ID, w.sessionCard(s)))
		if s.State == state.Waiting {
			waiting = append(waiting, kit.Keyed("waiting "+s.ID, kit.Link(kit.Text(s.Project), func() { act(w, state.Show, s.ID) })))
		}
	}
	heading := kit.Row(
		kit.Heading(words.Plural(len(cards), "session")),
		kit.Spacer(),
		kit.If(len(waiting) > 0, kit.Text("Waiting for you:").Tone(kit.Muted)),
		kit.Row(waiting...),
	)
	return kit.Column(kit.Pad(2, 0, heading), kit.Grid(520, cards...))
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
