//go:build !windows

package desktop

// ShareFocus lets another process bring its window forward. Only Windows needs to be told.
func ShareFocus() {}
