package kit

import "fyne.io/fyne/v2"

// A Zone tells whether the pointer is on a part of the page. It holds a state: make it once and keep it.
type Zone struct {
	surface *surface
	box     box
}

// Around makes a Node the part that the Zone stands for.
func (z *Zone) Around(node Node) Node {
	return behind(node, func(s *surface, b box) {
		z.surface = s
		z.box = b
	})
}

// Pointer gives the place of the pointer, and reports whether that is in the Zone as it was last painted.
func (z *Zone) Pointer() (at fyne.Position, inside bool) {
	if z.surface == nil {
		return at, false
	}
	stage := z.surface.stage
	if stage.hovered == nil || stage.hovered.surface != z.surface {
		return at, false
	}
	at = stage.pointer.AddXY(0, z.surface.top)
	return at, at.Y >= z.box.y && at.Y < z.box.y+z.box.h
}
