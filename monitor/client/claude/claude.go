// Package claude is Claude Code as a client.Client. It and the packages under it are the only code
// that knows Claude Code's files, registry, variables and tool names.
package claude

import (
	"path/filepath"
	"regexp"
	"sync"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// Newest is the latest version of Claude Code that this package was checked against.
	Newest = "2.1.358"
	// compactionBuffer is what Claude Code keeps free of a window before it compacts.
	compactionBuffer = 33_000
)

// Client is Claude Code for one user. The zero value reads any transcript, but finds no account.
type Client struct {
	// Home is searched for config folders, unless ConfigDirs is set.
	Home string
	// ConfigDirs is the value of ConfigDirVariable.
	ConfigDirs string
	// OtherHomes, if set, lists further homes to search, such as those in WSL.
	OtherHomes func() []string
	// Alive reports whether an entry's process runs. With none, no process does.
	Alive func(client.Entry) bool

	beside besideIndex
}

var _ client.Client = (*Client)(nil)

// Name is "claude".
func (*Client) Name() state.ClientName { return state.ClaudeCode }

// Traits are none, since they name the ways in which a client differs from this one.
func (*Client) Traits() state.Traits { return state.Traits{} }

// CompactsAt is the size of context at which a window of that size is compacted.
func (*Client) CompactsAt(window int64) int64 { return max(window-compactionBuffer, 0) }

// ownFiles matches Claude's memory, plans and to-do lists.
var ownFiles = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`/projects/[\w-]*-[\w-]*/memory(/|$)|/\.?claude[\w-]*/(plans|todos|agent-memory)(/|$)`)
})

// IsOwnFile reports whether a path is one of the notes that Claude keeps for itself.
func (*Client) IsOwnFile(path string) bool { return ownFiles().MatchString(path) }

// ResumeCommand reopens an ended session from any folder, in a POSIX shell or in PowerShell.
func (c *Client) ResumeCommand(main client.File, dir string) string {
	line := client.ShellLine{Dir: dir, Program: "claude --resume", Argument: main.Session}
	if !c.isUsual(main.Account) {
		line.Variable = ConfigDirVariable
		line.Value = configDir(main)
	}
	return line.String()
}

// UsualAccount is the config folder that Claude Code uses unless told otherwise. It need not exist.
func UsualAccount(home string) string { return filepath.Join(home, ".claude") }

func (c *Client) isUsual(account string) bool {
	usual, _ := filepath.EvalSymlinks(UsualAccount(c.Home))
	return account == usual
}
