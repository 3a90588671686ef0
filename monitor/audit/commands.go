package audit

import (
	"path"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/pitwall-tray/pitwall/monitor/bash"
	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A command is a Bash call. Its key is 0 for one that never counts as a repeat, which is all but look-ups.
type command struct {
	moment
	// checksGit is the share of its programs that ask for git's status or branch.
	checksGit float64
	// cd is the cost of the cd that it starts with, if any, and needless says that it was there already.
	cd       cost
	needless bool
}

// auxiliaryPrograms are the programs that only lead to a command or shorten its output.
var auxiliaryPrograms = []string{"cd", "echo", "tail", "head", "true", "wc", "sort"}

func (t *thread) command(r *client.Record, use *session.Call) {
	text := use.Input().Command
	calls := bash.Read(text, r.Cwd, "").Calls
	if len(calls) == 0 {
		return
	}
	c := command{moment: moment{id: xxhash.Sum64String(r.Response.ID + use.ID), at: r.At, cost: cost{time: state.AuditRoundTrip}}}
	if first := calls[0]; first[0] == "cd" && strings.HasPrefix(strings.TrimLeft(text, "( \n"), "cd") {
		tokens := int64(len(strings.Join(first, " "))/charsPerToken + 2)
		c.cd = t.rates.of(state.Tokens{Output: tokens})
		c.cd.time = state.AuditCd
		c.needless = len(first) == 2 && bash.Resolve(bash.Slashed(r.Cwd), first[1]) == bash.Slashed(r.Cwd)
	}

	calls = slices.DeleteFunc(calls, func(call []string) bool { return slices.Contains(auxiliaryPrograms, call[0]) })
	all := len(calls)
	calls = slices.DeleteFunc(calls, checksGit)
	if len(calls) < all {
		c.checksGit = float64(all-len(calls)) / float64(all)
	} else if all > 0 && !slices.ContainsFunc(calls, isWork) && !strings.Contains(text, "<<") {
		c.key = xxhash.Sum64String(strings.Join(slices.Concat(calls...), " "))
	}
	if c.key != 0 || c.checksGit > 0 || c.cd.tokens > 0 {
		c.quote = quote(text)
	}
	t.ownCommands = append(t.ownCommands, len(t.commands))
	t.commands = append(t.commands, c)
}

// factPrograms and factCommands ask what seldom changes, and manifests are the files that say how a project is built.
var (
	factPrograms = []string{"which", "whereis", "type", "uname", "whoami", "tree"}
	factCommands = []string{
		"git remote", "git remote -v", "git remote get-url origin", "git config --list", "git rev-parse --show-toplevel",
		"gh auth status", "go env", "go version", "npm run", "make help", "mise tasks", "just --list",
	}
	manifests = []string{"package.json", "go.mod", "Cargo.toml", "pyproject.toml", "Makefile", "justfile", "mise.toml", "README.md"}
)

// isWork reports whether a call may do more than look up a fact that CLAUDE.md could hold. A test, a
// build or a push is right to repeat, and so is any program that is not known.
func isWork(call []string) bool {
	last := call[len(call)-1]
	line := strings.Join(call, " ")
	switch {
	case last == "--help", last == "--version", slices.Contains(factPrograms, call[0]):
		return false
	case slices.Contains(factCommands, line), strings.HasPrefix(line, "gh repo view"):
		return false
	default:
		return call[0] != "cat" || !slices.Contains(manifests, path.Base(last))
	}
}

func checksGit(call []string) bool {
	switch bash.Git(call) {
	case "status":
		return true
	case "branch":
		return slices.Contains([]string{"branch", "--show-current", "-v", "-vv", "-a", "--all", "--list"}, call[len(call)-1])
	case "rev-parse":
		return slices.Contains(call, "--abbrev-ref")
	case "symbolic-ref":
		return call[len(call)-1] == "HEAD"
	default:
		return false
	}
}
