package config

import (
	"encoding/json"
	"log/slog"
	"os"
)

// Recall reads a note that Remember wrote. One that is missing or damaged leaves into as it was.
func (p Paths) Recall(name string, into any) {
	if text, err := os.ReadFile(p.File(name + ".json")); err == nil {
		_ = json.Unmarshal(text, into)
	}
}

// Remember keeps a small value across restarts, such as the alerts already sent.
func (p Paths) Remember(name string, value any) {
	text, err := json.Marshal(value)
	if err == nil {
		err = WriteFile(p.File(name+".json"), text)
	}
	if err != nil {
		slog.Warn("cannot save a note", "name", name, "error", err)
	}
}
