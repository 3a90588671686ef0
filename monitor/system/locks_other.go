//go:build !linux && !darwin

package system

import "github.com/pitwall-tray/pitwall/monitor/client"

// Locks knows nothing, since Windows shows a lock only to one who tries to take it.
func Locks(paths ...string) []client.Lock { return make([]client.Lock, len(paths)) }
