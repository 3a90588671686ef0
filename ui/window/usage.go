package window

import (
	"github.com/pitwall-tray/pitwall/ui/kit"
)

type usageTab struct{ w *Window }

func newUsageTab(w *Window) *usageTab { return &usageTab{w: w} }

func (t *usageTab) draw() kit.Node { return kit.Empty(kit.IconUsage, "No usage", "") }
