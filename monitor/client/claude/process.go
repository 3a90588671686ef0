package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

// Marks names the variables that a session leaves on all that it starts.
func (*Client) Marks() client.Marks {
	return client.Marks{Session: SessionVariable, PID: PIDVariable}
}

// IsProgram reports whether a process looks like Claude Code. The native build is named for its version.
func (*Client) IsProgram(title string, args func() []string) bool {
	switch {
	case title == "claude", title == "claude.exe":
		return true
	case title == "node", title == "bun":
		all := args()
		return len(all) > 1 && (filepath.Base(all[1]) == "claude" || strings.HasSuffix(filepath.ToSlash(all[1]), "claude-code/cli.js"))
	case title != "" && title[0] <= '9':
		all := args()
		return slices.ContainsFunc(all[:min(len(all), 2)], func(arg string) bool {
			return strings.Contains(filepath.ToSlash(arg), "claude/versions/")
		})
	default:
		return false
	}
}

// IsServer is false, since each session has a process of its own.
func (*Client) IsServer([]string) bool { return false }

// MayRun is false, since every version that marks its children also registers.
func (*Client) MayRun(client.File) bool { return false }
