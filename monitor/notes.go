package monitor

import (
	"encoding/json"
	"log/slog"
	"os"

	"github.com/pitwall-tray/pitwall/monitor/config"
)

// recall reads a note that remember wrote. One that is missing or damaged leaves into as it was.
func (m *Monitor) recall(name string, into any) {
	if text, err := os.ReadFile(m.Paths.File(name + ".json")); err == nil {
		_ = json.Unmarshal(text, into)
	}
}

// remember keeps a small value across restarts, such as the alerts already sent.
func (m *Monitor) remember(name string, value any) {
	text, err := json.Marshal(value)
	if err == nil {
		err = config.WriteFile(m.Paths.File(name+".json"), text)
	}
	if err != nil {
		slog.Warn("cannot save a note", "name", name, "error", err)
	}
}
