package config

// CI is the [ci] section.
type CI struct {
	Alert      bool   `toml:"alert" label:"Checks fail or all pass, or a thread gets a reply"`
	GH         string `toml:"gh_path" label:"Path of gh" help:"Only if Pitwall does not find it."`
	DevCommand string `toml:"dev_command" label:"Dev server command" help:"For projects with no dev script. For one project, use [ci.dev_commands] in config.toml."`
	// DevCommands gives the command for a project's folder, in place of its dev script.
	DevCommands map[string]string `toml:"dev_commands"`
}

func defaultCI() CI { return CI{Alert: true} }
