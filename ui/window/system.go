package window

import (
	"github.com/pitwall-tray/pitwall/ui/kit"
)

type systemTab struct{ w *Window }

func newSystemTab(w *Window) *systemTab { return &systemTab{w: w} }

func (t *systemTab) draw() kit.Node { return kit.Empty(kit.IconSystem, "No processes", "") }
