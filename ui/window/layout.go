package window

import (
	"errors"

	"github.com/pitwall-tray/pitwall/monitor/ipc"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

const (
	sidebarWidth = 184
	pageMargin   = 22
	widestPage   = 1240
)

func (w *Window) draw() kit.Node {
	w.now = w.clock()
	w.Expire(w.now)
	standIn, ready := w.standIn()
	if ready {
		w.settings.get(w, state.Settings, state.None{}, w.snap.SettingsRevision)
		w.applyTheme()
	}
	switch {
	case w.compact && ready:
		return w.compactWindow(w.compactPage())
	case w.compact:
		return w.compactWindow(standIn)
	case ready:
		t := w.tabs[w.current]
		page := t.draw()
		if t, ok := t.(toolbarTab); ok {
			return w.fullWindow(t.toolbar(), page)
		}
		return w.fullWindow(nil, page)
	default:
		return w.fullWindow(nil, standIn)
	}
}

// standIn gives what is shown in place of a tab, unless there is a Snapshot to draw one from.
func (w *Window) standIn() (page kit.Node, ready bool) {
	switch {
	case errors.Is(w.watchErr, ipc.ErrNoTray):
		const text = "This window gets its figures from the tray, which is no longer running. Run `pitwall` to start it again."
		return kit.Empty(kit.IconPlug, "Pitwall has stopped", text, kit.Button("Close", w.quit)), false
	case w.watchErr != nil:
		return kit.Empty(kit.IconAlert, "This window cannot follow the tray", words.Capital(w.watchErr.Error()), kit.Button("Close", w.quit)), false
	default:
		return nil, w.hasSnapshot
	}
}

func (w *Window) fullWindow(toolbar, page kit.Node) kit.Node {
	header := kit.Row(kit.Title(w.current.Title()), kit.Space(30), kit.Spacer(), toolbar)
	return kit.Beside(sidebarWidth, w.sidebar(), kit.Keyed(string(w.current), kit.Column(
		kit.Inset(16, pageMargin, 6, pageMargin, kit.MaxWidth(widestPage, header)),
		kit.Grow(kit.Scroll(string(w.current), kit.Inset(4, pageMargin, pageMargin, pageMargin, kit.MaxWidth(widestPage, page)))),
	).Gap(0)))
}

// nameplate is Pitwall's name, which says so when all is made up.
func (w *Window) nameplate(size float32) kit.Node {
	return kit.Row(kit.Text("Pitwall").Size(size).Bold(), kit.If(w.snap.Demo, kit.Chip("Demo", kit.Accent)))
}

func (w *Window) sidebar() kit.Node {
	compact := kit.Button("", func() { w.setCompact(true) }).Icon(kit.IconCompact).Quiet().Tip("Compact window that stays on top (C)")
	rows := []kit.Node{kit.Inset(6, 0, 10, 8, kit.Row(w.nameplate(17), kit.Spacer(), kit.SkipTab(compact)).Gap(0))}
	for _, id := range state.Tabs {
		if t, ok := w.tabs[id]; ok {
			rows = append(rows, w.sidebarRow(id, t))
		}
	}
	rows = append(rows, kit.Spacer(), kit.If(w.snap.Demo, kit.Pad(8, 2, kit.Note("All of this is made up.").Wrap())))
	return kit.Fill(kit.Side, 0, kit.Pad(10, 12, kit.Column(rows...).Gap(2)))
}

func (w *Window) sidebarRow(id state.Tab, t tab) kit.Node {
	title := kit.Text(id.Title())
	iconTone := kit.Muted
	if id == w.current {
		title = title.Bold()
		iconTone = kit.Accent
	}
	var dot kit.Node
	if t, ok := t.(attentionTab); ok && t.needsAttention() {
		dot = kit.Dot(kit.Accent)
	}
	key := kit.Width(8, kit.Note(id.Key()).Size(10).Tone(kit.Faint))
	figure, figureTone := t.figure()
	// The title keeps its width, so it is the figure that gives way.
	content := kit.Row(key, kit.Mark(t.icon(), iconTone), kit.Whole(title), dot, kit.Spacer(), kit.Note(figure).Tone(figureTone)).Gap(6)
	row := kit.Tap(func() { w.open(state.View{Tab: id}) }, kit.Pad(8, 8, content))
	if id.Key() != "" {
		row = kit.SkipTab(row)
	}
	if id == w.current {
		return kit.Fill(kit.Paper, 8, row)
	}
	return row
}
