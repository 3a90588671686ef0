package cli

import (
	"cmp"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// notGreen says why a watch that has ended is no success, or is empty when it is one.
func notGreen(r *state.RepoReport) string {
	switch {
	case r.Stuck:
		return cmp.Or(r.Trouble, r.Git.Trouble, words.Branch(r.Git))
	case r.Commit == "":
		return "the branch is not pushed, so it has no checks"
	case r.Verdict() == state.CheckPassed || r.Verdict() == state.CheckSkipped:
		return ""
	default:
		return words.CheckTally(&r.Repo)
	}
}

// autostartText says whether the tray starts at login.
func autostartText(on bool) string {
	if on {
		return "Pitwall starts at login"
	}
	return "Pitwall does not start at login"
}

// noMemory explains an empty memory folder.
func noMemory(m *state.MemorySummary) string {
	return "Claude has saved no memory for " + m.Project + " yet. It would be in " + words.Path(m.Dir) + "."
}

// noSessions says that none is live, or that Claude Code's files were not found and where they were sought.
func noSessions(snap *state.Snapshot) string {
	if len(snap.Accounts) > 0 {
		return "No live sessions."
	}
	var dirs []string
	for _, dir := range snap.Searched {
		dirs = append(dirs, words.Path(dir))
	}
	return "No files of Claude Code in " + strings.Join(dirs, ", ") + ". Set " + claude.ConfigDirVariable + ", or add the folder in Settings."
}

// serverUse is "3 calls", "never used" or "failed: Connection closed".
func serverUse(server state.MCPServer) string {
	switch {
	case server.Error != "":
		return "failed: " + server.Error
	case server.Calls == 0:
		return "never used"
	default:
		return words.Plural(server.Calls, "call")
	}
}
