package alert

import (
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// justBack is how long after a link has come up its sessions' alerts count as old ones.
const justBack = 2 * time.Second

// withLinks drops the alerts on sessions that are out of reach, which may no longer hold. When a link
// comes back with alerts on several sessions, they lose their buttons, and so share one notification.
func withLinks(alerts []Alert, snap *state.Snapshot, now time.Time) []Alert {
	alerts = slices.DeleteFunc(alerts, func(a Alert) bool {
		s := snap.Session(a.Session)
		return s != nil && s.OutOfReach
	})
	var old []*Alert
	sessions := map[string]bool{}
	for i, a := range alerts {
		s := snap.Session(a.Session)
		if s == nil || s.Machine == "" || now.Before(a.Due) {
			continue
		}
		if link := snap.OtherMachine(s.Machine); link != nil && now.Sub(link.Since).Abs() < justBack {
			old = append(old, &alerts[i])
			sessions[s.ID] = true
		}
	}
	if len(sessions) > 1 {
		for _, a := range old {
			a.Buttons = nil
		}
	}
	return alerts
}
