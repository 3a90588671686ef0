package alert

import (
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A Standing alert has been sent, and still holds.
type Standing struct {
	Alert
	SentAt time.Time
}

// Kind is the start of the Key, such as "waiting" or "cache".
func (a Alert) Kind() string {
	kind, _, _ := strings.Cut(a.Key, "/")
	return kind
}

// Standing lists those of the Snapshot that has just been stepped, less any that the user has muted
// or paused since. Only the owner may call it.
func (s *Source) Standing(snap *state.Snapshot, now time.Time) (standing []Standing) {
	d := &s.dispatcher
	if s.needs.Notifier == nil || now.Before(d.PausedUntil) {
		return nil
	}
	for _, a := range Holding(snap, s.needs.Settings.Config(), now) {
		sending, sent := d.Sent[a.Key]
		if _, muted := d.Muted[a.Session]; sent && !muted {
			standing = append(standing, Standing{Alert: a, SentAt: sending.At})
		}
	}
	return standing
}
