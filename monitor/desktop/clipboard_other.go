//go:build !linux

package desktop

// keepOnClipboard has nothing to do, since Windows and macOS keep what is copied themselves.
func keepOnClipboard(string) error { return nil }
