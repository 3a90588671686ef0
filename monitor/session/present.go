package session

import (
	"cmp"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/cache"
	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	largeWindow = 1_000_000
	// quietAfter is how long a transcript alone keeps a session live, unless its cache lasts longer.
	quietAfter = 10 * time.Minute
	// horizon is the longest that a transcript alone keeps a session live.
	horizon = time.Hour + quietAfter
	// sideLifetime is the cache lifetime that compactions and forks ask for.
	sideLifetime = 5 * time.Minute
)

// Inputs are what Present needs beside a session's own files.
type Inputs struct {
	Live bool
	// Entry is zero for a session that is not in the registry.
	Entry client.Entry
	// Elsewhere names the place of a session whose pids are not this machine's.
	Elsewhere string
	Reported  client.Reported
	// ProjectRoot is the main folder of the repository that it works in.
	ProjectRoot string
	// WindowCap is the size to which the user has shrunk the window, or 0.
	WindowCap int64
	Settings  *config.Config
	Prices    *price.List
}

// liveUntil is when a session that only its transcript speaks for is taken to have ended.
func (v *View) liveUntil(entry client.Entry) time.Time {
	last := entry.StateSince
	if !v.left {
		cacheEnd := v.cache.warmedAt.Add(v.cache.lifetime)
		last = later(last, later(v.activeAt, cacheEnd))
	}
	return last.Add(quietAfter)
}

// startedAt is when the process that runs the session began.
func (v *View) startedAt(entry client.Entry) time.Time {
	return cmp.Or(entry.StartedAt, v.session.StartedAt)
}

// Present gives the session as it stands at now, less its costs, and the time at which that
// changes by itself.
func (v *View) Present(in Inputs, now time.Time) (s state.Session, next time.Time) {
	s = v.session
	v.presentProcess(&s, in)
	s.OwnCostUSD = cmp.Or(in.Reported.OwnCostUSD, s.OwnCostUSD)
	if !in.Reported.At.Before(v.cache.warmedAt) {
		s.Effort = cmp.Or(in.Reported.Effort, s.Effort)
	}
	v.presentWork(&s, in)

	model := v.nextModel(in.Reported)
	if model.class.Model != "" {
		s.Model = new(label(model.class.Model))
	}
	v.presentContext(&s, in, model)
	next = v.presentCache(&s, in, model, now)
	v.presentSideRequest(&s, in, now)
	v.presentNeed(&s, in, now)
	if asksAt := v.presentMayAsk(&s, in, now); next.IsZero() {
		next = asksAt
	}
	return s, next
}

// presentProcess lets the registry's entry outrank the transcript.
func (v *View) presentProcess(s *state.Session, in Inputs) {
	entry := in.Entry
	s.Cwd = cmp.Or(entry.Cwd, s.Cwd)
	s.Project = words.Project(cmp.Or(in.ProjectRoot, s.Cwd))
	if folder := words.Project(s.Cwd); folder != s.Project {
		s.Subfolder = folder
	}
	s.Title = cmp.Or(label(entry.Name), s.Title)
	s.Version = cmp.Or(label(entry.Version), s.Version)
	s.StartedAt = v.startedAt(entry)
	s.Elsewhere = in.Elsewhere
	s.Tmux = entry.Tmux
	if !entry.Exists() {
		return
	}
	s.Headless = entry.Headless
	if in.Elsewhere == "" && entry.OwnPID() > 0 {
		s.PID = &entry.PID
	}
}

