package alert

import (
	"fmt"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// reviewAlerts tells of each turn whose tests are in doubt, once, when it has ended.
func reviewAlerts(snap *state.Snapshot, settings *config.Config, _ time.Time) (alerts []Alert) {
	if !settings.Review.Alert {
		return nil
	}
	tell := func(session, name string, doubts []state.TurnVerdict) {
		for _, turn := range doubts {
			alert := Alert{
				Key: fmt.Sprintf("review/%s/%d", session, turn.Number), Session: session, Happened: turn.EndedAt,
				View: state.View{Tab: state.TabSession, Session: session},
			}
			alert.Buttons = []state.Button{state.Open.Button("Review", alert.View)}
			if snap.Session(session) != nil {
				alert.Buttons = append(alert.Buttons, terminalButton(session))
			}
			alert.Title, alert.Body = doubtAlert(name, turn)
			alerts = append(alerts, alert)
		}
	}
	for i := range snap.Sessions {
		if s := &snap.Sessions[i]; len(s.Review.Doubts) > 0 {
			tell(s.ID, sessionName(snap, s), s.Review.Doubts)
		}
	}
	for _, ended := range snap.EndedDoubts {
		tell(ended.Session, ended.Name, ended.Doubts)
	}
	return alerts
}
