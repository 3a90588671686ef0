package window

import (
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

type ciTab struct{ w *Window }

func newCITab(w *Window) *ciTab { return &ciTab{w: w} }

func (t *ciTab) draw() kit.Node { return kit.Empty(kit.IconPass, "No checks", "") }

// gitLine is a session's branch and working tree, on its card and in the Session tab. It may be nil.
func (w *Window) gitLine(*state.Session) kit.Node { return nil }
