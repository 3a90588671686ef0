package session

import (
	"cmp"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	// compactionBuffer is what Claude Code keeps free of a window before it compacts.
	compactionBuffer = 33_000
	largeWindow      = 1_000_000
	// quietAfter is how long a transcript alone keeps a session live, unless its cache lasts longer.
	quietAfter = 10 * time.Minute
	// Horizon is the longest that a transcript alone keeps a session live.
	Horizon = time.Hour + quietAfter
)

// Reported is what Claude Code itself says of a live session. Zero values are unknown.
type Reported struct {
	// At is when it said so.
	At time.Time
	// Model is the one that the next request will use.
	Model, Effort      string
	Window, CompactsAt int64
	OwnCostUSD         *float64
}

// Circumstances are what a session's own files do not say.
type Circumstances struct {
	Live bool
	// Entry is zero for a session that is not in the registry.
	Entry     transcript.Entry
	Elsewhere string
	Reported  Reported
	Settings  *config.Config
	Prices    *price.List
}

// LiveUntil is when a session that only its transcript speaks for is taken to have ended.
func (v *View) LiveUntil(entry transcript.Entry) time.Time {
	last := entry.StateSince
	if !v.left {
		last = later(last, later(v.ActiveAt, v.cache.warmedAt.Add(v.cache.lifetime)))
	}
	return last.Add(quietAfter)
}

// Account is the session's config folder.
func (v *View) Account() string { return v.session.Account }

// Present gives the session as it stands at now, less its costs, and the time at which that
// changes by itself.
func (v *View) Present(c Circumstances, now time.Time) (s state.Session, next time.Time) {
	s = v.session
	entry := c.Entry
	s.Cwd, s.Elsewhere, s.Tmux = cmp.Or(entry.Cwd, s.Cwd), c.Elsewhere, entry.Tmux
	s.Project, s.Title = words.Project(s.Cwd), cmp.Or(name(entry.Name), s.Title)
	s.Version, s.StartedAt = cmp.Or(name(entry.Version), s.Version), cmp.Or(entry.StartedAt, s.StartedAt)
	if entry.PID > 0 {
		if s.Headless = entry.Headless; c.Elsewhere == "" {
			s.PID = &entry.PID
		}
	}
	s.OwnCostUSD = cmp.Or(c.Reported.OwnCostUSD, s.OwnCostUSD)
	if !c.Reported.At.Before(v.cache.warmedAt) {
		s.Effort = cmp.Or(c.Reported.Effort, s.Effort)
	}

	v.activity(&s, c)
	class, requested, switchedAt := v.model(c)
	if class.Model != "" {
		s.Model = new(name(class.Model))
	}
	v.context(&s, c, requested)
	s.Cache, next = v.presentCache(&s, c, class, switchedAt, now)
	return s, next
}

func (v *View) activity(s *state.Session, c Circumstances) {
	entry := c.Entry
	// What began before this process cannot be running, and nothing runs while it says it is idle.
	over := entry.StartedAt
	if entry.State == state.Idle {
		over = later(over, entry.StateSince)
	}
	working := false
	for _, a := range v.agents {
		if a.State == state.AgentRunning && (!c.Live || a.activeAt.Before(over)) {
			a.end(cmp.Or(a.outcome, state.AgentStopped), a.activeAt)
		}
		working = working || a.State == state.AgentRunning
		s.Agents = append(s.Agents, a.Agent)
	}
	s.Shells = slices.DeleteFunc(slices.Clone(s.Shells), func(shell state.Shell) bool { return !c.Live || shell.StartedAt.Before(entry.StartedAt) })

	open := s.Turn.Number > 0 && s.Turn.EndedAt.IsZero()
	if open && (!c.Live || v.ActiveAt.Before(over)) {
		s.Turn.EndedAt, s.Running, open = later(v.ActiveAt, s.Turn.StartedAt), nil, false
	}
	switch {
	case !c.Live:
		s.State, s.StateSince = state.Ended, v.ActiveAt
	case entry.State != "":
		if s.State, s.StateSince = entry.State, cmp.Or(entry.StateSince, v.ActiveAt); s.State == state.Waiting {
			s.WaitingFor = name(entry.WaitingFor)
		}
	case open || working:
		s.State, s.StateSince = state.Busy, s.Turn.StartedAt
	default:
		s.State, s.StateSince = state.Idle, v.ActiveAt
	}
}

