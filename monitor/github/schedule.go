package github

import (
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	restPoll = 5 * time.Minute
	fastPoll = 15 * time.Second
	// freshFor is how long an answer also serves a command or a click.
	freshFor = time.Second
	// After a push, checks that have not appeared are expected for registerWithin, and looked for until lookFor.
	registerWithin, lookFor = 45 * time.Second, 2 * time.Minute
	// runFor bounds fast polling for a check that never ends, such as one that awaits approval.
	runFor = time.Hour
	// openWithin is how long after a push the end of a turn may have brought a pull request.
	openWithin = 30 * time.Minute
	// reserve is the part of the budget that is kept for polls at rest.
	reserve = 25
	// maxFailures is the number of failures in a row at which a command stops watching.
	maxFailures = 5
)

// Pace is how soon an answer is wanted.
type Pace int

// The paces.
const (
	// Resting polls rarely, and fast only while checks run.
	Resting Pace = iota
	Watched
	// Asked is a command or a click.
	Asked
)

// schedule is what decides a branch's next poll.
type schedule struct {
	triedAt time.Time
	// failures counts failed polls in a row, and transient says that the last should end by itself.
	failures  int
	transient bool
	// runningSince is when checks were first seen to run, and is zero when none do.
	runningSince time.Time
	// wanted asks for one early poll.
	wanted bool
}

func (s *schedule) note(was, is *state.Repo, failure *trouble, now time.Time) {
	s.triedAt = now
	s.wanted = false
	if failure != nil {
		s.failures++
		s.transient = failure.transient
		return
	}
	s.failures = 0
	if !is.Running() {
		s.runningSince = time.Time{}
	} else if s.runningSince.IsZero() || was.Commit != is.Commit {
		s.runningSince = now
	}
}

// awaited reports whether a push made within that time has yet to show checks on GitHub.
func (r Route) awaited(found *state.Repo, now time.Time, within time.Duration) bool {
	return now.Sub(r.pushedAt).Abs() < within && (len(found.Checks) == 0 || found.Commit != r.pushed)
}

// lags reports whether GitHub still answers for a commit that a push has replaced.
func (r Route) lags(found *state.Repo) bool {
	ended := found.PR != nil && found.PR.State != "open"
	return !ended && slices.Contains(r.earlier, found.Commit)
}

// Nudge says that a turn has ended, which after a push may have opened a pull request.
func (h *Hub) Nudge(r Route) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if b := h.branches[r.Target]; b != nil && b.Repo.PR == nil && h.now().Sub(r.pushedAt) < openWithin {
		b.wanted = true
	}
}

// Due is when a Route that has a Target should next be polled.
func (h *Hub) Due(r Route, pace Pace, now time.Time) time.Time {
	h.mu.Lock()
	defer h.mu.Unlock()
	b, host := h.entry(r.Target)
	if b.triedAt.IsZero() || b.triedAt.After(now.Add(fastPoll)) { // The clock may have been set back.
		return now
	}
	running := !b.runningSince.IsZero() && b.triedAt.Sub(b.runningSince) < runFor
	wait := restPoll
	switch {
	case pace == Asked:
		wait = freshFor
	case b.wanted && b.failures > 0:
		wait = 0
	case b.failures > 0 && b.transient:
		wait = min(fastPoll<<min(b.failures-1, 8), restPoll)
	case b.failures > 0:
	case b.missed(r, now):
		wait = freshFor
	case pace == Watched || running || b.wanted || r.awaited(&b.Repo, b.triedAt, lookFor):
		wait = fastPoll
	}

	host.mu.Lock()
	defer host.mu.Unlock()
	// Polling fast takes only what polling at rest can spare.
	early := latest(b.triedAt.Add(wait), host.budget.has(now, reserve))
	due := latest(b.triedAt.Add(restPoll), host.budget.has(now, 1))
	if early.Before(due) {
		due = early
	}
	if b.failures > 0 && host.retryAt.Sub(now) <= maxWait {
		due = latest(due, host.retryAt)
	}
	return due
}

// Freshness says whether a Route's result is up to date and, if not, whether asking again is no use:
// there is nothing to ask, or the trouble will not end by itself, or it has gone on for too long.
func (h *Hub) Freshness(r Route) (current, stuck bool) {
	if !r.HasTarget() {
		return false, true
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	b, _ := h.entry(r.Target)
	current = b.failures == 0 && !b.missed(r, h.now())
	worthRetrying := b.live && b.transient && b.failures < maxFailures
	stuck = b.failures > 0 && !worthRetrying
	return current, stuck
}

// missed reports whether there has been a push since the last poll.
func (s *schedule) missed(r Route, now time.Time) bool {
	return r.pushedAt.After(s.triedAt) && !r.pushedAt.After(now)
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
