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
	var toolbar, page kit.Node
	switch t := w.tabs[w.current]; {
	case errors.Is(w.watchErr, ipc.ErrNoTray):
		page = kit.Empty(
			kit.IconPlug,
			"Pitwall has stopped",
			"This window gets its figures from the tray, which is no longer running. Run `pitwall` to start it again.",
			kit.Button("Close", w.quit),
		)
	case w.watchErr != nil:
		page = kit.Empty(kit.IconAlert, "This window cannot follow the tray", words.Capital(w.watchErr.Error()), kit.Button("Close", w.quit))
	case w.hasSnapshot:
		w.settings.get(w, state.Settings, state.None{}, w.snap.SettingsRevision)
		w.applyTheme()
		page = t.draw()
		if t, ok := t.(toolbarTab); ok {
			toolbar = t.toolbar()
		}
	}
	header := kit.Row(kit.Title(w.current.Title()), kit.Space(30), kit.Spacer(), toolbar)
	return kit.Beside(sidebarWidth, w.sidebar(), kit.Keyed(string(w.current), kit.Column(
		kit.Inset(16, pageMargin, 6, pageMargin, kit.MaxWidth(widestPage, header)),
		kit.Grow(kit.Scroll(string(w.current), kit.Inset(4, pageMargin, pageMargin, pageMargin, kit.MaxWidth(widestPage, page)))),
	).Gap(0)))
}

func (w *Window) sidebar() kit.Node {
	rows := []kit.Node{kit.Inset(8, 0, 12, 8, kit.Row(kit.Text("Pitwall").Size(17).Bold(), kit.If(w.snap.Demo, kit.Chip("Demo", kit.Accent))))}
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
	content := kit.Row(key, kit.Mark(t.icon(), iconTone), title, dot, kit.Spacer(), kit.Note(figure).Tone(figureTone)).Gap(6)
	row := kit.Tap(func() { w.open(state.View{Tab: id}) }, kit.Pad(8, 8, content))
	if id == w.current {
		return kit.Fill(kit.Paper, 8, row)
	}
	return row
}
