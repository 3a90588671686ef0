package claude

import (
	"context"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/config"
)

const (
	extension = ".jsonl"
	slugLimit = 200
)

// ProjectsDir holds a config folder's transcripts.
func ProjectsDir(account string) string { return filepath.Join(account, "projects") }

// ProjectDir holds the transcripts of the sessions that started in dir, which has no symlinks.
func ProjectDir(account, dir string) string {
	if runtime.GOOS == "darwin" { // Claude Code composes accents there, and only there.
		dir = norm.NFC.String(dir)
	}
	return filepath.Join(ProjectsDir(account), slug(dir))
}

// MainPath is where a session that started in dir writes.
func MainPath(account, dir, session string) string {
	return filepath.Join(ProjectDir(account, dir), session+extension)
}

// AgentPath is where a subagent of the session with that main transcript writes.
func AgentPath(mainPath, agent string) string {
	return filepath.Join(agentsDir(mainPath), "agent-"+agent+extension)
}

// IsAccount reports whether Claude Code keeps transcripts in that folder.
func (*Client) IsAccount(dir string) bool {
	if isCowork(dir) {
		return config.IsDir(dir)
	}
	return config.IsDir(ProjectsDir(dir))
}

// StartedIn reports whether a session started in dir, which has no symlinks.
func (*Client) StartedIn(main client.File, dir string) bool {
	return isProjectOf(filepath.Dir(main.Path), dir)
}

// Parts is nil, since a conversation stays in one file.
func (*Client) Parts(context.Context, client.File) []client.File { return nil }

// AgentsDir holds the files of a session's subagents.
func (*Client) AgentsDir(main client.File) string { return agentsDir(main.Path) }

func agentsDir(mainPath string) string {
	return filepath.Join(strings.TrimSuffix(mainPath, extension), "subagents")
}

// MetaPath is the note beside a subagent's transcript.
func MetaPath(agentPath string) string {
	return strings.TrimSuffix(agentPath, extension) + ".meta.json"
}

// slug is the name of the project folder for dir.
func slug(dir string) string {
	var name []byte
	var hash int32
	for _, unit := range utf16.Encode([]rune(dir)) {
		hash = hash*31 + int32(unit)
		isLetter := 'a' <= unit|0x20 && unit|0x20 <= 'z'
		isDigit := '0' <= unit && unit <= '9'
		if !isLetter && !isDigit {
			unit = '-'
		}
		name = append(name, byte(unit))
	}
	if len(name) <= slugLimit {
		return string(name)
	}
	return string(name[:slugLimit]) + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}
