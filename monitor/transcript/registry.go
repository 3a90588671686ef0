package transcript

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	json "github.com/goccy/go-json"
	"golang.org/x/mod/semver"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Entry is what a running Claude Code says of itself. A killed one leaves its entry behind.
type Entry struct {
	PID int
	// Start is the process's start as the OS gives it, and Domain its pid namespace.
	Start, Domain string
	Session, Cwd  string
	Version, Tmux string
	// Name is set when the user named the session.
	Name     string
	Headless bool
	// State is empty for versions that record none.
	State                 state.SessionState
	WaitingFor            string
	StartedAt, StateSince time.Time
}

// RegistryDir holds a config folder's entries.
func RegistryDir(account string) string { return filepath.Join(account, "sessions") }

// RegistryFiles lists the entries' files, and none of the keys that lie beside them.
func RegistryFiles(account string) (paths []string, err error) {
	entries, err := os.ReadDir(RegistryDir(account))
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") {
			paths = append(paths, filepath.Join(RegistryDir(account), entry.Name()))
		}
	}
	return paths, unlessGone(err)
}

// ReadEntry reads one of RegistryFiles.
func ReadEntry(path string) (Entry, error) {
	var e struct {
		PID        int             `json:"pid"`
		ProcStart  json.RawMessage `json:"procStart"`
		PIDDomain  string          `json:"pidDomain"`
		SessionID  string          `json:"sessionId"`
		Cwd        string          `json:"cwd"`
		Version    string          `json:"version"`
		Tmux       string          `json:"tmux"`
		Name       string          `json:"name"`
		NameSource string          `json:"nameSource"`
		Entrypoint string          `json:"entrypoint"`
		Status     string          `json:"status"`
		WaitingFor string          `json:"waitingFor"`
		StartedAt  int64           `json:"startedAt"`
		StatusAt   int64           `json:"statusUpdatedAt"`
	}
	if err := readDocument(path, &e); err != nil {
		return Entry{}, err
	}
	entry := Entry{
		PID: e.PID, Start: strings.Trim(string(e.ProcStart), `"`), Domain: e.PIDDomain,
		Session: e.SessionID, Cwd: e.Cwd, Version: e.Version, Tmux: e.Tmux, Headless: Headless(e.Entrypoint),
		WaitingFor: e.WaitingFor, StartedAt: fromMillis(e.StartedAt), StateSince: fromMillis(e.StatusAt),
	}
	if e.NameSource == "user" {
		entry.Name = e.Name
	}
	switch status := state.SessionState(e.Status); status {
	case state.Busy, state.Waiting, "":
		entry.State = status
	default:
		entry.State = state.Idle
	}
	return entry, nil
}

// Headless reports whether an entry point is `claude -p` or the SDK, where nobody is watching.
func Headless(entrypoint string) bool { return strings.HasPrefix(entrypoint, "sdk") }

// AgentMeta is what Claude Code notes beside a subagent's transcript.
type AgentMeta struct {
	Type string `json:"agentType"`
	Task string `json:"description"`
	// UseID is the call that started the agent.
	UseID    string `json:"toolUseId"`
	Finished bool   `json:"finished"`
}

// MetaPath is the note beside the subagent's transcript at path.
func MetaPath(path string) string { return strings.TrimSuffix(path, extension) + ".meta.json" }

// ReadAgentMeta reads the file at MetaPath.
func ReadAgentMeta(path string) (meta AgentMeta, err error) {
	err = readDocument(path, &meta)
	return meta, err
}

func fromMillis(ms int64) time.Time {
	if ms <= 0 {
		return time.Time{}
	}
	return time.UnixMilli(ms)
}

const (
	// Newest is the latest version of Claude Code that this package was checked against.
	Newest = "2.1.328"
	// firstRegistering is taken as the first version with a registry. 2.1.39 is known to have none.
	firstRegistering = "2.1.80"
)

// Registers reports whether that version of Claude Code would have a running session in the
// config folder's registry.
func Registers(account, version string) bool {
	_, err := os.Stat(RegistryDir(account))
	return err == nil && semver.Compare("v"+version, "v"+firstRegistering) >= 0
}
