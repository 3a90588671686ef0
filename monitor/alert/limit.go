package alert

import (
	"fmt"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func limitAlerts(snap *state.Snapshot, settings *config.Config, now time.Time) (alerts []Alert) {
	on := settings.Alerts
	start := func(limit state.Limit, kind string, occurrence any) Alert {
		return Alert{
			Key:      fmt.Sprint(kind, "/", limit.Account, "/", limit.Window, "/", limit.Round, "/", occurrence),
			Happened: limit.ReadAt, View: state.View{Tab: state.TabUsage},
		}
	}
	for _, limit := range snap.Limits {
		passed := 0.0
		for _, threshold := range on.LimitPercents {
			if limit.UsedPercent >= threshold {
				passed = max(passed, threshold)
			}
		}
		if on.Limits && passed > 0 {
			a := start(limit, "limit", passed)
			a.Title, a.Body = limitAlert(snap, limit, now)
			alerts = append(alerts, a)
		}
		turn := limit.LastTurn
		isHeavy := limit.Window == state.FiveHour && turn != nil && turn.Percent >= on.HeavyPercent
		if on.HeavyTurn && isHeavy {
			a := start(limit, "heavy-turn", turn.StartedAt.UnixMilli())
			if turn.Shared { // With several sessions at work, any long turn spans that much.
				a = start(limit, "heavy-turn", "shared")
			}
			a.Session = turn.Session
			a.Title, a.Body = heavyTurnAlert(snap, limit, now)
			alerts = append(alerts, a)
		}
	}
	for _, limit := range snap.Replenished {
		if on.Reset {
			a := start(limit, "reset", "")
			a.Title, a.Body = resetAlert(snap, limit)
			a.Happened = limit.ResetsAt
			alerts = append(alerts, a)
		}
	}
	return alerts
}
