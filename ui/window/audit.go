package window

import (
	"github.com/pitwall-tray/pitwall/ui/kit"
)

type auditTab struct{ w *Window }

func newAuditTab(w *Window) *auditTab { return &auditTab{w: w} }

func (t *auditTab) draw() kit.Node { return kit.Empty(kit.IconAudit, "No findings", "") }
