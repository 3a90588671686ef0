package kit

import "time"

// SteadyAfter is how long a button must have stood in its place before a click can be meant for it.
const SteadyAfter = 600 * time.Millisecond

// A Guard wraps a press, so that it is ignored while its button has only just come or moved.
type Guard func(press func()) func()

// stand is where a Steady Node is, and since when.
type stand struct {
	box
	since time.Time
}

// Steady is for buttons that must not take a click that was aimed at what was there before. The key
// names what they act on, so that another's buttons in the same place count as new.
func Steady(key string, now func() time.Time, draw func(Guard) Node) Node {
	var at *stand
	node := draw(func(press func()) func() {
		return func() {
			if at != nil && now().Sub(at.since).Abs() >= SteadyAfter {
				press()
			}
		}
	})
	return Keyed(key, behind(node, func(s *surface, b box) {
		at = keep(s, s.nextIdentity(), func() *stand { return &stand{} })
		if at.box != b {
			*at = stand{b, now()}
		}
	}))
}

// IfFits is node where there is room for all of probe, and otherwise fallback.
func IfFits(probe, node, fallback Node) Node { return Responsive(probe.width(), node, fallback) }

// End marks the end of what scrolls. It sets seen once that has been in view, and the window is drawn again.
func End(seen *bool) Node {
	return shape{h: 1, draw: func(s *surface, _ box) {
		if !*seen && s.bottom > s.top {
			*seen = true
			s.stage.NextFrame(s.stage.Redraw)
		}
	}}
}
