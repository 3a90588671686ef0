package monitor

import (
	"os"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/ipc"
)

// Options say what a Monitor watches.
type Options struct {
	Paths config.Paths
	// Home is searched for config folders, unless ConfigDirs is set.
	Home string
	// ConfigDirs is the value of CLAUDE_CONFIG_DIR.
	ConfigDirs string
	// Shell is the tray. With none, the Monitor serves one command: it reads only what an Op
	// needs, watches nothing and sends no alert.
	Shell Shell
	// Demo labels the Snapshot, and keeps Actions away from all that the demo did not make.
	Demo bool
	// Now is the clock; nil is the real one.
	Now func() time.Time
}

// Scope is the same for two Options that use the same files and cut days alike.
func (o Options) Scope() string {
	return strings.Join(append(o.Flags(), o.Home, os.Getenv("TZ")), "\n")
}

// Flags make another run of the program use the same folders, whatever its variables say.
func (o Options) Flags() []string {
	flags := []string{"--settings", o.Paths.Config, "--data-dir", o.Paths.Data}
	if named := config.NamedFolders(o.ConfigDirs, o.Home); len(named) > 0 {
		flags = append(flags, "--claude-dir", strings.Join(named, ","))
	}
	return flags
}

// Places lists where the user's tray is found. The demo is no such tray, and runs beside it.
func (o Options) Places() []ipc.Place {
	if o.Demo {
		return ipc.Places(o.Paths.Data, "")
	}
	return ipc.Places(o.Paths.Data, o.Home)
}
