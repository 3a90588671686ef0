package claude

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	json "github.com/goccy/go-json"
	"golang.org/x/mod/semver"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// firstRegistering is taken as the first version with a registry. 2.1.39 is known to have none.
const firstRegistering = "2.1.80"

// RegistryDir holds a config folder's entries.
func RegistryDir(account string) string { return filepath.Join(account, "sessions") }

// registryFiles lists the entries' files, and none of the keys that lie beside them.
func registryFiles(account string) (paths []string) {
	entries, _ := os.ReadDir(RegistryDir(account)) // An unreadable registry is an empty one.
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") {
			paths = append(paths, filepath.Join(RegistryDir(account), entry.Name()))
		}
	}
	return paths
}

func (c *Client) readEntry(account, path string) (client.Entry, error) {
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
		return client.Entry{}, err
	}
	entry := client.Entry{
		Main: client.File{Client: c, Path: MainPath(account, e.Cwd, e.SessionID), Account: account, Session: e.SessionID},
		PID:  e.PID, Start: strings.Trim(string(e.ProcStart), `"`), Domain: e.PIDDomain,
		Cwd: e.Cwd, Version: e.Version, Tmux: e.Tmux, Headless: isHeadless(e.Entrypoint),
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

func fromMillis(ms int64) time.Time {
	if ms <= 0 {
		return time.Time{}
	}
	return time.UnixMilli(ms)
}

// registers reports whether that version of Claude Code would have a running session in the
// config folder's registry.
func registers(account, version string) bool {
	_, err := os.Stat(RegistryDir(account))
	return err == nil && semver.Compare("v"+version, "v"+firstRegistering) >= 0
}
