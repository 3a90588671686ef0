package alert

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// newLimitAlert starts an alert on one round of a window. It is news only while the reading is.
func newLimitAlert(limit state.Limit, kind string, occurrence any) Alert {
	return Alert{
		Key:      fmt.Sprint(kind, "/", limit.Account, "/", limit.Window, "/", limit.Round, "/", occurrence),
		Happened: limit.ReadAt, View: state.View{Tab: state.TabUsage},
	}
}

// fillingAlerts tells of the highest threshold that each window has passed, and of heavy turns.
func fillingAlerts(snap *state.Snapshot, settings *config.Config, now time.Time) (alerts []Alert) {
	on := settings.Alerts
	for _, limit := range snap.Limits {
		if limit.Reached() {
			continue
		}
		passed := 0.0
		for _, threshold := range on.LimitPercents {
			if limit.UsedPercent >= threshold {
				passed = max(passed, threshold)
			}
		}
		if on.Limits && passed > 0 {
			a := newLimitAlert(limit, "limit", passed)
			a.Title, a.Body = fillingAlert(snap, limit, now)
			a.Follows = newLimitAlert(limit, "forecast", "").Key
			alerts = append(alerts, a)
		}
		turn := limit.LastTurn
		isHeavy := limit.Window == state.FiveHour && turn != nil && turn.Percent >= on.HeavyPercent
		if on.HeavyTurn && isHeavy {
			a := newLimitAlert(limit, "heavy-turn", turn.StartedAt.UnixMilli())
			if turn.Shared { // With several sessions at work, any long turn spans that much.
				a = newLimitAlert(limit, "heavy-turn", "shared")
			}
			a.Session = turn.Session
			a.Title, a.Body = heavyTurnAlert(snap, limit, now)
			alerts = append(alerts, a)
		}
	}
	return alerts
}

// forecastAlerts warns once a round that a limit is near. The warning holds until the limit is twice as
// far away, so that a forecast that wobbles does not take it down.
func forecastAlerts(snap *state.Snapshot, settings *config.Config, now time.Time) (alerts []Alert) {
	for _, limit := range snap.Limits {
		if settings.Alerts.Forecast && limit.WillFill() && limit.LimitAt.Sub(now) < 2*state.LimitSoon {
			a := newLimitAlert(limit, "forecast", "")
			a.Title, a.Body = forecastAlert(snap, limit, now)
			a.Due = limit.LimitAt.Add(-state.LimitSoon)
			a.Urgent = true
			alerts = append(alerts, a)
		}
	}
	return alerts
}

// reachedAlerts has one alert for a limit, however many sessions it stops.
func reachedAlerts(snap *state.Snapshot, settings *config.Config, now time.Time) (alerts []Alert) {
	on := settings.Alerts
	stopped := stoppedByAccount(snap, now)
	explained := map[string]bool{}
	for _, limit := range slices.Backward(state.LimitsByUrgency(snap.Limits)) { // The last of one step leads.
		if !limit.Reached() {
			continue
		}
		explained[limit.Account] = true
		stopsSessions := on.Stopped && len(stopped[limit.Account]) > 0
		if on.Limits || stopsSessions {
			a := newLimitAlert(limit, "reached", "")
			a.Title, a.Body = reachedAlert(snap, limit, stopped[limit.Account], now)
			a.Headline = true
			a.Grows = true
			alerts = append(alerts, a)
		}
	}
	// A refusal need not say which window it is about, and then there is no reading.
	for _, account := range slices.Sorted(maps.Keys(stopped)) {
		sessions := stopped[account]
		if !on.Stopped || explained[account] {
			continue
		}
		first := slices.MinFunc(sessions, func(a, b *state.Session) int { return a.AttentionAt.Compare(b.AttentionAt) })
		limit := state.Limit{Account: account, Window: first.StoppedBy, ResetsAt: first.ResetsAt, ReadAt: first.AttentionAt}
		a := newLimitAlert(limit, "reached", first.AttentionAt.UnixMilli())
		a.Title, a.Body = reachedAlert(snap, limit, sessions, now)
		a.Headline = true
		a.Grows = true
		alerts = append(alerts, a)
	}
	return alerts
}

// stoppedByAccount lists the sessions that a limit has stopped, as long as it has not reset.
func stoppedByAccount(snap *state.Snapshot, now time.Time) map[string][]*state.Session {
	stopped := map[string][]*state.Session{}
	for i := range snap.Sessions {
		s := &snap.Sessions[i]
		hasReset := !s.ResetsAt.IsZero() && !now.Before(s.ResetsAt)
		if s.Attention == state.Limited && !hasReset {
			account := snap.PlanOf(s.Account)
			stopped[account] = append(stopped[account], s)
		}
	}
	return stopped
}

func resetAlerts(snap *state.Snapshot, settings *config.Config, now time.Time) (alerts []Alert) {
	for _, limit := range snap.Replenished {
		if settings.Alerts.Reset {
			a := newLimitAlert(limit, "reset", "")
			a.Title, a.Body = resetAlert(snap, limit, now)
			a.Happened = limit.ResetsAt
			alerts = append(alerts, a)
		}
	}
	return alerts
}
