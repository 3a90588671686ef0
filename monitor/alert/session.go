package alert

import (
	"fmt"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// about starts an alert on a session, named by its kind and by what tells this occurrence from others.
func about(s *state.Session, kind string, occurrence any) Alert {
	return Alert{
		Key: fmt.Sprint(kind, "/", s.ID, "/", occurrence), Session: s.ID,
		View:    state.View{Tab: state.TabSession, Session: s.ID},
		Buttons: []state.Button{state.Show.Button("Show", s.ID)},
	}
}

// withRemedies adds the two ways to shed a large context.
func (a Alert) withRemedies(s *state.Session) Alert {
	a.Buttons = append(a.Buttons,
		state.Compact.Button(words.CompactLabel(s.Cache)+" now", state.SessionRef{Name: s.ID}),
		state.Open.Button("Handoff", state.View{Tab: state.TabSession, Session: s.ID, Dialog: "handoff"}))
	return a
}

func cacheAlerts(snap *state.Snapshot, settings *config.Config, now time.Time) (alerts []Alert) {
	for i := range snap.Sessions {
		s := &snap.Sessions[i]
		if !settings.Cache.Alert || s.Cache.Phase != state.CacheExpiring || !s.Cache.WorthAlert || s.Cache.Renewing {
			continue
		}
		a := about(s, "cache", s.Cache.ExpiresAt.UnixMilli()).withRemedies(s)
		a.Title, a.Body = cacheAlert(s, now)
		if a.Urgent = true; s.Cache.Lifetime < time.Hour {
			a.Quota, a.PerHour = "cache/"+s.ID, int(settings.Cache.ShortPerHour)
		}
		alerts = append(alerts, a)
	}
	return alerts
}

func sessionAlerts(snap *state.Snapshot, settings *config.Config, _ time.Time) (alerts []Alert) {
	on := settings.Alerts
	for i := range snap.Sessions {
		s := &snap.Sessions[i]
		if s.Headless {
			continue
		}
		if on.Waiting && s.State == state.Waiting {
			a := about(s, "waiting", s.StateSince.UnixMilli())
			a.Title, a.Body = waitingAlert(s)
			a.Due, a.Urgent = s.StateSince.Add(on.WaitingAfter.Duration), true
			alerts = append(alerts, a)
		}
		if took := s.Turn.EndedAt.Sub(s.Turn.StartedAt); on.LongTurn && s.State == state.Idle && s.Turn.Number > 0 && took >= on.LongTurnAfter.Duration {
			a := about(s, "long-turn", s.Turn.StartedAt.UnixMilli())
			a.Title, a.Body = longTurnAlert(s, took)
			a.Happened = s.Turn.EndedAt
			alerts = append(alerts, a)
		}
		if rule := settings.Context; rule.Alert && s.ContextTokens != nil && s.CompactsAt > 0 &&
			float64(*s.ContextTokens)*100 >= float64(s.CompactsAt)*rule.AlertPercent {
			a := about(s, "context", s.Compactions).withRemedies(s)
			a.Title, a.Body = contextAlert(s)
			a.Happened = s.Turn.RespondedAt
			alerts = append(alerts, a)
		}
	}
	return alerts
}

func runawayAlerts(snap *state.Snapshot, settings *config.Config, _ time.Time) (alerts []Alert) {
	rule := settings.Alerts
	for i := range snap.Sessions {
		s := &snap.Sessions[i]
		for _, agent := range s.Agents {
			dear := agent.CostUSD != nil && *agent.CostUSD > rule.RunawayUSD
			if rule.Runaway && agent.State == state.AgentRunning && (dear || agent.TokensRead > rule.RunawayTokens) {
				a := about(s, "runaway", agent.ID)
				a.Title, a.Body = runawayAlert(s, agent)
				a.View.Tab = state.TabAgents
				alerts = append(alerts, a)
			}
		}
	}
	return alerts
}
