package alert

import (
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// memoryAlerts tells once that a project's index is nearly full, and once more that it is cut.
func memoryAlerts(snap *state.Snapshot, settings *config.Config, _ time.Time) (alerts []Alert) {
	for i := range snap.Memory {
		memory := &snap.Memory[i]
		if !settings.Memory.Alert || memory.Off || memory.Level == state.Fine {
			continue
		}
		// It is about the project, so it goes to any of its sessions that is not muted.
		heard := slices.IndexFunc(memory.Sessions, func(id string) bool { return !snap.Session(id).Muted })
		session := memory.Sessions[max(heard, 0)]
		title, body := memoryAlert(memory)
		alerts = append(alerts, Alert{
			Key: "memory/" + string(memory.Level) + "/" + memory.Dir, Session: session,
			Title: title, Body: body, View: state.View{Tab: state.TabMemory, Session: session},
		})
	}
	return alerts
}
