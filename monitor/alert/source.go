package alert

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const note = "alerts"

// Needs is what the Source is given.
type Needs struct {
	Settings *settings.Source
	Paths    config.Paths
	// Notifier is nil for a monitor that sends no alerts. It must not block.
	Notifier Notifier
}

// Source sends the notifications, and keeps what is muted and paused.
type Source struct {
	host       *engine.Host
	needs      Needs
	dispatcher Dispatcher
	loading    *engine.Job
	saving     *engine.Job
	// unsaved is set from a change of the dispatcher's History until a save of it has begun.
	unsaved bool
}

// NewSource has yet to recall what earlier runs have sent.
func NewSource(host *engine.Host, needs Needs) *Source {
	s := &Source{host: host, needs: needs, saving: host.NewJob(engine.Schedule{})}
	s.loading = host.NewJob(engine.Schedule{AtStart: true, Awaited: true, Essential: true})
	engine.Handle(host, state.Mute, s.mute)
	engine.Handle(host, state.Pause, s.pause)
	engine.Handle(host, state.RecentAlerts, s.recent)
	host.OnClose(func() {
		if s.unsaved {
			needs.Paths.Remember(note, s.dispatcher.History)
		}
	})
	return s
}

// Step marks what is muted and paused, and sends what is new.
func (s *Source) Step(now time.Time, snap *state.Snapshot) {
	if s.loading.Due(now) {
		s.loading.Start(now, s.load)
	}
	if !s.loading.Ran() {
		return
	}
	for i := range snap.Sessions {
		_, snap.Sessions[i].Muted = s.dispatcher.Muted[snap.Sessions[i].ID]
	}
	if now.Before(s.dispatcher.PausedUntil) {
		snap.PausedUntil = s.dispatcher.PausedUntil
		s.host.WakeAt(snap.PausedUntil)
	}
	if s.needs.Notifier != nil {
		c := s.needs.Settings.Config()
		dueAt, changed := s.dispatcher.Dispatch(Holding(snap, c, now), c.Alerts.MergeWithin.Duration, now, s.needs.Notifier)
		s.host.WakeAt(dueAt)
		s.unsaved = s.unsaved || changed
	}
	if s.unsaved {
		s.saving.Want()
	}
	if s.saving.Due(now) {
		s.unsaved = false
		s.saving.Start(now, s.save())
	}
}

func (s *Source) load(context.Context) (func(), error) {
	var history History
	s.needs.Paths.Recall(note, &history)
	return func() { s.dispatcher.History = history }, nil
}

func (s *Source) save() engine.Work {
	history := s.dispatcher.History
	history.Sent = maps.Clone(history.Sent)
	history.Muted = maps.Clone(history.Muted)
	return func(context.Context) (func(), error) {
		s.needs.Paths.Remember(note, history)
		return nil, nil
	}
}

func (s *Source) recent(ctx context.Context, _ state.None) (recent []state.RecentAlert, err error) {
	snap, err := s.host.Current(ctx)
	if err != nil {
		return nil, err
	}
	holding := Holding(snap, s.needs.Settings.Config(), s.host.Now())
	isLive := func(id string) bool { return snap.Session(id) != nil }
	err = s.host.Do(func() { recent = s.dispatcher.Recent(holding, isLive) })
	return recent, err
}

func (s *Source) mute(ctx context.Context, order state.Muting) (state.None, error) {
	return state.None{}, s.change(ctx, func(snap *state.Snapshot) {
		isLive := func(id string) bool { return snap.Session(id) != nil }
		s.dispatcher.Mute(order, isLive, s.host.Now())
	})
}

func (s *Source) pause(ctx context.Context, span state.PauseSpan) (until time.Time, err error) {
	switch now := s.host.Now(); span {
	case state.PauseHour:
		until = now.Add(time.Hour)
	case state.PauseTomorrow:
		until = clock.Midnight(now, 1)
	case state.Resume:
	default:
		return until, fmt.Errorf("cannot pause for %q", span)
	}
	return until, s.change(ctx, func(*state.Snapshot) { s.dispatcher.PausedUntil = until })
}

// change has the owner change the History, once that has been loaded.
func (s *Source) change(ctx context.Context, apply func(*state.Snapshot)) error {
	snap, err := s.host.Current(ctx)
	if err != nil {
		return err
	}
	return s.host.Do(func() {
		apply(snap)
		s.unsaved = true
	})
}
