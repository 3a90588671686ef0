// Package monitor wires the sources together: it says which there are, in what order they run, and
// what each is given. All else is in the packages under it.
package monitor

import (
	"github.com/pitwall-tray/pitwall/monitor/alert"
	"github.com/pitwall-tray/pitwall/monitor/attention"
	"github.com/pitwall-tray/pitwall/monitor/audit"
	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/actions"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/answers"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/band"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/bridge"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/idle"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/memory"
	"github.com/pitwall-tray/pitwall/monitor/client/codex"
	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/devserver"
	"github.com/pitwall-tray/pitwall/monitor/doctor"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/git"
	"github.com/pitwall-tray/pitwall/monitor/github"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/limits"
	"github.com/pitwall-tray/pitwall/monitor/machine"
	"github.com/pitwall-tray/pitwall/monitor/metrics"
	"github.com/pitwall-tray/pitwall/monitor/project"
	"github.com/pitwall-tray/pitwall/monitor/relay"
	"github.com/pitwall-tray/pitwall/monitor/review"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/system"
)

// A Monitor is an Engine with all of Pitwall's sources, and so a state.Backend.
type Monitor struct {
	*engine.Engine
	// Desktop takes what the tray learns of its desktop, and the presses of its buttons.
	Desktop *desktop.Source
}

// Start runs a Monitor until Close. Each source can be given only those above it.
func Start(o Options) *Monitor {
	if o.Now == nil {
		o.Now = clock.Now
	}
	claudeCode := &claude.Client{Home: o.Home, ConfigDirs: o.ConfigDirs, OtherHomes: system.OtherHomes, Alive: system.Alive}
	clients := []client.Client{claudeCode, &codex.Client{Home: o.Home, Dir: o.CodexHome, Locks: system.Locks}}
	folder := bridge.In(o.Paths)
	projects := project.NewFinder(o.Home)

	// Each live session is reviewed as it is read, since a doubt decides its place on the board.
	observers := []func() session.Observer{func() session.Observer { return review.New(o.Home) }}
	// A command may be the only part of Pitwall that runs for days, and backs up at the user's cost in time.
	backupEvery := ledger.Daily
	if !o.Watching {
		backupEvery = ledger.Weekly
	}

	var copyText func(string) error
	if o.Tray != nil {
		copyText = desktop.Copy
	}

	e := engine.New(engine.Options{Watching: o.Watching, Now: o.Now})
	set := engine.Add(e, "settings", settings.NewSource, settings.Needs{
		Paths: o.Paths, Home: o.Home, Clients: clients, GuardsOn: bridge.GuardsOn, Demo: o.Demo,
	})
	reports := engine.Add(e, "connection", bridge.NewSource, bridge.Needs{
		Settings: set, Client: claudeCode, Paths: o.Paths, Home: o.Home, Demo: o.Demo,
	})
	sessions := engine.Add(e, "sessions", session.NewSource, session.Needs{
		Settings: set, Home: o.Home, Alive: system.Alive, Elsewhere: system.Elsewhere, Variables: system.Variables,
		Projects: projects, Reported: reports.Reported, Observers: observers, OutlinesFile: o.Paths.File("titles.json"),
	})
	history := engine.Add(e, "history", ledger.NewSource, ledger.Needs{
		Settings: set, Sessions: sessions, Side: reports, Clients: clients, Projects: projects, Paths: o.Paths,
		BackupEvery: backupEvery, OnDemand: !o.Watching,
	})
	planLimits := engine.Add(e, "limits", limits.NewSource, limits.Needs{
		Settings: set, Sessions: sessions, History: history, Paths: o.Paths, TakeReadings: reports.TakeReadings,
	})
	engine.Add(e, "connection", bridge.NewLinks, bridge.LinkNeeds{Bridge: reports, SessionsReady: sessions.Ready, ReadingsSaved: planLimits.Saved})
	processes := engine.Add(e, "processes", system.NewSource, system.Needs{
		Settings: set, Sessions: sessions, Clients: clients, Paths: o.Paths, Home: o.Home, Demo: o.Demo,
	})
	trees := engine.Add(e, "git", git.NewSource, git.Needs{Sessions: sessions})
	hub := engine.Add(e, "GitHub", github.NewSource, github.Needs{Settings: set, Git: trees, Paths: o.Paths})
	servers := engine.Add(e, "dev server", devserver.NewSource, devserver.Needs{
		Settings: set, Sessions: sessions, Clients: clients, Paths: o.Paths, Home: o.Home,
	})
	engine.Add(e, "memory", memory.NewSource, memory.Needs{Settings: set, Client: claudeCode})
	reviews := engine.Add(e, "review", review.NewSource, review.Needs{Settings: set, Sessions: sessions, Home: o.Home})
	engine.Add(e, "attention", attention.NewSource, attention.Needs{
		Sessions: sessions, Paths: o.Paths, Resident: o.Tray != nil, Raise: processes.Raise,
	})
	engine.Add(e, "audit", audit.NewSource, audit.Needs{
		Settings: set, Sessions: sessions, Paths: o.Paths,
		Level: func(account string) state.ConnectLevel { return folder.Inspect(account, o.Paths.Config).Level },
	})
	engine.Add(e, "actions", actions.NewSource, actions.Needs{Settings: set, Bridge: reports, Folder: folder, Sessions: sessions, Reviews: reviews})
	engine.Add(e, "when idle", idle.NewSource, idle.Needs{
		Settings: set, Bridge: reports, Folder: folder, Sessions: sessions, History: history, Paths: o.Paths, Resident: o.Tray != nil, Demo: o.Demo,
	})
	engine.Add(e, "answers", answers.NewSource, answers.Needs{Settings: set, Resident: o.Tray != nil})
	app := engine.Add(e, "desktop", desktop.NewSource, desktop.Needs{Tray: o.Tray, Paths: o.Paths, Home: o.Home, Flags: o.Flags(), Demo: o.Demo})
	engine.Add(e, "doctor", doctor.NewSource, doctor.Needs{
		Settings: set, Sessions: sessions, History: history, Paths: o.Paths, Home: o.Home, Places: o.Places(), Scope: o.Scope(),
		Tray: o.Tray, Demo: o.Demo,
	})
	engine.Add(e, "band", band.NewSource, band.Needs{Settings: set, Folder: folder, Repo: hub.Report, Listeners: servers.Listeners})
	engine.Add(e, "machines", machine.NewSource, machine.Needs{
		Settings: set, Sessions: sessions, History: history, Paths: o.Paths, Alone: o.Serving, Demo: o.Demo,
		RaiseSSH: processes.RaiseSSH, Copy: copyText, Distributions: system.Distributions,
	})
	alerts := engine.Add(e, "alerts", alert.NewSource, alert.Needs{Settings: set, Paths: o.Paths, Notifier: o.Notifier})
	engine.Add(e, "relay", relay.NewSource, relay.Needs{Settings: set, Alerts: alerts, Paths: o.Paths, Demo: o.Demo})
	engine.Add(e, metrics.SourceName, metrics.NewSource, metrics.Needs{Settings: set, History: history, Paths: o.Paths, Home: o.Home})
	e.Start()
	return &Monitor{Engine: e, Desktop: app}
}
