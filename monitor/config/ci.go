package config

// CI is the [ci] section.
type CI struct {
	Alert      bool   `toml:"alert" group:"sessions" label:"GitHub checks end, or a reviewer replies"`
	GH         string `toml:"gh_path" rare:"true" kind:"line" label:"Path of GitHub's gh program" help:"Needed only if Pitwall does not find it."`
	DevCommand string `toml:"dev_command" rare:"true" kind:"line" label:"Command that starts a dev server" help:"For projects with no dev script. For one project, use [ci.dev_commands] in config.toml."`
	// DevCommands gives the command for a project's folder, in place of its dev script.
	DevCommands map[string]string `toml:"dev_commands"`
}

func defaultCI() CI { return CI{Alert: true} }
