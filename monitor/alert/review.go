package alert

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func reviewAlerts(*state.Snapshot, *config.Config, time.Time) []Alert { return nil }
