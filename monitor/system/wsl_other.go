//go:build !windows

package system

// OtherHomes lists more home folders to search for config folders. Only Windows has any.
func OtherHomes() []string { return nil }
