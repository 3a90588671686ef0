package tray

import (
	"bytes"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/glance"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// steady gives the menu to draw while it is open: the rows that it shows, in their places, with the
// words that they have now. No row comes, goes or does something else under the pointer. One whose
// subject has gone stays as it was, and its Op then says why it cannot be done.
func steady(shown, wanted []glance.Section) []glance.Section {
	sections := slices.Clone(shown)
	for i := range sections {
		rows := slices.Clone(sections[i].Rows)
		for at, old := range rows {
			if same := slices.IndexFunc(wanted[i].Rows, func(r glance.Row) bool { return r.Key == old.Key }); same >= 0 {
				rows[at].Button = wanted[i].Rows[same].Button
				rows[at].Submenu = reworded(old.Submenu, wanted[i].Rows[same].Submenu)
			}
		}
		sections[i].Rows = rows
	}
	return sections
}

// reworded gives each button that is shown the label of the wanted one in its place, if that does the same.
func reworded(shown, wanted []state.Button) []state.Button {
	buttons := slices.Clone(shown)
	for i := range min(len(shown), len(wanted)) {
		if shown[i].Op == wanted[i].Op && bytes.Equal(shown[i].Args, wanted[i].Args) {
			buttons[i] = wanted[i]
		}
	}
	return buttons
}
