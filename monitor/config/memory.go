package config

// Memory is the [memory] section.
type Memory struct {
	Alert        bool    `toml:"alert" label:"The memory index is nearly full or cut"`
	AlertPercent float64 `toml:"alert_percent" unit:"%" min:"1" max:"100" label:"Nearly full is"`
	Heading      string  `toml:"threads_heading" label:"Heading of this week's threads"`
}

func defaultMemory() Memory {
	return Memory{Alert: true, AlertPercent: 90, Heading: "Active this week"}
}
