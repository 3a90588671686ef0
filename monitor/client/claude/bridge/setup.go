package bridge

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// reportTime is how long a new session usually takes to load the mod and to report.
	reportTime = 5 * time.Second
	// loadTime is how long it gets before the connection is called broken.
	loadTime = 30 * time.Second
)

// Setup is what is installed in a config folder.
type Setup struct {
	Level state.ConnectLevel
	// Since is when the mod was installed.
	Since   time.Time
	Trouble string
}

// watched lists the folders in which a change may change what Inspect finds.
func watched(accounts []string) (dirs []string) {
	for _, account := range accounts {
		if !InWSL(account) && exists(account) {
			dirs = append(dirs, account, modDir(account))
		}
	}
	return dirs
}

// InWSL reports a config folder seen from Windows, whose Claude Code could not use our paths.
func InWSL(account string) bool { return strings.HasPrefix(strings.ToLower(account), `\\wsl`) }

// foreignTrouble explains a mod that was connected with another Folder or other settings, and is
// empty for one that is ours to update.
func (f Folder) foreignTrouble(installed policy, settingsFile string) string {
	switch {
	case installed.Dir != "" && installed.Dir != f:
		return modElsewhere
	case installed.followsOthers(settingsFile):
		return modFollowsOthers(installed.Settings)
	default:
		return ""
	}
}

// Inspect looks at a config folder, and changes nothing. settingsFile is the config.toml in use.
func (f Folder) Inspect(account, settingsFile string) Setup {
	if InWSL(account) {
		return Setup{}
	}
	settings, _, _ := readSettings(account) // One that cannot be read is of no use to Claude Code either.
	setup := Setup{Since: modInstalledAt(account)}
	switch program := settings.program(); {
	case !setup.Since.IsZero():
		setup.Level = state.ConnectMod
		if settings.get(`enabledPlugins.pitwall\@skills-dir`).Type == gjson.False {
			setup.Trouble = modDisabled
		} else {
			setup.Trouble = f.foreignTrouble(installedPolicy(account), settingsFile)
		}
	case program != "" || settings.mentions():
		setup.Level = state.ConnectLight
		if program != "" && !exists(program) {
			setup.Trouble = programMoved
		}
	case exists(f.lightMark(account)):
		setup.Level = state.ConnectLight
		setup.Trouble = displaced
	default:
		return setup
	}
	if settings.get("disableAllHooks").Type == gjson.True {
		setup.Trouble = hooksDisabled
	}
	return setup
}

// Connection adds to the Setup what the account's sessions, with their Links, show of it.
func (s Setup) Connection(account string, sessions []state.Session, reports Reports, now time.Time) state.Connection {
	connection := state.Connection{Level: s.Level, Trouble: s.Trouble}
	if newest := reports.Newest(account); newest != nil && s.Level != state.NotConnected {
		connection.APIKey = len(newest.Limits) == 0
	}
	if s.Level != state.ConnectMod || s.Trouble != "" {
		return connection
	}
	for i := range sessions {
		switch one := &sessions[i]; {
		case one.Account != account:
		case one.Link.Level == state.ConnectMod:
			connection.Trouble = ""
			return connection
		case !one.Link.NeedsReload && !one.Headless && one.PID != nil && now.Sub(one.StartedAt) > loadTime:
			connection.Trouble = modSilent
		}
	}
	return connection
}

// Link describes a session by its report, which may be nil.
func (s Setup) Link(session *state.Session, report *Report, guards config.Guards, now time.Time) state.Link {
	link := state.Link{NeedsReload: s.Level == state.ConnectMod && !session.Headless && session.StartedAt.Before(s.Since)}
	switch {
	case report == nil:
	case report.Level == state.ConnectMod && s.Level == state.ConnectMod:
		link = state.Link{
			Level: state.ConnectMod, Categories: report.Categories, Model: report.ChosenModel, Effort: report.ChosenEffort,
			AgentsGuarded: guards.Agents, AgentsAllowed: guards.Agents && report.AgentsAllowed,
		}
	case report.Level == state.ConnectLight && s.Level != state.NotConnected:
		link.Level = state.ConnectLight
	}
	if guards.Protects() {
		link.Unprotected = s.unprotected(session, link, report, now)
	}
	return link
}

// unprotected says why the guards do not hold in a session, and is empty where they do.
func (s Setup) unprotected(session *state.Session, link state.Link, report *Report, now time.Time) state.Unprotected {
	switch {
	case s.Level != state.ConnectMod:
		return state.FolderNotConnected
	case link.NeedsReload:
		return state.UntilReloaded
	case link.Level != state.ConnectMod && now.Sub(session.StartedAt) < reportTime:
		return ""
	case link.Level != state.ConnectMod:
		return state.ModNotLoaded
	case !report.FollowsGuards && session.State != state.Idle:
		return state.UntilTurnEnds
	default:
		return ""
	}
}
