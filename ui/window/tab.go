package window

import (
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// A tab is the page of one state.Tab, and its row in the sidebar.
//
// The Window makes each tab once and keeps it, so its fields hold what should outlast a drawing: the
// user's choices and the answers to its queries. It holds no widgets. Each drawing describes the
// whole page again from those fields and the Snapshot, and the kit works out what has changed.
// Only the current tab is drawn, but every tab is asked for its icon and figure each time.
type tab interface {
	icon() kit.Icon
	// figure is the tab's one number in the sidebar, or empty. It uses no query.
	figure() (string, kit.Tone)
	// draw gives the page, which the Window pads and scrolls.
	draw() kit.Node
}

// What a tab may do besides.
type (
	// A toolbarTab has controls at the right of its title, such as the session picker.
	toolbarTab interface{ toolbar() kit.Node }
	// A viewReceiver is told of each View that leads to it.
	viewReceiver interface{ receive(state.View) }
	// An attentionTab has a dot in the sidebar while it needs the user.
	attentionTab interface{ needsAttention() bool }
	// A flusher saves unfinished input as the window closes.
	flusher interface{ flush() }
	// The compactTab draws the compact window's page, which the Window pads and scrolls.
	compactTab interface{ compactPage() kit.Node }
	// The searchTab is opened by / and Ctrl+F, and then told to start a search.
	searchTab interface{ search() }
	// The nextTab is told of the key n, whichever tab is showing.
	nextTab interface{ next() }
)

// tabWith finds the first tab that has an optional method.
func tabWith[Ability any](w *Window) (id state.Tab, able Ability, found bool) {
	for _, id := range state.Tabs {
		if able, found := w.tabs[id].(Ability); found {
			return id, able, true
		}
	}
	return "", able, false
}

// tabConstructors is filled by each tab's own file. The order of the tabs is that of state.Tabs.
var tabConstructors = map[state.Tab]func(*Window) tab{}

func registerTab(id state.Tab, construct func(*Window) tab) { tabConstructors[id] = construct }
