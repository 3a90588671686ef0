package monitor

import (
	"os"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/alert"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/codex"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/ipc"
)

// Options say what a Monitor watches.
type Options struct {
	Paths config.Paths
	// Home is searched for config folders, unless ConfigDirs is set.
	Home string
	// ConfigDirs is the value of claude.ConfigDirVariable.
	ConfigDirs string
	// CodexHome is the value of codex.HomeVariable.
	CodexHome string
	// Watching keeps the Snapshot up to date. Without it the Monitor serves one command: it reads
	// only what an Op needs, and watches nothing.
	Watching bool
	// Notifier sends the alerts. With none, no alert is sent.
	Notifier alert.Notifier
	// Tray is the program around the Monitor, which opens the window and quits. A command has none.
	Tray desktop.Tray
	// Serving is set for a Monitor that answers another machine, and so links to none itself.
	Serving bool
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
	if named := claude.NamedFolders(o.ConfigDirs, o.Home); len(named) > 0 {
		flags = append(flags, "--claude-dir", strings.Join(named, ","))
	}
	if named := codex.NamedFolder(o.CodexHome, o.Home); named != "" {
		flags = append(flags, "--codex-dir", named)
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
