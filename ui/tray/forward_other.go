//go:build !linux

package tray

// bringForward leaves it to the window, which raises itself.
func bringForward(int) {}
