package window

import (
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// reviewSection is the part of the Session tab that shows what each turn changed.
type reviewSection struct{ w *Window }

func newReviewSection(w *Window) *reviewSection { return &reviewSection{w: w} }

// draw gives its cards for a live or ended session. It may give nil.
func (r *reviewSection) draw(*state.Session) kit.Node { return nil }

// driftRow is the last line of a session's card. It may be nil.
func (w *Window) driftRow(*state.Session) kit.Node { return nil }
