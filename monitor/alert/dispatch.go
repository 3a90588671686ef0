package alert

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	// staleAfter is the age at which an event is no longer worth a notification.
	staleAfter = 2 * time.Minute
	// keptFor outlasts the longest window, so that no alert on it is sent twice.
	keptFor = 8 * 24 * time.Hour
	// maxLines bounds the body of a merged notification.
	maxLines = 4
)

// History is what a Dispatcher must keep across restarts.
type History struct {
	Sent        map[string]Sending
	Muted       map[string]time.Time
	PausedUntil time.Time
}

// Sending is when an alert was sent, and under which quota.
type Sending struct {
	At    time.Time
	Quota string `json:",omitempty"`
}

// Notifier shows notifications.
type Notifier interface {
	Notify(state.Notice)
	Withdraw(id string)
}

// Dispatcher turns the alerts that hold into notifications. Its zero value has sent none.
//
// Each call of Dispatch is given every alert that holds now. The Dispatcher sends those whose Key is
// not in its History, merges those of a group that come close together, and withdraws those that are no longer
// listed. The History survives a restart. The list of what is on screen does not, so a notification of
// an earlier run is never withdrawn.
type Dispatcher struct {
	History
	shown   []*notice
	journal journal
}

// A notice is a notification on screen, and the alerts in it, oldest first.
type notice struct {
	id, group string
	at        time.Time
	alerts    []Alert
}

// Dispatch sends what is new and withdraws what no longer holds. It returns when an alert next
// falls due, and whether the History has changed.
func (d *Dispatcher) Dispatch(holding []Alert, mergeWithin time.Duration, now time.Time, to Notifier) (next time.Time, changed bool) {
	holds := make(map[string]bool, len(holding))
	var fresh []Alert
	for _, a := range holding {
		if _, muted := d.Muted[a.Session]; muted || holds[a.Key] {
			continue
		}
		holds[a.Key] = true
		_, sent := d.Sent[a.Key]
		stale := !a.Happened.IsZero() && now.Sub(a.Happened) > staleAfter
		switch {
		case sent && a.Grows:
			d.reword(a, to)
		case sent, stale:
		case now.Before(a.Due):
			if next.IsZero() || a.Due.Before(next) {
				next = a.Due
			}
		case !d.withinQuota(a, now):
		case now.Before(d.PausedUntil):
			d.journal.heldBack(a, now)
		default:
			if d.Sent == nil {
				d.Sent = map[string]Sending{}
			}
			d.Sent[a.Key] = Sending{now, a.Quota}
			d.journal.sent(a, now)
			fresh = append(fresh, a)
		}
	}

	d.journal.trim(holds, now)
	d.withdraw(holds, to)
	if len(fresh) == 0 {
		return next, false
	}
	d.send(fresh, mergeWithin, now, to)
	maps.DeleteFunc(d.Sent, func(key string, s Sending) bool { return !holds[key] && now.Sub(s.At) > keptFor })
	return next, true
}

// send adds each alert to its group's recent notification, or to a new one.
func (d *Dispatcher) send(fresh []Alert, mergeWithin time.Duration, now time.Time, to Notifier) {
	var touched []*notice
	for _, a := range fresh {
		if n := d.showing(a.Follows); n != nil {
			n.alerts = append(n.alerts, a)
			n.amend(to)
			continue
		}
		group := a.group()
		if a.answers() {
			group = a.Key
		}
		at := slices.IndexFunc(d.shown, func(n *notice) bool {
			isRecent := now.Sub(n.at).Abs() < mergeWithin || slices.Contains(touched, n)
			return isRecent && n.group == group
		})
		if at < 0 {
			at = len(d.shown)
			d.shown = append(d.shown, &notice{id: a.Key, group: group, at: now})
		}
		n := d.shown[at]
		n.alerts = append(n.alerts, a)
		if !slices.Contains(touched, n) {
			touched = append(touched, n)
		}
	}
	for _, n := range touched {
		to.Notify(n.render())
	}
}

// reword gives an alert that was sent its latest Body.
func (d *Dispatcher) reword(a Alert, to Notifier) {
	d.journal.reword(a)
	n := d.showing(a.Key)
	if n == nil {
		return
	}
	at := slices.IndexFunc(n.alerts, func(old Alert) bool { return old.Key == a.Key })
	if n.alerts[at].Body != a.Body {
		n.alerts[at].Body = a.Body
		n.amend(to)
	}
}

// showing finds the notification that holds an alert, if any.
func (d *Dispatcher) showing(key string) *notice {
	for _, n := range d.shown {
		if slices.ContainsFunc(n.alerts, func(a Alert) bool { return a.Key == key }) {
			return n
		}
	}
	return nil
}

func (d *Dispatcher) withinQuota(a Alert, now time.Time) bool {
	if a.Quota == "" {
		return true
	}
	count := 0
	for _, s := range d.Sent {
		if s.Quota == a.Quota && now.Sub(s.At).Abs() < time.Hour {
			count++
		}
	}
	return count < a.PerHour
}

func (d *Dispatcher) withdraw(holds map[string]bool, to Notifier) {
	d.shown = slices.DeleteFunc(d.shown, func(n *notice) bool {
		before := len(n.alerts)
		n.alerts = slices.DeleteFunc(n.alerts, func(a Alert) bool { return !holds[a.Key] })
		switch len(n.alerts) {
		case 0:
			to.Withdraw(n.id)
			return true
		case before:
		default:
			n.amend(to)
		}
		return false
	})
}

// Mute switches a session's alerts off or on, and forgets the mutes of sessions long gone.
func (d *Dispatcher) Mute(order state.Muting, live func(id string) bool, now time.Time) {
	if d.Muted == nil {
		d.Muted = map[string]time.Time{}
	}
	maps.DeleteFunc(d.Muted, func(id string, at time.Time) bool {
		longGone := !live(id) && now.Sub(at) > keptFor
		return id == order.Session || longGone
	})
	if order.Muted && order.Session != "" {
		d.Muted[order.Session] = now
	}
}

// amend corrects the notification if it is still on screen.
func (n *notice) amend(to Notifier) {
	amended := n.render()
	amended.Amends = true
	to.Notify(amended)
}

// render leads with the newest alert of the highest precedence, whose buttons it takes.
func (n *notice) render() state.Notice {
	alerts := slices.Clone(n.alerts)
	slices.Reverse(alerts)
	slices.SortStableFunc(alerts, func(a, b Alert) int { return b.precedence() - a.precedence() })
	first, others := alerts[0], alerts[1:]
	out := state.Notice{
		ID: n.id, Title: first.Title, Body: first.Body, Urgent: first.Urgent,
		Click: state.Open.Button("Open", first.View), Buttons: first.Buttons,
	}
	if len(others) == 0 {
		return out
	}
	lines := []string{cmp.Or(first.Body, first.Title)}
	for _, a := range others[:min(len(others), maxLines)] {
		lines = append(lines, words.Join(a.Title, a.Body))
	}
	out.Title = moreAlerts(first.Title, len(others))
	out.Body = strings.Join(lines, "\n")
	return out
}
