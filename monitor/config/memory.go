package config

// Memory is the [memory] section.
type Memory struct {
	Alert        bool    `toml:"alert" label:"Warn me when MEMORY.md is nearly full" help:"Claude Code reads only the start of a long one."`
	AlertPercent float64 `toml:"alert_percent" under:"alert" rare:"true" unit:"%" min:"1" max:"100" label:"at {} of what is read"`
	Heading      string  `toml:"threads_heading" rare:"true" kind:"line" label:"Heading in MEMORY.md that lists this week's work"`
}

func defaultMemory() Memory {
	return Memory{Alert: true, AlertPercent: 90, Heading: "Active this week"}
}
