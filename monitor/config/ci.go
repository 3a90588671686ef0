package config

// CI is the [ci] section.
type CI struct {
	Alert bool `toml:"alert" label:"Checks fail or all pass, or a thread gets a reply"`
}

func defaultCI() CI { return CI{Alert: true} }
