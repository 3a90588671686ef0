// Package alert decides what is worth a notification. Its rules are pure: they list what holds
// now, and the Dispatcher sees that each is sent once and withdrawn when it stops holding.
package alert

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Alert is something that holds and that the user should hear of.
type Alert struct {
	// Key names this one occurrence, and must not change while it holds: a Key is sent only once.
	Key string
	// Session is the one that it is about, if any, so that it can be muted.
	Session string
	// Due holds it back until then. Zero is at once.
	Due time.Time
	// Happened is set for news of an event, which is dropped once it is two minutes old, as after
	// sleep or a restart. It is zero for a condition, which is news for as long as it holds.
	Happened time.Time
	// Follows is the Key of an alert that already tells the same story. While that one is up, this one is
	// added to its notification in silence.
	Follows string
	// Alerts that share a Quota are sent at most PerHour times an hour.
	Quota   string
	PerHour int

	Title, Body string
	// Grows is set when the Body may gain news after it is sent. The notification is then corrected in silence.
	Grows bool
	// Urgent keeps it on screen. Headline puts it before every other in its notification.
	Urgent, Headline bool
	// View is what a click opens.
	View state.View
	// Buttons act on the Session.
	Buttons []state.Button
}

// group names the alerts that may share a notification. Those with buttons share one only with others of
// their own session, so that no action is hidden and no button is taken for another session's.
func (a Alert) group() string {
	if len(a.Buttons) == 0 {
		return ""
	}
	return a.Session
}

// precedence is higher for the alert that should give a notification its title.
func (a Alert) precedence() int {
	switch {
	case a.Headline:
		return 2
	case a.Urgent:
		return 1
	default:
		return 0
	}
}

// A rule lists the alerts that hold, or that will at their Due time if nothing changes.
type rule func(snap *state.Snapshot, settings *config.Config, now time.Time) []Alert

var rules = []rule{
	cacheAlerts, sessionAlerts, runawayAlerts, fillingAlerts, forecastAlerts, resetAlerts,
	ciAlerts, memoryAlerts, reviewAlerts, reachedAlerts, idleAlerts,
}

// Holding applies every rule.
func Holding(snap *state.Snapshot, settings *config.Config, now time.Time) (alerts []Alert) {
	for _, rule := range rules {
		alerts = append(alerts, rule(snap, settings, now)...)
	}
	alerts = withLinks(alerts, snap, now)
	return withPrompts(alerts, snap, settings.Alerts.WaitingAfter.Duration)
}
