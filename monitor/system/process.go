package system

import "github.com/pitwall-tray/pitwall/monitor/state"

// Process is a row of the process table. Its text is raw.
type Process struct {
	state.ProcessID
	Parent int
	Name   string
}
