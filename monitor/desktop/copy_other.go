//go:build !linux

package desktop

import "github.com/atotto/clipboard"

// Copy puts text on the clipboard.
func Copy(text string) error { return clipboard.WriteAll(text) }
