package monitor

import (
	"context"
	"fmt"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/alert"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const alertsNote = "alerts"

// alertSource sends the notifications, and keeps what is muted and paused.
type alertSource struct {
	m          *Monitor
	dispatcher alert.Dispatcher
	recalled   bool
}

func newAlertSource(m *Monitor) *alertSource {
	s := &alertSource{m: m}
	handle(m, state.Mute, func(_ context.Context, order state.Muting) (state.None, error) {
		return state.None{}, s.change(func(now time.Time) {
			s.dispatcher.Mute(order, func(id string) bool { return m.sessions.followed[id] != nil }, now)
		})
	})
	handle(m, state.Pause, s.pause)
	return s
}

func (s *alertSource) pause(_ context.Context, span state.PauseSpan) (until time.Time, err error) {
	switch now := s.m.Now(); span {
	case state.PauseHour:
		until = now.Add(time.Hour)
	case state.PauseTomorrow:
		until = words.Midnight(now, 1)
	case state.Resume:
	default:
		return until, fmt.Errorf("cannot pause for %q", span)
	}
	return until, s.change(func(time.Time) { s.dispatcher.PausedUntil = until })
}

func (s *alertSource) change(apply func(now time.Time)) error {
	return s.m.do(func() {
		s.recall()
		apply(s.m.Now())
		s.m.remember(alertsNote, s.dispatcher.Memory)
	})
}

func (s *alertSource) recall() {
	if !s.recalled {
		s.recalled = true
		s.m.recall(alertsNote, &s.dispatcher.Memory)
	}
}

func (s *alertSource) step(now time.Time, snap *state.Snapshot) (next time.Time) {
	s.recall()
	for i := range snap.Sessions {
		_, snap.Sessions[i].Muted = s.dispatcher.Muted[snap.Sessions[i].ID]
	}
	if now.Before(s.dispatcher.PausedUntil) {
		snap.PausedUntil = s.dispatcher.PausedUntil
	}
	if !s.m.resident() || s.m.again {
		return next
	}
	settings := s.m.config()
	next, changed := s.dispatcher.Dispatch(alert.Holding(snap, settings, now), settings.Alerts.MergeWithin.Duration, now, s.m.Shell)
	if changed {
		s.m.remember(alertsNote, s.dispatcher.Memory)
	}
	return sooner(next, snap.PausedUntil)
}
