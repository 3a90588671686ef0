// Package codex is OpenAI's Codex as a client.Client, and the only code that knows its files,
// variables and tool names.
//
// Codex calls a session a thread, and its transcript a rollout. Pitwall only reads rollouts and the
// index of titles, and looks at locks. It never takes a lock, which would make Codex refuse the thread,
// never connects to the shared server, which would put Pitwall's name in the user's own requests, and
// never opens any other file of the folder, which also holds credentials.
package codex

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// Newest is the latest version of Codex that this package was checked against.
const Newest = "0.177.4"

// The variables of Codex.
const (
	// HomeVariable names its folder, in place of the usual one.
	HomeVariable = "CODEX_HOME"
	// SessionVariable tells a command the id of its session, also when a subagent runs it.
	SessionVariable = "CODEX_SESSION_ID"
)

// InheritedVariables are all that make a process count as a session's child.
var InheritedVariables = []string{SessionVariable, "CODEX_THREAD_ID"}

// Client is Codex for one user. The zero value reads any rollout, but finds no account.
type Client struct {
	// Home is the user's home folder, and Dir the value of HomeVariable.
	Home, Dir string
	// Locks looks at the locks of files. With none, nothing is known of them.
	Locks func(paths ...string) []client.Lock

	catalogue catalogue
	titles    titles
}

var _ client.Client = (*Client)(nil)

// Name is "codex".
func (*Client) Name() state.ClientName { return state.Codex }

// Traits say that Pitwall only watches Codex, which asks for no lifetime of its cache and records none.
func (*Client) Traits() state.Traits { return state.Traits{NoMod: true, UntimedCache: true} }

// UsualAccount is the folder that Codex uses unless told otherwise. It need not exist.
func UsualAccount(home string) string { return filepath.Join(home, ".codex") }

// NamedFolder gives the full path of dir, the value of HomeVariable, or nothing if that is empty.
func NamedFolder(dir, home string) string {
	if dir == "" {
		return ""
	}
	full, _ := filepath.Abs(config.Expand(dir, home)) // It fails only without a working folder.
	return full
}

// FindAccounts takes the named folder, or else the usual one. It reports no search, so that someone who
// has no Codex never reads of it.
func (c *Client) FindAccounts(context.Context, []string) (search client.Accounts) {
	dir := NamedFolder(c.Dir, c.Home)
	search.Named = dir != ""
	switch {
	case search.Named && !config.IsDir(dir):
		search.Problems = []state.Problem{{Source: "folders", Text: words.Path(dir) + " is not a folder", Remedy: "Check " + HomeVariable + "."}}
		return search
	case search.Named:
	case c.Home != "" && c.IsAccount(UsualAccount(c.Home)):
		dir = UsualAccount(c.Home)
	default:
		return search
	}
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		search.Found = []client.Account{{Client: c, Dir: target, Name: "Codex"}}
	}
	return search
}

// LimitFiles are none, since the limits are in the rollouts.
func (*Client) LimitFiles(string) []string { return nil }

// ReadLimits has no file to read.
func (*Client) ReadLimits(_, _ string) []state.Reading { return nil }

// CompactsAt is 90% of the model's window, of which Codex records 95%.
func (*Client) CompactsAt(window int64) int64 { return window * 90 / 95 }

// WindowCap is 0, since each turn records the window that it really has.
func (*Client) WindowCap(_, _ string, _ func(...string) map[string]string) int64 { return 0 }

// IsOwnFile reports whether a path is one of the memories that Codex keeps for itself.
func (c *Client) IsOwnFile(path string) bool {
	named := filepath.ToSlash(NamedFolder(c.Dir, c.Home))
	return strings.Contains(path, "/.codex/memories/") || (named != "" && strings.HasPrefix(path, named+"/memories/"))
}

// ResumeCommand reopens an ended session from any folder, in a POSIX shell or in PowerShell.
func (c *Client) ResumeCommand(main client.File, dir string) string {
	command := client.ShellLine{Dir: dir, Program: "codex resume", Argument: main.Session}
	if !config.SameFolder(main.Account, UsualAccount(c.Home)) {
		command.Variable = HomeVariable
		command.Value = main.Account
	}
	return command.String()
}

// Marks names the variable that a session leaves on its commands. None gives them a pid.
func (*Client) Marks() client.Marks { return client.Marks{Session: SessionVariable} }

// IsProgram reports whether a process looks like Codex, or like the script that npm starts it with.
func (*Client) IsProgram(title string, args func() []string) bool {
	switch title {
	case "codex", "codex.exe":
		return true
	case "node", "bun":
		all := args()
		return len(all) > 1 && strings.TrimSuffix(filepath.Base(all[1]), ".js") == "codex"
	default:
		return false
	}
}

// IsServer knows the server that the terminals share, and those of the editors and the desktop app.
func (*Client) IsServer(args []string) bool { return slices.Contains(args, "app-server") }
