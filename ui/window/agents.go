package window

import (
	"github.com/pitwall-tray/pitwall/ui/kit"
)

type agentsTab struct{ w *Window }

func newAgentsTab(w *Window) *agentsTab { return &agentsTab{w: w} }

func (t *agentsTab) draw() kit.Node { return kit.Empty(kit.IconAgents, "No agents", "") }
