// Package idle keeps the cache of an idle session warm, or compacts it in time.
package idle

import (
	"github.com/pitwall-tray/pitwall/monitor/client/claude/bridge"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/settings"
)

// Needs is what the Source is given.
type Needs struct {
	Settings *settings.Source
	Bridge   *bridge.Source
	Folder   bridge.Folder
	Sessions *session.Source
	History  *ledger.Source
	Paths    config.Paths
	// Resident is set for the tray, and not for a command or a monitor that only watches.
	Resident bool
	Demo     bool
}

// Source has its place among the sources, and does nothing yet.
type Source struct{ engine.OnlyOps }

// NewSource makes the Source.
func NewSource(*engine.Host, Needs) *Source { return &Source{} }
