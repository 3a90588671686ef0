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
)

// tabConstructors is filled by each tab's own file. The order of the tabs is that of state.Tabs.
var tabConstructors = map[state.Tab]func(*Window) tab{}

func registerTab(id state.Tab, construct func(*Window) tab) { tabConstructors[id] = construct }
