package assets

import "embed"

// Mod holds the folder "mod", which Claude Code loads once it is installed.
//
//go:embed mod/.claude-plugin/plugin.json mod/hooks
var Mod embed.FS
