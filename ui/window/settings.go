package window

import (
	"github.com/pitwall-tray/pitwall/ui/kit"
)

type settingsTab struct{ w *Window }

func newSettingsTab(w *Window) *settingsTab { return &settingsTab{w: w} }

func (t *settingsTab) draw() kit.Node { return kit.Empty(kit.IconSettings, "No settings", "") }
