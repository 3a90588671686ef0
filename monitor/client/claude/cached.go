package claude

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"

	json "github.com/goccy/go-json"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// LimitFiles are the places of an account's .claude.json: inside it, and for the usual one beside it.
func (c *Client) LimitFiles(account string) []string {
	paths := []string{filepath.Join(account, ".claude.json")}
	if c.isUsual(account) {
		paths = append(paths, filepath.Join(c.Home, ".claude.json"))
	}
	return paths
}

type cachedWindow struct {
	Utilization *float64        `json:"utilization"`
	Percent     *float64        `json:"percent"`
	ResetsAt    json.RawMessage `json:"resets_at"`
	Kind        string          `json:"kind"`
	Scope       json.RawMessage `json:"scope"`
}

// ReadLimits gives the figures that /usage left in one of LimitFiles. It decodes no other key.
func (*Client) ReadLimits(account, path string) (readings []state.Reading) {
	var file struct {
		Cached struct {
			FetchedAt float64                    `json:"fetchedAtMs"`
			Windows   map[string]json.RawMessage `json:"utilization"`
		} `json:"cachedUsageUtilization"`
	}
	if readDocument(path, &file) != nil || file.Cached.FetchedAt <= 0 {
		return nil
	}
	seen := map[string]bool{}
	add := func(name string, used *float64, resets json.RawMessage) {
		if used == nil || seen[name] || !state.PlanWindow(name).OfSubscription() {
			return
		}
		seen[name] = true
		reading := state.Reading{Account: account, Window: state.PlanWindow(name), UsedPercent: *used, At: time.UnixMilli(int64(file.Cached.FetchedAt))}
		if seconds, err := strconv.ParseInt(string(resets), 10, 64); err == nil {
			reading.ResetsAt = time.Unix(seconds, 0)
		} else {
			reading.ResetsAt, _ = time.Parse(time.RFC3339Nano, scalar(resets)) // It is null for an unused window.
		}
		readings = append(readings, reading)
	}
	for name, raw := range file.Cached.Windows {
		var window cachedWindow
		if json.Unmarshal(raw, &window) == nil {
			add(name, window.Utilization, window.ResetsAt)
		}
	}
	var list []cachedWindow
	_ = json.Unmarshal(file.Cached.Windows["limits"], &list) // Not every plan has it.
	for _, window := range list {
		add(window.name(), window.Percent, window.ResetsAt)
	}
	return readings
}

// name gives an entry of the list of limits the name that responses use for its window.
func (w cachedWindow) name() string {
	var scope struct {
		Model struct {
			Name string `json:"display_name"`
		} `json:"model"`
	}
	_ = json.Unmarshal(w.Scope, &scope) // It is null for a limit on all models.
	model := strings.ToLower(strings.ReplaceAll(scope.Model.Name+scalar(w.Scope), " ", "_"))
	switch {
	case w.Kind == "session":
		return string(state.FiveHour)
	case w.Kind == "weekly_all":
		return string(state.SevenDay)
	case strings.HasPrefix(w.Kind, "weekly") && model != "":
		return string(state.SevenDay) + "_" + model
	default:
		return w.Kind
	}
}