func (v *View) presentWork(s *state.Session, in Inputs) {
	entry := in.Entry
	// What began before this process cannot be running, and nothing runs while it says that it is idle.
	overBefore := entry.StartedAt
	if entry.State == state.Idle {
		overBefore = later(overBefore, entry.StateSince)
	}
	isOver := func(activeAt time.Time) bool { return !in.Live || activeAt.Before(overBefore) }

	working := false
	for _, a := range v.agents {
		if a.State == state.AgentRunning && isOver(a.activeAt) {
			a.end(cmp.Or(a.outcome, state.AgentStopped), a.activeAt)
		}
		working = working || a.State == state.AgentRunning
		s.Agents = append(s.Agents, a.Agent)
	}
	s.Shells = slices.DeleteFunc(slices.Clone(s.Shells), func(shell state.BackgroundCommand) bool {
		return !in.Live || shell.StartedAt.Before(entry.StartedAt)
	})
	inTurn := s.Turn.Number > 0 && s.Turn.EndedAt.IsZero()
	if inTurn && isOver(v.activeAt) {
		s.Turn.EndedAt = later(v.activeAt, s.Turn.StartedAt)
		s.Running = nil
		inTurn = false
	}

	s.StateSince = v.activeAt
	switch {
	case !in.Live:
		s.State = state.Ended
	case entry.State != "":
		s.State = entry.State
		s.StateSince = cmp.Or(entry.StateSince, v.activeAt)
	case inTurn && v.asking:
		s.State = state.Waiting
		s.WaitingFor = "input needed"
	case inTurn || working:
		s.State = state.Busy
		s.StateSince = s.Turn.StartedAt
	default:
		s.State = state.Idle
	}
	if s.State == state.Waiting {
		s.WaitingFor = cmp.Or(s.WaitingFor, label(entry.WaitingFor))
	}
}

// modelChoice is the model of a session's next request.
type modelChoice struct {
	class price.Class
	// requested is the id that it will be asked for by.
	requested string
	// switchedAt is set when it is another than that of the last response.
	switchedAt time.Time
}

func (v *View) nextModel(reported client.Reported) modelChoice {
	next, chosenAt := v.cache.nextModel, v.cache.nextModelAt
	if reported.Model != "" && reported.At.After(later(chosenAt, v.cache.warmedAt)) {
		next = reported.Model
		chosenAt = reported.At
	}
	if v.last == nil {
		return modelChoice{class: price.Class{Model: next}, requested: next}
	}
	class := price.ClassOf(v.last)
	requested := cmp.Or(v.last.RequestedModel, v.last.Model)
	same := func(model string) bool { return next == model || price.Canonical(next) == price.Canonical(model) }
	if next == "" || same(requested) || same(class.Model) {
		return modelChoice{class: class, requested: cmp.Or(next, requested)}
	}
	return modelChoice{class: price.Class{Model: next, Region: class.Region}, requested: next, switchedAt: chosenAt}
}

func (v *View) presentContext(s *state.Session, in Inputs, model modelChoice) {
	if !v.cache.compactedAt.IsZero() {
		s.ContextTokens = nil
		if v.cache.compactedTo > 0 {
			s.ContextTokens = new(v.cache.compactedTo)
		}
	}
	s.ContextLevel = state.Fine
	s.CompactsAt = in.Settings.Context.CompactsAt
	window := cmp.Or(in.Reported.Window, v.window, v.listedWindow(in.Prices, model))
	if window == 0 {
		return
	}
	// A conversation that is larger than the cap shows that the cap does not hold for it.
	if in.WindowCap > 0 && (s.ContextTokens == nil || *s.ContextTokens <= in.WindowCap) {
		window = min(window, in.WindowCap)
	}
	s.ContextWindow = &window
	clientsOwn := cmp.Or(in.Reported.CompactsAt, v.Main.Client.CompactsAt(window))
	s.CompactsAt = min(cmp.Or(s.CompactsAt, clientsOwn), clientsOwn)
	switch {
	case s.ContextTokens == nil:
	case *s.ContextTokens*10 > window*8:
		s.ContextLevel = state.Critical
	case *s.ContextTokens*2 >= window:
		s.ContextLevel = state.Caution
	}
}

// listedWindow is the model's window by the price list, or 0 for one that is not on it.
func (v *View) listedWindow(prices *price.List, model modelChoice) int64 {
	if model.class.Model == "" {
		return 0
	}
	window := cmp.Or(prices.Window(model.requested), prices.Window(model.class.Model))
	// A model's large window is an option that not every version records.
	hasOutgrownIt := v.last != nil && model.class.Model == v.last.Model && v.last.LastPass().Prompt() > window
	if window > 0 && hasOutgrownIt {
		return max(window, largeWindow)
	}
	return window
}

