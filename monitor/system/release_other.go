//go:build !linux

package system

import "runtime/debug"

// ReleaseMemory gives back the free heap that a burst of work has left resident.
func ReleaseMemory() { debug.FreeOSMemory() }
