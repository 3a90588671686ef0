// Package config reads and writes Pitwall's settings, and knows where its files go.
package config

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/price"
)

// Config is config.toml. A field with a label tag shows in the Settings tab, under its section's
// label; help, unit, choices, min and max describe and bound it.
type Config struct {
	General General `toml:"general" label:"General"`
	Alerts  Alerts  `toml:"alerts" label:"Alerts"`
	Cache   Cache   `toml:"cache" label:"Cache alerts"`
	Context Context `toml:"context" label:"Context"`
	Memory  Memory  `toml:"memory" label:"Memory"`
	CI      CI      `toml:"ci" label:"CI and dev server"`
	Review  Review  `toml:"review" label:"Turn review"`
	Actions Actions `toml:"actions" label:"Actions"`
	Guards  Guards  `toml:"guards" label:"Guards"`
	// Prices adds to the built-in list, or replaces its entries, by model id.
	Prices map[string]price.Rates `toml:"prices"`
	// Aliases gives the model behind an id that names none, such as a Bedrock profile ARN.
	Aliases map[string]string `toml:"aliases"`

	// File is the path that the settings were loaded from, whether or not a file is there.
	File string `toml:"-"`
}

// General is the [general] section.
type General struct {
	Folders     []string `toml:"folders" kind:"folders" label:"More config folders" help:"Watched beside the ones that Pitwall finds by itself."`
	Theme       string   `toml:"theme" choices:"system,light,dark" label:"Theme"`
	DailyBudget float64  `toml:"daily_budget_usd" unit:"$" label:"Daily budget" help:"With no plan limits, the icon shows today's cost against this. 0 is none."`
	Welcome     bool     `toml:"welcome" label:"Offer to connect on the Overview"`
}

// Alerts is the [alerts] section.
type Alerts struct {
	Waiting       bool      `toml:"waiting" label:"A session needs you"`
	WaitingAfter  Duration  `toml:"waiting_after" label:"After it has waited"`
	Stopped       bool      `toml:"stopped" label:"A session has failed, or a limit has stopped it"`
	LongTurn      bool      `toml:"long_turn" label:"A long turn has finished"`
	LongTurnAfter Duration  `toml:"long_turn_after" label:"A long turn takes"`
	Limits        bool      `toml:"limits" label:"A plan window is filling"`
	LimitPercents []float64 `toml:"limit_percents" unit:"%" min:"1" max:"100" label:"When it passes"`
	Forecast      bool      `toml:"forecast" label:"A limit is less than 45 minutes away"`
	HeavyTurn     bool      `toml:"heavy_turn" label:"One turn took much of the 5-hour window"`
	HeavyPercent  float64   `toml:"heavy_turn_percent" unit:"%" min:"1" max:"100" label:"A heavy turn takes"`
	Reset         bool      `toml:"reset" label:"An exhausted window has reset"`
	Runaway       bool      `toml:"runaway" label:"A subagent is running away"`
	RunawayUSD    float64   `toml:"runaway_usd" unit:"$" min:"0.01" label:"When it has cost"`
	RunawayTokens int64     `toml:"runaway_tokens" unit:"tokens" min:"1" label:"Or has read"`
	MergeWithin   Duration  `toml:"merge_within" label:"Merge alerts that come within"`
}

// Cache is the [cache] section.
type Cache struct {
	Alert        bool     `toml:"alert" label:"A cache is about to go cold"`
	LongLead     Duration `toml:"lead_1h" max:"59m" label:"1-hour cache: warn ahead by"`
	LongFromUSD  float64  `toml:"from_usd_1h" unit:"$" label:"1-hour cache: when a rewrite costs"`
	ShortLead    Duration `toml:"lead_5m" max:"4m59s" label:"5-minute cache: warn ahead by"`
	ShortFromUSD float64  `toml:"from_usd_5m" unit:"$" label:"5-minute cache: when a rewrite costs"`
	ShortPerHour int64    `toml:"per_hour_5m" min:"1" label:"5-minute cache: most alerts an hour" help:"For each session."`
}

// Context is the [context] section.
type Context struct {
	Alert        bool    `toml:"alert" label:"A context is nearly full"`
	AlertPercent float64 `toml:"alert_percent" unit:"%" min:"1" max:"100" label:"At this share of the compaction point"`
	CompactsAt   int64   `toml:"compacts_at_tokens" unit:"tokens" label:"Compaction point" help:"Where your sessions compact, such as 260000. 0 uses Claude Code's own."`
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
		},
		Context: Context{Alert: true, AlertPercent: 80},
		Memory:  defaultMemory(),
		CI:      defaultCI(),
		Review:  defaultReview(),
		Actions: defaultActions(),
		Guards:  defaultGuards(),
	}
}
