package window

import (
	"github.com/pitwall-tray/pitwall/ui/kit"
)

type memoryTab struct{ w *Window }

func newMemoryTab(w *Window) *memoryTab { return &memoryTab{w: w} }

func (t *memoryTab) draw() kit.Node { return kit.Empty(kit.IconMemory, "No memory", "") }
