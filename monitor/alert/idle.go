package alert

import (
	"fmt"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// idleAlerts tell of the two things that Pitwall does by itself which outlast a pause: a compaction, and
// the end of keeping warm for an account. A renewal only shows on its session's row.
func idleAlerts(snap *state.Snapshot, _ *config.Config, now time.Time) (alerts []Alert) {
	for i := range snap.Sessions {
		s := &snap.Sessions[i]
		if at := s.WhenIdle.CompactedAt; !at.IsZero() {
			a := newSessionAlert(s, "compacted", at.UnixMilli())
			a.Buttons = nil // Several can then share one notification.
			a.Title = sessionName(snap, s) + " was compacted"
			a.Body = words.Capital(words.IdleDone(s.WhenIdle)) + ", before its cache went cold."
			alerts = append(alerts, a)
		}
		if miss := s.WhenIdle.Miss; miss != nil {
			alerts = append(alerts, Alert{
				Key:   fmt.Sprint("warm-miss/", miss.Account, "/", miss.At.UnixMilli()),
				Title: words.WarmStopped, Body: words.WarmMiss(*miss, now),
				View:    state.View{Tab: state.TabUsage},
				Buttons: []state.Button{state.TryWarmAgain.Button("Try again", state.None{})},
			})
		}
	}
	return alerts
}
