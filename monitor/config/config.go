// Package config reads and writes Pitwall's settings, and knows where its files go.
package config

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/price"
)

// Config is config.toml. A key with a label tag shows in the Settings tab, and its tags say how:
//
//	label    its words. A value goes where "{}" is, and a label that starts in lower case carries on the one before.
//	help     a note under the label
//	group    one of state.SettingGroups, if it is not that of its section or of its parent
//	under    its parent, a key of the same section: a switch that must be on, or "KEY=CHOICE"
//	rare     "true" folds it away
//	button   "LABEL=OP" puts a button beside it, for an Op that takes its key and answers with a sentence
//	kind     a state.SettingKind, where the type does not tell
//	unit, choices, min, max   describe and bound the value
type Config struct {
	General General `toml:"general" group:"app"`
	Alerts  Alerts  `toml:"alerts" group:"sessions"`
	Cache   Cache   `toml:"cache" group:"money"`
	Context Context `toml:"context" group:"context"`
	Memory  Memory  `toml:"memory" group:"context"`
	CI      CI      `toml:"ci" group:"app"`
	Review  Review  `toml:"review" group:"sessions"`
	Actions Actions `toml:"actions" group:"context"`
	Guards  Guards  `toml:"guards" group:"guards"`
	// Prices adds to the built-in list, or replaces its entries, by model id.
	Prices map[string]price.Rates `toml:"prices"`
	// Aliases gives the model behind an id that names none, such as a Bedrock profile ARN.
	Aliases map[string]string `toml:"aliases"`

	// Machines gives, by name, what reaches each other machine: the command that goes before `pitwall serve`.
	Machines map[string]Command `toml:"machines"`

	// File is the path that the settings were loaded from, whether or not a file is there.
	File string `toml:"-"`
}

// General is the [general] section.
type General struct {
	Folders     []string `toml:"folders" rare:"true" kind:"folders" label:"More folders of Claude Code to watch" help:"Pitwall finds ~/.claude and ~/.claude-* by itself. Put one on each line."`
	Theme       string   `toml:"theme" choices:"system,light,dark" label:"Theme"`
	DailyBudget float64  `toml:"daily_budget_usd" group:"money" unit:"$" label:"My budget is {} a day" help:"The icon shows it if I have no plan limits. 0 is none."`
	Welcome     bool     `toml:"welcome" rare:"true" label:"Offer to connect and to start at login" help:"The offer is on the first tab."`
}

// Alerts is the [alerts] section.
type Alerts struct {
	Waiting       bool      `toml:"waiting" label:"A session needs an answer from me"`
	WaitingAfter  Duration  `toml:"waiting_after" under:"waiting" label:"and has waited {}"`
	Stopped       bool      `toml:"stopped" label:"A session fails, or a limit stops it"`
	LongTurn      bool      `toml:"long_turn" label:"A session finishes a long turn"`
	LongTurnAfter Duration  `toml:"long_turn_after" under:"long_turn" label:"of at least {}"`
	Limits        bool      `toml:"limits" group:"limits" label:"The 5-hour or weekly limit is filling"`
	LimitPercents []float64 `toml:"limit_percents" under:"limits" unit:"%" min:"1" max:"100" label:"each time it passes {}"`
	Forecast      bool      `toml:"forecast" group:"limits" label:"At this pace, a limit is under 45 minutes away"`
	HeavyTurn     bool      `toml:"heavy_turn" group:"limits" label:"One turn uses much of the 5-hour limit"`
	HeavyPercent  float64   `toml:"heavy_turn_percent" under:"heavy_turn" unit:"%" min:"1" max:"100" label:"at least {}"`
	Reset         bool      `toml:"reset" group:"limits" label:"A limit that I reached has reset"`
	Runaway       bool      `toml:"runaway" group:"money" label:"Warn me when a subagent runs away"`
	RunawayUSD    float64   `toml:"runaway_usd" under:"runaway" unit:"$" min:"0.01" label:"once it has cost {}"`
	RunawayTokens int64     `toml:"runaway_tokens" under:"runaway" unit:"tokens" min:"1" label:"or has read {}"`
	NtfyURL       string    `toml:"ntfy_url" group:"away" kind:"line" button:"Test=test-relay" label:"Send urgent alerts to my phone, through this ntfy topic" help:"Such as https://ntfy.sh/my-secret-topic. After two minutes unanswered, it is told the project and the reason, and nothing else."`
	Command       Command   `toml:"command" group:"away" rare:"true" kind:"line" button:"Test=test-relay" label:"Give every alert to this program" help:"It gets the alert as JSON on its input, and has 10 seconds. No shell runs it."`
	MergeWithin   Duration  `toml:"merge_within" group:"app" rare:"true" label:"Show alerts that come within {} as one notification"`
}