// model gives the class of the next request, the id that it will be asked for by, and the time
// of a switch since the last response.
func (v *View) model(c Circumstances) (class price.Class, requested string, switchedAt time.Time) {
	next, at := v.cache.nextModel, v.cache.nextModelAt
	if c.Reported.Model != "" && c.Reported.At.After(later(at, v.cache.warmedAt)) {
		next, at = c.Reported.Model, c.Reported.At
	}
	if v.last == nil {
		return price.Class{Model: next}, next, switchedAt
	}
	class, requested = price.ClassOf(v.last), cmp.Or(v.last.RequestedModel, v.last.Model)
	same := func(model string) bool { return next == model || price.Canonical(next) == price.Canonical(model) }
	if next == "" || same(requested) || same(class.Model) {
		return class, cmp.Or(next, requested), switchedAt
	}
	return price.Class{Model: next, Region: class.Region}, next, at
}

func (v *View) context(s *state.Session, c Circumstances, requested string) {
	if !v.cache.compactedAt.IsZero() {
		if s.ContextTokens = nil; v.cache.compactedTo > 0 {
			s.ContextTokens = new(v.cache.compactedTo)
		}
	}
	tokens := *cmp.Or(s.ContextTokens, new(int64))
	window := c.Reported.Window
	if window == 0 && s.Model != nil {
		window = cmp.Or(c.Prices.Window(requested), c.Prices.Window(*s.Model))
		// A model's large window is an option that not every version records.
		if window > 0 && v.last != nil && *s.Model == v.last.Model && v.last.Tokens.Prompt() > window {
			window = max(window, largeWindow)
		}
	}
	s.ContextLevel, s.CompactsAt = state.Fine, c.Settings.Context.CompactsAt
	if window == 0 {
		return
	}
	s.ContextWindow = &window
	own := cmp.Or(c.Reported.CompactsAt, max(window-compactionBuffer, 0))
	s.CompactsAt = min(cmp.Or(s.CompactsAt, own), own)
	if tokens*10 > window*8 {
		s.ContextLevel = state.Critical
	} else if tokens*2 >= window {
		s.ContextLevel = state.Caution
	}
}

func (v *View) presentCache(s *state.Session, c Circumstances, class price.Class, switchedAt, now time.Time) (cache state.Cache, next time.Time) {
	facts := v.cache
	if facts.lifetime == 0 {
		return state.Cache{Phase: state.CacheNone}, next
	}
	cache = state.Cache{ExpiresAt: facts.warmedAt.Add(facts.lifetime), Lifetime: facts.lifetime}
	if s.ContextTokens != nil {
		cache.RewriteUSD = c.Prices.Rewrite(class, *s.ContextTokens, facts.lifetime)
		cache.ReadUSD = c.Prices.Estimate(class, state.Tokens{CacheRead: *s.ContextTokens})
	}
	rule := c.Settings.Cache
	lead, floor := rule.ShortLead, rule.ShortFromUSD
	if facts.lifetime >= time.Hour {
		lead, floor = rule.LongLead, rule.LongFromUSD
	}
	cache.WarnAt = cache.ExpiresAt.Add(-lead.Duration)

	cold := func(cause state.Cause, at time.Time) {
		if cache.Phase, cache.Cause = state.CacheCold, cause; at.Before(cache.ExpiresAt) {
			cache.ExpiresAt = at
		}
	}
	switch {
	case !facts.compactedAt.IsZero():
		cold(state.CauseCompaction, facts.compactedAt)
	case !switchedAt.IsZero():
		cold(state.CauseModel, switchedAt)
	case !now.Before(cache.ExpiresAt):
		cold(state.CausePause, now)
	case !now.Before(cache.WarnAt):
		cache.Phase, next = state.CacheExpiring, cache.ExpiresAt
	default:
		cache.Phase, next = state.CacheWarm, cache.WarnAt
	}
	cache.WorthAlert = cache.Phase != state.CacheCold && !s.Headless && *cmp.Or(cache.RewriteUSD, new(float64)) >= floor
	cache.Renewing = facts.asking && s.State == state.Busy && s.Turn.EndedAt.IsZero()
	return cache, next
}
