package window

import (
	"errors"
	"slices"
	"strconv"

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

var tabLooks = map[state.Tab]struct {
	name string
	icon kit.Icon
}{
	state.TabOverview: {"Overview", kit.IconOverview},
	state.TabSession:  {"Session", kit.IconSession},
	state.TabAgents:   {"Agents", kit.IconAgents},
	state.TabCI:       {"CI", kit.IconPass},
	state.TabMemory:   {"Memory", kit.IconMemory},
	state.TabSystem:   {"System", kit.IconSystem},
	state.TabUsage:    {"Usage", kit.IconUsage},
	state.TabAudit:    {"Audit", kit.IconAudit},
	state.TabSettings: {"Settings", kit.IconSettings},
}

func (w *Window) draw() kit.Node {
	w.now = w.clock()
	w.Expire(w.now)
	var tools, page kit.Node
	switch t := w.tabs[w.current]; {
	case errors.Is(w.lost, ipc.ErrNoTray):
		page = kit.Empty(kit.IconPlug, "Pitwall has stopped", "This window gets its figures from the tray, which is no longer running. Run `pitwall` to start it again.", kit.Button("Close", w.quit))
	case w.lost != nil:
		page = kit.Empty(kit.IconAlert, "This window cannot follow the tray", words.Capital(w.lost.Error()), kit.Button("Close", w.quit))
	case w.heard:
		w.settings.get(w, state.Settings, state.None{}, w.snap.SettingsRevision)
		w.applyTheme()
		page = t.draw()
		if t, has := t.(interface{ tools() kit.Node }); has {
			tools = t.tools()
		}
	}
	header := kit.Row(kit.Title(tabLooks[w.current].name), kit.Space(30), kit.Spacer(), tools)
	return kit.Beside(sidebarWidth, w.sidebar(), kit.Keyed(string(w.current), kit.Column(
		kit.Inset(16, pageMargin, 6, pageMargin, kit.MaxWidth(widestPage, header)),
		kit.Grow(kit.Scroll(string(w.current), kit.Inset(4, pageMargin, pageMargin, pageMargin, kit.MaxWidth(widestPage, page)))),
	).Gap(0)))
}

func (w *Window) sidebar() kit.Node {
	rows := []kit.Node{kit.Inset(8, 0, 12, 8, kit.Row(kit.Text("Pitwall").Size(17).Bold(), kit.If(w.snap.Demo, kit.Chip("Demo", kit.Accent))))}
	for i, id := range state.Tabs {
		rows = append(rows, w.sidebarRow(id, i+1))
	}
	rows = append(rows, kit.Spacer(), kit.If(w.snap.Demo, kit.Pad(8, 2, kit.Note("All of this is made up.").Wrap())))
	return kit.Fill(kit.Side, 0, kit.Pad(10, 12, kit.Column(rows...).Gap(2)))
}

func (w *Window) sidebarRow(id state.Tab, digit int) kit.Node {
	number, tone := words.TabFigure(id, w.snap, nil), kit.Muted
	if t, has := w.tabs[id].(interface{ badge() (string, kit.Tone) }); has {
		number, tone = t.badge()
	}
	calling := id == state.TabOverview && (len(w.snap.Problems) > 0 || slices.ContainsFunc(w.snap.Sessions, func(s state.Session) bool { return s.State == state.Waiting }))
	name, ink := kit.Text(tabLooks[id].name), kit.Muted
	if id == w.current {
		name, ink = name.Bold(), kit.Accent
	}
	row := kit.Tap(func() { w.open(state.View{Tab: id}) }, kit.Pad(8, 8, kit.Row(
		kit.Width(8, kit.Note(strconv.Itoa(digit)).Size(10).Tone(kit.Faint)), kit.Mark(tabLooks[id].icon, ink), name, kit.If(calling, kit.Dot(kit.Accent)), kit.Spacer(), kit.Note(number).Tone(tone),
	).Gap(6)))
	if id == w.current {
		return kit.Fill(kit.Paper, 8, row)
	}
	return row
}