// Cache is the [cache] section.
type Cache struct {
	Alert        bool     `toml:"alert" label:"Warn me before a cache goes cold" help:"The next reply would cost much more."`
	LongLead     Duration `toml:"lead_1h" under:"alert" rare:"true" max:"59m59s" label:"For a 1-hour cache, {} ahead,"`
	LongFromUSD  float64  `toml:"from_usd_1h" under:"alert" rare:"true" unit:"$" label:"if at least {} is at stake"`
	ShortLead    Duration `toml:"lead_5m" under:"alert" rare:"true" max:"4m59s" label:"For a 5-minute cache, {} ahead,"`
	ShortFromUSD float64  `toml:"from_usd_5m" under:"alert" rare:"true" unit:"$" label:"if at least {} is at stake,"`
	ShortPerHour int64    `toml:"per_hour_5m" under:"alert" rare:"true" min:"1" label:"at most {} times an hour"`

	WhenIdle      string   `toml:"when_idle" group:"away" choices:"warn,keep-warm,compact" label:"Before a cache goes cold" help:"Keeping warm and compacting spend usage, and need the mod. A session can have its own choice."`
	KeepWarmFor   Duration `toml:"keep_warm_for" group:"away" rare:"true" min:"1s" max:"24h" label:"Keep a cache warm for at most {}"`
	AfterKeepWarm string   `toml:"after_keep_warm" group:"away" rare:"true" choices:"warn,compact" label:"and then {}"`
}

// Context is the [context] section.
type Context struct {
	Alert        bool    `toml:"alert" label:"Warn me when a context is nearly full"`
	AlertPercent float64 `toml:"alert_percent" under:"alert" rare:"true" unit:"%" min:"1" max:"100" label:"at {} of the size at which it compacts"`
	CompactsAt   int64   `toml:"compacts_at_tokens" rare:"true" unit:"tokens" label:"My sessions compact at {}" help:"0 takes the size from Claude Code."`
}

// Default returns the settings of a user who has changed none.
func Default() *Config {
	return &Config{
		General: General{Theme: "system", Welcome: true},
		Alerts: Alerts{
			Waiting: true, WaitingAfter: Duration{10 * time.Second},
			Stopped:       true,
			LongTurnAfter: Duration{3 * time.Minute},
			Limits:        true, LimitPercents: []float64{75, 90},
			Forecast:  true,
			HeavyTurn: true, HeavyPercent: 10,
			Reset:   true,
			Runaway: true, RunawayUSD: 2, RunawayTokens: 2_000_000,
			MergeWithin: Duration{30 * time.Second},
		},
		Cache: Cache{
			Alert:    true,
			LongLead: Duration{5 * time.Minute}, LongFromUSD: 0.25,
			ShortLead: Duration{time.Minute}, ShortFromUSD: 1, ShortPerHour: 2,
			WhenIdle: "warn", KeepWarmFor: Duration{3 * time.Hour}, AfterKeepWarm: "warn",
		},
		Context: Context{Alert: true, AlertPercent: 80},
		Memory:  defaultMemory(),
		CI:      defaultCI(),
		Review:  defaultReview(),
		Actions: defaultActions(),
		Guards:  defaultGuards(),
	}
}
