//go:build !ci && cgo

package window

import (
	"image"
	"runtime"
	"time"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// glfwFrame is the GLFW window that Fyne draws in. GLFW has one call for each need on X11, Windows and macOS.
type glfwFrame struct{ window *glfw.Window }

// frameOf finds the frame of a window that has been shown, and reports each time it is minimised or restored.
func frameOf(native fyne.Window, onMinimise func(minimised bool)) frame {
	// Fyne does not give out its GLFW window, but GLFW names the one whose context is current.
	var window *glfw.Window
	if native, ok := native.(interface{ RunWithContext(func()) }); ok {
		native.RunWithContext(func() { window = glfw.GetCurrentContext() })
	}
	if window == nil {
		return noFrame{}
	}
	window.SetIconifyCallback(func(_ *glfw.Window, minimised bool) { onMinimise(minimised) })
	return glfwFrame{window}
}

func (f glfwFrame) position() image.Point { return image.Pt(f.window.GetPos()) }

func (f glfwFrame) move(to image.Point) { f.window.SetPos(to.X, to.Y) }

func (f glfwFrame) screens() []image.Rectangle {
	left, top, right, bottom := f.window.GetFrameSize()
	var screens []image.Rectangle
	for _, monitor := range glfw.GetMonitors() {
		x, y, width, height := monitor.GetWorkarea()
		if width > 0 && height > 0 {
			screens = append(screens, image.Rect(x+left, y+top, x+width-right, y+height-bottom))
		}
	}
	return screens
}

func (f glfwFrame) maximised() bool { return f.window.GetAttrib(glfw.Maximized) == glfw.True }

func (f glfwFrame) setMaximised(on bool) {
	switch {
	case on:
		f.window.Maximize()
	case f.maximised() && !f.minimised():
		f.window.Restore()
	}
}

func (f glfwFrame) setOnTop(on bool) {
	floating := glfw.False
	if on {
		floating = glfw.True
	}
	f.window.SetAttrib(glfw.Floating, floating)
}

func (f glfwFrame) minimised() bool { return f.window.GetAttrib(glfw.Iconified) == glfw.True }

// unminimise does without Restore on X11. There GLFW 3.3 waits for the window to become visible, and
// spins for good on GNOME, which keeps a minimised window mapped. A request for the focus restores it too.
func (f glfwFrame) unminimise() {
	const patience = 500 * time.Millisecond
	switch {
	case !f.minimised():
	case runtime.GOOS == "linux":
		f.window.Focus()
		for began := time.Now(); f.minimised() && time.Since(began) < patience; {
			time.Sleep(10 * time.Millisecond)
		}
	default:
		f.window.Restore()
	}
}

// correctSize is for tiling desktops such as sway. They refuse a new size in silence, and Fyne would
// go on drawing and taking clicks at the size that it asked for.
func (f glfwFrame) correctSize(drawn image.Point) {
	const rounding = 2
	width, height := f.window.GetSize()
	if off := drawn.Sub(image.Pt(width, height)); max(off.X, -off.X, off.Y, -off.Y) <= rounding || min(width, height) == 0 {
		return
	}
	// Fyne's own callback changes the canvas with no new request to the desktop.
	resized := f.window.SetSizeCallback(nil)
	f.window.SetSizeCallback(resized)
	if resized != nil {
		resized(f.window, width, height)
	}
}

// awaitDesktopEvent blocks the UI thread until the desktop has an event for it, and handles that.
func awaitDesktopEvent(longest time.Duration) { glfw.WaitEventsTimeout(longest.Seconds()) }

// postDesktopEvent ends that wait, from any goroutine.
func postDesktopEvent() { glfw.PostEmptyEvent() }
