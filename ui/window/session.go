package window

import (
	"github.com/pitwall-tray/pitwall/ui/kit"
)

type sessionTab struct{ w *Window }

func newSessionTab(w *Window) *sessionTab { return &sessionTab{w: w} }

func (t *sessionTab) draw() kit.Node { return kit.Empty(kit.IconSession, "No sessions", "") }