func (v *View) presentCache(s *state.Session, in Inputs, model modelChoice, now time.Time) (next time.Time) {
	facts := v.cache
	if facts.lifetime == 0 {
		s.Cache = state.Cache{Phase: state.CacheNone}
		return next
	}
	expiresAt, lifetime := v.countdown(in.Reported)
	s.Cache, next = cache.At(now, expiresAt, lifetime, in.Settings.Cache)
	s.Cache.RequestedAt = facts.warmedAt
	s.Cache.Fast = model.class.Fast
	switch {
	case !facts.compactedAt.IsZero():
		s.Cache = cache.Cold(s.Cache, state.CauseCompaction, facts.compactedAt)
	case !model.switchedAt.IsZero():
		s.Cache = cache.Cold(s.Cache, state.CauseModel, model.switchedAt)
	}
	var tokens int64
	if s.ContextTokens != nil {
		tokens = *s.ContextTokens
		conversation := cache.Conversation{Class: model.class, Context: tokens, Lifetime: facts.lifetime}
		if v.last != nil {
			conversation.Reply = v.last.LastPass().Output
		}
		s.Cache = conversation.Priced(s.Cache, in.Prices)
	}
	s.Cache.ShortAt = facts.shortAt
	s.Cache.WorthAlert = !s.Headless && cache.WorthAlert(s.Cache, tokens, in.Prices, in.Settings.Cache)
	s.Cache.Renewing = facts.asking && s.State == state.Busy && s.Turn.EndedAt.IsZero()
	if s.Cache.Phase == state.CacheCold {
		return time.Time{}
	}
	return next
}

// countdown gives the end of the cache and the lifetime that it runs on, after the forks since the last
// response. A fork that reads the cache restarts it. One that has to write it gets only what it asks for.
func (v *View) countdown(reported client.Reported) (expiresAt time.Time, lifetime time.Duration) {
	lifetime = v.cache.lifetime
	expiresAt = v.cache.warmedAt.Add(lifetime)
	isBrief := reported.ForksDoubted
	for _, fork := range reported.Side {
		if !fork.IsFork() || !fork.At.After(v.cache.warmedAt) || !v.answeredLast(fork.Model) {
			continue
		}
		isBrief = isBrief || client.MissedCache(fork.Tokens)
		renewedFor := v.cache.lifetime
		if isBrief {
			renewedFor = sideLifetime
		}
		if renewedUntil := fork.At.Add(renewedFor); renewedUntil.After(expiresAt) {
			expiresAt = renewedUntil
			lifetime = renewedFor
		}
	}
	return expiresAt, lifetime
}

// answeredLast reports whether that model gave the last response, and so has the conversation in its cache.
func (v *View) answeredLast(model string) bool {
	return v.last != nil && slices.ContainsFunc([]string{v.last.Model, v.last.RequestedModel}, func(id string) bool {
		return price.Canonical(id) == price.Canonical(model)
	})
}

// presentSideRequest prices a compaction or a fork that goes to another model than the next request.
// That model's cache is counted on only while it holds the whole conversation.
func (v *View) presentSideRequest(s *state.Session, in Inputs, now time.Time) {
	model := in.Reported.SideModel
	if model == "" || s.ContextTokens == nil || v.last == nil {
		return
	}
	expiresAt, _ := v.countdown(in.Reported)
	s.Cache.SideWarm = v.answeredLast(model) && now.Before(expiresAt) && v.cache.compactedAt.IsZero()
	if s.Cache.SideWarm {
		s.Cache.SideUSD = in.Prices.Estimate(price.ClassOf(v.last), state.Tokens{CacheRead: *s.ContextTokens})
	} else {
		s.Cache.SideUSD = in.Prices.Rewrite(price.Class{Model: model}, *s.ContextTokens, sideLifetime)
	}
}
