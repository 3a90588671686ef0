package alert

import (
	"fmt"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// newSessionAlert starts an alert on a session, named by its kind and by what tells this occurrence from others.
func newSessionAlert(s *state.Session, kind string, occurrence any) Alert {
	return Alert{
		Key: fmt.Sprint(kind, "/", s.ID, "/", occurrence), Session: s.ID,
		View:    state.View{Tab: state.TabSession, Session: s.ID},
		Buttons: []state.Button{terminalButton(s.ID)},
	}
}

func terminalButton(session string) state.Button { return state.Show.Button("Terminal", session) }

func compactButton(s *state.Session) state.Button {
	return state.Compact.Button(words.CompactLabel(s.Cache)+" now", state.SessionRef{Name: s.ID})
}

// withRemedies adds the two ways to shed a large context.
func (a Alert) withRemedies(s *state.Session) Alert {
	if !s.Traits.NoMod {
		a.Buttons = append(a.Buttons, compactButton(s))
	}
	a.Buttons = append(a.Buttons, state.Open.Button("Handoff", state.View{Tab: state.TabSession, Session: s.ID, Dialog: "handoff"}))
	return a
}

func cacheAlerts(snap *state.Snapshot, settings *config.Config, now time.Time) (alerts []Alert) {
	for i := range snap.Sessions {
		s := &snap.Sessions[i]
		if !settings.Cache.Alert || !s.CacheAtRisk() {
			continue
		}
		a := newSessionAlert(s, "cache", s.Cache.ExpiresAt.UnixMilli()).withRemedies(s)
		if keepWarm, can := words.KeepWarmButton(s); can { // Few desktops show more than three buttons.
			a.Buttons = []state.Button{keepWarm, compactButton(s), terminalButton(s.ID)}
		}
		a.Title, a.Body = cacheAlert(snap, s, now)
		a.Urgent = true
		if s.Cache.Lifetime < time.Hour {
			a.Quota = "cache/" + s.ID
			a.PerHour = int(settings.Cache.ShortPerHour)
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
			a := newSessionAlert(s, "waiting", s.StateSince.UnixMilli())
			a.Title, a.Body = waitingAlert(snap, s)
			a.Due = s.StateSince.Add(on.WaitingAfter.Duration)
			a.Urgent = true
			alerts = append(alerts, a)
		}
		if on.Waiting && s.Attention == state.Asks && s.Unsure {
			a := newSessionAlert(s, "waiting", s.AttentionAt.UnixMilli())
			a.Title = sessionName(snap, s) + " may need you"
			a.Body = "It may be waiting for permission: " + words.Cut(s.Says, quoteLength)
			a.Due = s.AttentionAt.Add(on.WaitingAfter.Duration)
			alerts = append(alerts, a)
		}
		if on.Stopped && s.Attention == state.Failed {
			a := newSessionAlert(s, "failed", s.AttentionAt.UnixMilli())
			a.Title, a.Body = failedAlert(snap, s)
			a.Happened = s.AttentionAt
			a.Urgent = true
			alerts = append(alerts, a)
		}
		took := s.Turn.EndedAt.Sub(s.Turn.StartedAt)
		unread := s.Attention == state.Finished || s.Attention == state.Doubtful
		if on.LongTurn && unread && took >= on.LongTurnAfter.Duration {
			a := newSessionAlert(s, "long-turn", s.Turn.StartedAt.UnixMilli())
			a.Title, a.Body = longTurnAlert(snap, s, took)
			a.Happened = s.Turn.EndedAt
			alerts = append(alerts, a)
		}
		isMeasured := s.ContextTokens != nil && s.CompactsAt > 0
		nearlyFull := isMeasured && float64(*s.ContextTokens)*100 >= float64(s.CompactsAt)*settings.Context.AlertPercent
		if settings.Context.Alert && nearlyFull {
			a := newSessionAlert(s, "context", s.Compactions).withRemedies(s)
			a.Title, a.Body = contextAlert(snap, s)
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
			tooCostly := agent.CostUSD != nil && *agent.CostUSD > rule.RunawayUSD
			overLimit := tooCostly || agent.TokensRead > rule.RunawayTokens
			if rule.Runaway && agent.State == state.AgentRunning && overLimit {
				a := newSessionAlert(s, "runaway", agent.ID)
				a.Title, a.Body = runawayAlert(snap, s, agent)
				a.View.Tab = state.TabAgents
				if s.Link.Level == state.ConnectMod {
					asking := state.View{Tab: state.TabAgents, Session: s.ID, StopAgent: agent.ID}
					a.Buttons = append(a.Buttons, state.Open.Button("Stop agent…", asking))
				}
				alerts = append(alerts, a)
			}
		}
	}
	return alerts
}
