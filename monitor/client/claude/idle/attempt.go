package idle

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/cache"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/bridge"
	"github.com/pitwall-tray/pitwall/monitor/panics"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// settleTime is how long the files may take to show what an attempt has done.
const settleTime = 5 * time.Second

// An attempt is the one try that a deadline of a cache gets.
type attempt struct {
	deadline time.Time
	running  bool
	endedAt  time.Time
	failure  string
}

func (a *attempt) isSettling(now time.Time) bool {
	return a.failure == "" && now.Sub(a.endedAt).Abs() < settleTime
}

// errNotDue ends an attempt that a second look has called off. It has used nothing up.
var errNotDue = errors.New("it is no longer due")

// start begins an attempt beside the owner.
func (s *Source) start(found standing) {
	a := &attempt{deadline: found.Cache.ExpiresAt, running: true}
	s.attempts[found.id] = a
	s.host.Go(func(ctx context.Context) {
		err := panics.Catch(ctx, func() error { return s.carryOut(ctx, found.id, a.deadline) })
		s.host.Post(func() {
			a.running = false
			a.endedAt = s.host.Now()
			if errors.Is(err, errNotDue) {
				delete(s.attempts, found.id)
			} else if err != nil {
				a.failure = redact.Line(err.Error(), 300)
			}
		})
	})
}

// carryOut decides once more on all that is on the disk, claims the deadline, and only then acts.
func (s *Source) carryOut(ctx context.Context, id string, deadline time.Time) error {
	if _, err := s.check(ctx); err != nil {
		return fmt.Errorf("earlier renewals could not be checked: %w", err)
	}
	found, isLive, err := s.look(ctx, id)
	if err != nil {
		return err
	}
	var decision cache.Decision
	if err := s.host.Do(func() { decision = s.decide(found.Situation) }); err != nil {
		return err
	}
	if !isLive || decision.Do == state.IdleWarn || !found.Cache.ExpiresAt.Equal(deadline) {
		return errNotDue
	}

	if err := s.needs.Folder.Claim(id, deadline); errors.Is(err, bridge.ErrClaimed) {
		return errors.New(words.Hindrance(state.HindranceTried))
	} else if err != nil {
		return fmt.Errorf("the attempt could not be noted: %w", err)
	}
	kind := bridge.Warm
	if decision.Do == state.IdleCompact {
		kind = bridge.CompactIdle
	}
	err = s.send(ctx, found, kind)
	slog.Info("acted on an idle cache", "session", id, "action", decision.Do, "error", err)
	return err
}

// look gives a session as its files have it now. The owner may not call it.
func (s *Source) look(ctx context.Context, id string) (found standing, isLive bool, err error) {
	if _, err := s.host.Refresh(ctx); err != nil {
		return found, false, err
	}
	err = s.host.Do(func() { found, isLive = s.standings[id] })
	return found, isLive, err
}

// send has the mod act while the cache is still warm or never, and takes in what came of that.
func (s *Source) send(ctx context.Context, found standing, kind bridge.Kind) error {
	// The wall clock is read first, so that a sleep between the two readings only makes the order expire sooner.
	wallClock := time.Now().Round(0)
	left := found.Cache.ExpiresAt.Sub(s.host.Now()) - cache.Margin/2
	order := bridge.Order{Kind: kind, SeenUntil: found.seenUntil, ExpiresAt: wallClock.Add(left)}
	_, err := s.needs.Folder.Send(ctx, found.id, order, func() bool { return s.host.Latest().Session(found.id) != nil })
	if err != nil {
		return err
	}
	if _, err := s.check(ctx); err != nil {
		slog.Warn("cannot check a renewal yet", "error", err)
	}
	_, err = s.host.Refresh(ctx)
	return err
}
