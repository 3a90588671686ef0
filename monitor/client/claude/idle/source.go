package idle

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/cache"
	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/bridge"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Needs is what the Source is given.
type Needs struct {
	Settings *settings.Source
	Bridge   *bridge.Source
	Folder   bridge.Folder
	Sessions *session.Source
	History  *ledger.Source
	Paths    config.Paths
	// Resident is set for the tray, and not for a command or a monitor that only watches.
	Resident bool
	Demo     bool
}

// Source gives each session its WhenIdle, and in the tray carries out what cache.Decide says.
//
// It keeps little of its own, so a restart loses nothing. What has been done in a pause is in the mod's
// report, a deadline that has been acted on has a claim on disk, and a renewal that did not hold is found
// in the ledger. While it sees to a cache it marks that as renewing, which keeps the warning back.
type Source struct {
	host  *engine.Host
	needs Needs

	// choosing is held while the choices are changed.
	choosing sync.Mutex
	choices  choices
	// attempts has each session's latest.
	attempts map[string]*attempt
	// standings are the sessions as of the last step, for the Ops and the attempts.
	standings map[string]standing

	checking *engine.Job
	// judging is held while an account's Trust is read and changed.
	judging sync.Mutex
	// renewed has, for each session that is being kept warm, the last request that it made itself.
	renewed map[string]time.Time
}

// A standing is a live session as of one step, and what would be done about it.
type standing struct {
	cache.Situation
	id, account string
	// seenUntil is the latest thing that the session is known to have done.
	seenUntil time.Time
}

// NewSource reads the sessions' own choices.
func NewSource(host *engine.Host, needs Needs) *Source {
	s := &Source{
		host: host, needs: needs, choices: loadChoices(needs.Paths),
		attempts: map[string]*attempt{}, renewed: map[string]time.Time{},
		checking: host.NewJob(engine.Schedule{Awaited: true}),
	}
	engine.Handle(host, state.Warm, s.warm)
	engine.Handle(host, state.SetWhenIdle, s.choose)
	engine.Handle(host, state.TryWarmAgain, s.tryAgain)
	engine.Handle(host, state.IdleStatus, s.report)
	return s
}

// Step says what holds for each session, and starts what is due.
func (s *Source) Step(now time.Time, snap *state.Snapshot) {
	s.standings = make(map[string]standing, len(snap.Sessions))
	for i := range snap.Sessions {
		live := &snap.Sessions[i]
		if live.Traits.NoMod {
			continue
		}
		standing := s.assess(now, snap, live)
		s.standings[live.ID] = standing
		s.stepSession(standing, live)
		live.WhenIdle.CanWarm = standing.HindersRenewal() == "" && !live.Cache.Renewing
		s.watchForMiss(live)
	}
	maps.DeleteFunc(s.attempts, func(id string, a *attempt) bool { return !a.running && snap.Session(id) == nil })
	maps.DeleteFunc(s.renewed, func(id string, _ time.Time) bool {
		hasEnded := snap.Session(id) == nil
		if hasEnded {
			s.checking.Want()
		}
		return hasEnded
	})
	if s.checking.Due(now) {
		s.checking.Start(now, func(ctx context.Context) (func(), error) {
			_, err := s.check(ctx) // If it fails, the check before the next renewal finds the miss.
			return nil, err
		})
	}
}

// assess fills in what has been done for a session, and gathers what the decision needs.
func (s *Source) assess(now time.Time, snap *state.Snapshot, live *state.Session) standing {
	current := s.needs.Settings.Current()
	idle := &live.WhenIdle
	idle.Choice, idle.Own = s.choices.of(live.ID, current.Config)
	idle.Miss = s.needs.Bridge.Miss(live.Account)
	found := standing{
		id: live.ID, account: live.Account,
		seenUntil: slices.MaxFunc([]time.Time{live.Cache.RequestedAt, live.Turn.EndedAt, live.StateSince}, time.Time.Compare),
		Situation: cache.Situation{
			Now: now, Choice: idle.Choice, Settings: current.Config.Cache, Cache: live.Cache, State: live.State,
			Headless: live.Headless, Connected: live.Link.Level == state.ConnectMod, Missed: idle.Miss != nil,
		},
	}
	report := s.needs.Bridge.Report(live.ID, live.StartedAt)
	if report == nil {
		return found
	}
	found.Plan = planOf(snap, live.Account, report)
	for _, request := range report.Side() {
		if request.At.After(found.seenUntil) {
			found.seenUntil = request.At
		}
		if request.At.After(live.Cache.RequestedAt) {
			found.count(request, idle, current.Prices())
		}
	}
	return found
}

