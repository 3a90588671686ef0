package claude

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	json "github.com/goccy/go-json"
	"github.com/tidwall/gjson"
)

const (
	// usualWindow is that of every model once the large one is switched off.
	usualWindow           = 200_000
	compactWindowVariable = "CLAUDE_CODE_AUTO_COMPACT_WINDOW"
	noLargeWindowVariable = "CLAUDE_CODE_DISABLE_1M_CONTEXT"
)

// SettingsFiles lists those that apply to a session in cwd, in a repository with that root. Each
// overrides those before it.
func SettingsFiles(account, cwd, root string) []string {
	return []string{
		filepath.Join(account, "settings.json"),
		filepath.Join(cwd, ".claude", "settings.json"),
		filepath.Join(cwd, ".claude", "settings.local.json"),
		filepath.Join(root, ".claude", "settings.local.json"),
		managedSettings(),
	}
}

func managedSettings() string {
	dir := "/etc/claude-code"
	switch runtime.GOOS {
	case "darwin":
		dir = "/Library/Application Support/ClaudeCode"
	case "windows":
		dir = filepath.Join(os.Getenv("ProgramFiles"), "ClaudeCode")
	}
	return filepath.Join(dir, "managed-settings.json")
}

// WindowCap is the size to which settings or variables have shrunk a session's window, or 0.
func (*Client) WindowCap(account, cwd string, variables func(names ...string) map[string]string) (tokens int64) {
	values := map[string]string{}
	maps.Copy(values, variables(compactWindowVariable, noLargeWindowVariable))
	for _, path := range slices.Compact(SettingsFiles(account, cwd, cwd)) {
		var file json.RawMessage
		if readDocument(path, &file) != nil { // Claude Code passes over a file that it cannot read, too.
			continue
		}
		if window := gjson.GetBytes(file, "autoCompactWindow"); window.Type == gjson.Number {
			tokens = window.Int()
		}
		for _, name := range []string{compactWindowVariable, noLargeWindowVariable} {
			if value := gjson.GetBytes(file, "env."+name); value.Exists() {
				values[name] = value.String()
			}
		}
	}
	if fromVariable, err := strconv.ParseInt(values[compactWindowVariable], 10, 64); err == nil {
		tokens = fromVariable
	}
	if tokens <= compactionBuffer {
		tokens = 0
	}
	if slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(values[noLargeWindowVariable])) {
		return min(cmp.Or(tokens, usualWindow), usualWindow)
	}
	return tokens
}
