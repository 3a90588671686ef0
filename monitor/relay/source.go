// Package relay passes alerts on beyond the screen: to the user's phone through ntfy, and to a program.
package relay

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/alert"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	note = "relayed"
	// lateAfter is how long after its time an alert is still passed on. So neither waking from sleep
	// nor switching a route on sends a burst of old ones.
	lateAfter = 2 * time.Minute
	// timeLimit bounds one try.
	timeLimit = 10 * time.Second
)

// retryAfter has the pause before each further try.
var retryAfter = []time.Duration{2 * time.Second, 8 * time.Second}

// Needs is what the Source is given.
type Needs struct {
	Settings *settings.Source
	Alerts   *alert.Source
	Paths    config.Paths
	Demo     bool
}

// Source passes each alert down each route once.
//
// A route has a Job of its own, so one that hangs delays neither the other nor anything else. What
// falls due while it is busy waits for its next run, and is dropped if it no longer holds by then.
// An alert is noted as relayed before it is sent, so a restart repeats nothing.
type Source struct {
	host   *engine.Host
	needs  Needs
	routes []*route
	saving *engine.Job
	// relayed holds, by route and alert, when each fell due.
	relayed map[string]time.Time
}

// A route is one way out, and how it stands.
type route struct {
	channel
	job *engine.Job
	// failure is that of the last delivery, which went to failedAt. It stands until one succeeds or the setting changes.
	failure  error
	failedAt string
}

// A channel is a kind of route.
type channel struct {
	// key is that of its setting, and address gives the setting's value.
	key     string
	address func(config.Alerts) string
	// dueAt is when an alert is to be passed on, or zero if it is not.
	dueAt func(alert.Standing, *state.Snapshot) time.Time
	send  func(ctx context.Context, address string, message message) error
	// failed and tested are what the user is told.
	failed, tested string
}

// NewSource recalls what earlier runs have passed on.
func NewSource(host *engine.Host, needs Needs) *Source {
	s := &Source{host: host, needs: needs, saving: host.NewJob(engine.Schedule{})}
	for _, c := range []channel{ntfy, command} {
		s.routes = append(s.routes, &route{channel: c, job: host.NewJob(engine.Schedule{})})
	}
	if host.Watching() {
		needs.Paths.Recall(note, &s.relayed)
	}
	engine.Handle(host, state.TestRelay, s.test)
	return s
}

// Step starts what is due, and reports the routes that fail.
func (s *Source) Step(now time.Time, snap *state.Snapshot) {
	for _, r := range s.routes {
		address := r.address(s.needs.Settings.Config().Alerts)
		if address == "" || s.needs.Demo {
			continue
		}
		if r.failure != nil && r.failedAt == address {
			text := r.failed + ": " + redact.Line(r.failure.Error(), 200)
			snap.Problems = append(snap.Problems, state.Problem{Source: r.key, Text: text, Remedy: "Check " + r.key + " in Settings, and press Test."})
		}
		if !r.job.Busy() {
			s.stepRoute(r, address, now, snap)
		}
	}
	if s.saving.Due(now) {
		relayed := maps.Clone(s.relayed)
		s.saving.Start(now, func(context.Context) (func(), error) {
			s.needs.Paths.Remember(note, relayed)
			return nil, nil
		})
	}
}

func (s *Source) stepRoute(r *route, address string, now time.Time, snap *state.Snapshot) {
	due := map[string]message{}
	for _, a := range s.needs.Alerts.Standing(snap, now) {
		at := r.dueAt(a, snap)
		key := r.key + " " + a.Key
		_, done := s.relayed[key]
		switch {
		case done, at.IsZero(), now.Sub(at) > lateAfter:
		case now.Before(at):
			s.host.WakeAt(at)
		default:
			due[key] = newMessage(a, snap, now)
		}
	}
	if len(due) == 0 {
		return
	}
	r.job.WantNow()
	if !r.job.Due(now) {
		return
	}
	s.noteRelayed(slices.Collect(maps.Keys(due)), now)
	messages := slices.SortedFunc(maps.Values(due), func(a, b message) int { return a.At.Compare(b.At) })
	r.job.Start(now, func(ctx context.Context) (func(), error) {
		var failure error
		for _, m := range messages {
			if err := r.deliver(ctx, address, m); err != nil {
				failure = err
			}
		}
		return func() { r.note(address, failure) }, nil
	})
}

func (s *Source) noteRelayed(keys []string, now time.Time) {
	if s.relayed == nil {
		s.relayed = map[string]time.Time{}
	}
	maps.DeleteFunc(s.relayed, func(_ string, at time.Time) bool { return now.Sub(at).Abs() > 2*lateAfter })
	for _, key := range keys {
		s.relayed[key] = now
	}
	s.saving.Want()
}

func (r *route) note(address string, failure error) {
	r.failure = failure
	r.failedAt = address
}

// A finalError is a failure that another try would not mend, or might make worse.
type finalError struct{ error }

// deliver tries a few times.
func (c channel) deliver(ctx context.Context, address string, m message) error {
	err := c.try(ctx, address, m)
	for _, pause := range retryAfter {
		if _, isFinal := errors.AsType[finalError](err); err == nil || isFinal {
			break
		}
		select {
		case <-time.After(pause):
			err = c.try(ctx, address, m)
		case <-ctx.Done():
			return err
		}
	}
	return err
}

func (c channel) try(ctx context.Context, address string, m message) error {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	return c.send(ctx, address, m)
}

// test tries the route whose setting has that key, once.
func (s *Source) test(ctx context.Context, key string) (string, error) {
	at := slices.IndexFunc(s.routes, func(r *route) bool { return r.key == key })
	if at < 0 || s.needs.Demo {
		return "", errors.New("there is nothing to test here; the demo sends no alert anywhere")
	}
	r := s.routes[at]
	if _, err := s.host.Current(ctx); err != nil { // By then the settings have been read.
		return "", err
	}
	address := r.address(s.needs.Settings.Current().Config.Alerts)
	if address == "" {
		return "", errors.New("fill it in first")
	}
	failure := r.try(ctx, address, testMessage(s.host.Now()))
	if failure != nil {
		return "", errors.New(r.failed + ": " + redact.Line(failure.Error(), 200))
	}
	return r.tested, s.host.Do(func() { r.note(address, nil) })
}
