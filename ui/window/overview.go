package window

import (
	"github.com/pitwall-tray/pitwall/ui/kit"
)

type overviewTab struct{ w *Window }

func newOverviewTab(w *Window) *overviewTab { return &overviewTab{w: w} }

func (t *overviewTab) draw() kit.Node { return kit.Empty(kit.IconOverview, "No sessions", "") }