// count adds one side request of the present pause.
func (found *standing) count(request client.SideRequest, idle *state.WhenIdle, prices *price.List) {
	switch request.Kind {
	case client.SideWarm:
		idle.Renewals++
	case client.SideIdleCompaction:
		idle.CompactedAt = request.At
	default:
		return
	}
	if usd := prices.Estimate(price.Class{Model: request.Model}, request.Tokens); usd != nil {
		found.LastUSD = *usd
		found.SpentUSD += *usd
		idle.SpentUSD = new(found.SpentUSD)
	}
}

func planOf(snap *state.Snapshot, account string, report *bridge.Report) cache.Plan {
	plan := cache.Plan{Answered: !report.RespondedAt.IsZero()}
	plan.AskedLifetime, _ = time.ParseDuration(report.AskedLifetime) // It is 0 if none was asked for.
	plan.Subscribed = slices.ContainsFunc(report.Limits, func(limit bridge.Limit) bool { return limit.Window.OfSubscription() })
	for _, limit := range snap.Limits {
		if limit.Account == account {
			plan.Limits = append(plan.Limits, limit)
		}
	}
	for i := range snap.Sessions {
		if other := &snap.Sessions[i]; other.Account == account && other.Turn.RespondedAt.After(plan.UsedAt) {
			plan.UsedAt = other.Turn.RespondedAt
		}
	}
	return plan
}

// decide is cache.Decide, with the hindrances that lie in Pitwall itself. Only the owner may call it.
func (s *Source) decide(situation cache.Situation) cache.Decision {
	decision := cache.Decide(situation)
	switch {
	case decision.Do == state.IdleWarn:
		return decision
	case s.needs.Settings.Current().Mistaken || s.choices.unreadable: // The user may have been switching it off.
		return cache.Decision{Do: state.IdleWarn, Hindrance: state.HindranceSettings}
	case !s.needs.Resident:
		return cache.Decision{Do: state.IdleWarn, Hindrance: state.HindranceNoTray}
	default:
		return decision
	}
}

// stepSession starts an attempt if one is due, or says why it does not.
func (s *Source) stepSession(found standing, live *state.Session) {
	last := s.attempts[live.ID]
	if last != nil && last.running {
		live.Cache.Renewing = true
		return
	}
	if !s.needs.Bridge.Ready() { // Until then a cache that a fork has renewed would seem to be expiring.
		live.Cache.Renewing = live.Cache.Warm()
		return
	}
	found.Tried = last != nil && last.deadline.Equal(live.Cache.ExpiresAt)
	decision := s.decide(found.Situation)
	switch {
	case decision.Do != state.IdleWarn:
		s.start(found)
		live.Cache.Renewing = true
	case decision.Hindrance != state.HindranceTried:
		live.WhenIdle.Hindrance = decision.Hindrance
	case last.isSettling(found.Now):
		live.Cache.Renewing = true
	default:
		live.WhenIdle.Hindrance = decision.Hindrance
		live.WhenIdle.Failure = last.failure
	}
}

// watchForMiss asks for a check once a session that was kept warm has had its next response.
func (s *Source) watchForMiss(live *state.Session) {
	requestedAt, wasRenewed := s.renewed[live.ID]
	if wasRenewed && !requestedAt.Equal(live.Cache.RequestedAt) {
		delete(s.renewed, live.ID)
		s.checking.Want()
	}
	if live.WhenIdle.Renewals > 0 && s.host.Watching() {
		s.renewed[live.ID] = cmp.Or(s.renewed[live.ID], live.Cache.RequestedAt)
	}
}
