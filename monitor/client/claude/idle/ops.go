package idle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/bridge"
	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// reach finds a live session. unable says why it takes no orders, if it does not.
func (s *Source) reach(ctx context.Context, ref state.SessionRef) (live *state.Session, unable string, err error) {
	live, _, err = s.needs.Sessions.Open(ctx, ref)
	if err != nil {
		return nil, "", err
	}
	snap, err := s.needs.Bridge.Fresh(ctx)
	if err != nil {
		return nil, "", err
	}
	connection := snap.Account(live.Account).Connection
	live = cmp.Or(snap.Session(live.ID), live)
	return live, words.CannotAct(live.Obstacle(connection), connection), nil
}

// warm renews a cache at the user's word, so the plan's limits and the bounds on keeping warm do not apply.
func (s *Source) warm(ctx context.Context, ref state.SessionRef) (string, error) {
	live, unable, err := s.reach(ctx, ref)
	if err != nil {
		return "", err
	}
	if unable != "" {
		return "", errors.New(unable)
	}
	if _, err := s.check(ctx); err != nil {
		return "", fmt.Errorf("earlier renewals could not be checked: %w", err)
	}
	before, _, err := s.look(ctx, live.ID)
	if err != nil {
		return "", err
	}
	if hindrance := before.HindersRenewal(); hindrance != "" {
		return "", errors.New("not kept warm: " + words.Hindrance(hindrance))
	}
	if err := s.send(ctx, before, bridge.Warm); err != nil {
		return "", fmt.Errorf("not kept warm: %w", err)
	}

	after, _, err := s.look(ctx, live.ID)
	if err != nil {
		return "", err
	}
	cost := words.When(after.LastUSD > 0, ", for "+words.USD(after.LastUSD))
	if after.Missed {
		return "", errors.New("the renewal did not find the cache and wrote it again" + cost +
			", so keeping warm has stopped for this account; `pitwall when-idle --try-again` lifts the stop")
	}
	return words.SessionName(live) + " stays warm until " + words.Clock(after.Cache.ExpiresAt, after.Now) + cost + ".", nil
}

func (s *Source) choose(ctx context.Context, order state.IdleOrder) (string, error) {
	isReset := order.Choice == state.IdleDefault && order.Session != nil
	if !slices.Contains(state.IdleChoices, order.Choice) && !isReset {
		return "", fmt.Errorf("there is no choice called %q: choose warn, keep-warm or compact, or for one session default", order.Choice)
	}
	if order.Session == nil {
		err := s.setDefault(ctx, order)
		return s.promise("a session's cache", order.Choice), err
	}

	live, unable, err := s.reach(ctx, *order.Session)
	if err != nil {
		return "", err
	}
	if live.Headless && !live.Traits.NoMod {
		unable = words.Hindrance(state.HindranceHeadless)
	}
	if unable != "" && (acts(order.Choice) || live.Traits.NoMod) {
		return "", errors.New(unable)
	}
	made, err := s.remember(ctx, live.ID, order.Choice)
	if err != nil {
		return "", fmt.Errorf("the choice could not be saved: %w", err)
	}
	holds, _ := made.of(live.ID, s.needs.Settings.Config())
	return s.promise("the cache of "+words.SessionName(live), holds), nil
}

// setDefault sets the choice last, so that it never acts on other settings than those that it comes with.
func (s *Source) setDefault(ctx context.Context, order state.IdleOrder) error {
	for _, change := range append(order.With, state.Change{Key: "cache.when_idle", Value: string(order.Choice)}) {
		if _, err := state.Set.Call(ctx, s.host.Backend(), change); err != nil {
			return err
		}
	}
	return nil
}

func acts(choice state.IdleChoice) bool {
	return choice == state.IdleKeepWarm || choice == state.IdleCompact
}

// remember saves a session's choice, and then applies it.
func (s *Source) remember(ctx context.Context, session string, chosen state.IdleChoice) (choices, error) {
	snap, err := s.host.Current(ctx)
	if err != nil {
		return choices{}, err
	}
	s.choosing.Lock()
	defer s.choosing.Unlock()
	next := loadChoices(s.needs.Paths).with(session, choice{Choice: chosen, At: s.host.Now()}, snap)
	if err := next.save(s.needs.Paths); err != nil {
		return choices{}, err
	}
	return next, s.host.Do(func() { s.choices = next })
}

// promise says what will be done about a cache.
func (s *Source) promise(subject string, chosen state.IdleChoice) string {
	settings := s.needs.Settings.Config().Cache
	effect := words.IdleEffect(chosen, settings.KeepWarmFor.Duration, state.IdleChoice(settings.AfterKeepWarm))
	return "Before " + subject + " goes cold, Pitwall " + effect + "." + words.When(!s.needs.Resident, " "+words.IdleNeedsTray)
}

func (s *Source) report(ctx context.Context, _ state.None) (report state.IdleReport, err error) {
	settings := s.needs.Settings.Config().Cache
	report = state.IdleReport{
		Choice: state.IdleChoice(settings.WhenIdle), KeepWarmFor: settings.KeepWarmFor.Duration, Ending: state.IdleChoice(settings.AfterKeepWarm),
		Acting: s.needs.Resident, Since: clock.Midnight(s.host.Now(), 1-state.IdleDays),
	}
	if report.Outcome, err = s.needs.History.IdleOutcome(ctx, report.Since); err != nil {
		return report, err
	}
	report.Misses, err = s.check(ctx)
	return report, err
}
