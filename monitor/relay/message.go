package relay

import (
	"cmp"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/alert"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// A message is an alert as a program is given it. Scripts rely on its fields, which docs/alerts.md lists.
type message struct {
	Kind   string    `json:"kind"`
	At     time.Time `json:"at"`
	Urgent bool      `json:"urgent"`
	// Title and Body are the notification's, and may quote a prompt or a command.
	Title string `json:"title"`
	Body  string `json:"body"`
	// Session and Project are nil for an alert that is about no live session.
	Session *string `json:"session"`
	Project *string `json:"project"`
	// Reason is made of Pitwall's own words only, and so may leave the machine.
	Reason string `json:"reason"`
}

func newMessage(a alert.Standing, snap *state.Snapshot, now time.Time) message {
	m := message{Kind: a.Kind(), At: a.SentAt.UTC(), Urgent: isUrgent(a), Title: a.Title, Body: a.Body}
	s := snap.Session(a.Session)
	if s != nil {
		m.Session = &s.ID
		m.Project = &s.Project
	}
	m.Reason = reason(a.Kind(), s, now)
	return m
}

func isUrgent(a alert.Standing) bool { return a.Urgent || a.Headline }

// reason never uses the alert's own words, so a new kind of alert says too little rather than too much.
func reason(kind string, s *state.Session, now time.Time) string {
	switch {
	case kind == "waiting" && s != nil:
		return "A session " + cmp.Or(words.Attention(s.Need), "needs you")
	case kind == "cache" && s != nil:
		return "A cache goes cold at " + words.Clock(s.Cache.ExpiresAt, now)
	case kind == "failed":
		return "A session has stopped on an error"
	case kind == "forecast":
		return "A plan limit is near"
	case kind == "reached":
		return "A plan limit has been reached"
	default:
		return "Pitwall has an alert for you"
	}
}

func testMessage(now time.Time) message {
	const text = "This is a test. Alerts will arrive like this one."
	return message{Kind: "test", At: now.UTC(), Title: "Pitwall", Body: text, Reason: text}
}
