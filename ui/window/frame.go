package window

import "image"

// frame is the desktop's side of the window: all that Fyne has no call for. Places are those of the
// window's content, in the desktop's coordinates. Use it on the UI thread only.
type frame interface {
	position() image.Point
	move(image.Point)
	// screens gives the room for the content on each screen, clear of panels, with the main screen first.
	screens() []image.Rectangle
	maximised() bool
	setMaximised(bool)
	setOnTop(bool)
	unminimise()
	// correctSize tells Fyne the window's real size, if that is not the one that Fyne draws at.
	correctSize(drawn image.Point)
}

// noFrame is the frame of a window that is not shown yet, or that has no desktop.
type noFrame struct{}

func (noFrame) position() image.Point      { return image.Point{} }
func (noFrame) move(image.Point)           {}
func (noFrame) screens() []image.Rectangle { return nil }
func (noFrame) maximised() bool            { return false }
func (noFrame) setMaximised(bool)          {}
func (noFrame) setOnTop(bool)              {}
func (noFrame) unminimise()                {}
func (noFrame) correctSize(image.Point)    {}
