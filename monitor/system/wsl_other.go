//go:build !windows

package system

import "context"

// OtherHomes lists more home folders to search for config folders. Only Windows has any.
func OtherHomes() []string { return nil }

// Distributions lists those of WSL, which only Windows has.
func Distributions(context.Context) []string { return nil }
