package github

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
	ghconfig "github.com/cli/go-gh/v2/pkg/config"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/stamp"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// notesFolder holds the Hub's notes, among the others.
	notesFolder = "ci"
	// maxName bounds a name that comes from outside.
	maxName = 200
)

// Notes keeps small values across restarts.
type Notes struct {
	Recall   func(name string, into any)
	Remember func(name string, value any)
}

// Hub asks GitHub about branches, once for each however many working trees share it.
//
// It has no goroutine of its own: Due says when a branch should be polled, and the caller then calls
// Poll. A failed poll keeps the last good answer and adds the reason, and that answer is also saved
// for the next run. Any goroutine may use a Hub; only Route, Poll and LoginsChanged can block.
type Hub struct {
	now   func() time.Time
	gh    func() string
	notes Notes
	// aliases maps an ssh alias to its host.
	aliases sync.Map

	mu       sync.Mutex
	logins   stamp.Stamp
	known    []string
	hosts    map[string]*host
	branches map[Target]*branch
}

// saved is what is kept of a branch, so that a later run can show it when GitHub cannot be reached.
type saved struct {
	Repo state.Repo
	Pull pull
}

type branch struct {
	// serial lets one poll run at a time. The rest is guarded by the Hub's mu.
	serial sync.Mutex
	saved
	schedule
	// live is set once saved comes from this run.
	live bool
	used bool
}

// NewHub returns a Hub that has asked nothing yet. gh gives the path that the user has set for it, if any.
func NewHub(now func() time.Time, gh func() string, notes Notes) *Hub {
	return &Hub{now: now, gh: gh, notes: notes, hosts: map[string]*host{}, branches: map[Target]*branch{}}
}

// LoginsChanged reports whether the user has logged in or out since the last Route.
func (h *Hub) LoginsChanged() bool {
	h.mu.Lock()
	logins := h.logins
	h.mu.Unlock()
	return logins.Stale()
}

func (h *Hub) readLogins() {
	if h.knows(publicHost) && !h.LoginsChanged() {
		return
	}
	logins := stamp.Stamp{}
	logins.Add(ghconfig.ConfigDir(), "hosts.yml", "config.yml")
	known := knownHosts()
	h.mu.Lock()
	hosts := slices.Collect(maps.Values(h.hosts))
	h.mu.Unlock()
	for _, host := range hosts {
		host.forget()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.logins = logins
	h.known = known
	for _, b := range h.branches {
		b.wanted = b.wanted || b.Repo.Trouble != ""
	}
}

// entry gives a Target's branch and host. The caller holds mu.
func (h *Hub) entry(t Target) (*branch, *host) {
	if h.branches[t] == nil {
		h.branches[t] = &branch{}
	}
	if h.hosts[t.Base.Host] == nil {
		h.hosts[t.Base.Host] = newHost(t.Base.Host, h.now)
	}
	h.branches[t].used = true
	return h.branches[t], h.hosts[t.Base.Host]
}

// Prune forgets the branches that nothing has asked about since the last Prune.
func (h *Hub) Prune() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for target, b := range h.branches {
		if !b.used {
			delete(h.branches, target)
		}
		b.used = false
	}
}

// Result is what is known of a Route so far.
func (h *Hub) Result(r Route) state.Repo {
	if !r.HasTarget() {
		return state.Repo{Trouble: r.Trouble}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	b, _ := h.entry(r.Target)
	return b.Repo
}

// Poll asks GitHub about a Route that has a Target, unless that is not Due by the time its turn comes.
func (h *Hub) Poll(ctx context.Context, r Route, pace Pace) {
	h.mu.Lock()
	b, host := h.entry(r.Target)
	h.mu.Unlock()
	b.serial.Lock()
	defer b.serial.Unlock()
	if now := h.now(); h.Due(r, pace, now).After(now) {
		return
	}
	note := fmt.Sprintf("%s/%016x", notesFolder, xxhash.Sum64String(fmt.Sprint(r.Target)))
	was := b.saved // Only a poll writes it.
	if !b.live {
		h.notes.Recall(note, &was)
	}
	retryAt := h.recallRetryAt(host)

	f := fetch{Route: r, host: host, gh: h.gh(), pull: was.Pull}
	found, err := f.run(ctx)
	if ctx.Err() != nil {
		return
	}
	now := h.now()
	is := was
	var failure *trouble
	if errors.As(err, &failure) {
		is.Repo.Trouble = failure.text
	} else {
		is = saved{found, f.pull}
		is.Repo.ReadAt = now
		failure = fillIn(&is, was, f.lost)
		betweenJobs := is.Repo.Expecting && is.Repo.Count(state.CheckPending) == 0
		lags := r.lags(&is.Repo)
		is.Repo.Expecting = betweenJobs || lags || r.awaited(&is.Repo, now, registerWithin)
		if lags && failure == nil && now.Sub(r.pushedAt) > lookFor {
			failure = &trouble{text: "GitHub shows an older commit than the one pushed. If the branch was moved back, run `git fetch`.", transient: true}
			is.Repo.Trouble = failure.text
		}
		if b.live {
			ours := r.concernsUser(&was.Repo, &is.Repo)
			is.Repo.News = news(&was.Repo, &is.Repo, ours, pace == Watched, now)
		}
		// A tray at rest writes nothing: only a first answer or a different one is saved.
		if !b.live || !reflect.DeepEqual(is.content(), was.content()) {
			kept := is.content()
			kept.Repo.ReadAt = is.Repo.ReadAt
			h.notes.Remember(note, kept)
		}
	}
	if is.Repo.Name == "" {
		is.Repo.Name = redact.Line(r.Base.fullName(), maxName)
	}
	h.rememberRetryAt(host, retryAt)

	h.mu.Lock()
	defer h.mu.Unlock()
	b.note(&was.Repo, &is.Repo, failure, now)
	b.saved = is
	b.live = b.live || err == nil
}

// content is a result without what changes from one poll to the next.
func (s saved) content() saved {
	s.Repo.ReadAt = time.Time{}
	s.Repo.Trouble = ""
	s.Repo.News = nil
	s.Repo.Expecting = false
	return s
}

// concernsUser reports whether the latest commit is the user's concern, and not a teammate's push to
// a shared branch.
func (r Route) concernsUser(was, is *state.Repo) bool {
	if is.PR != nil || r.pushed == "" {
		return true
	}
	onlyPulled := was.Commit != r.pushed && finishedBefore(is, r.pushedAt)
	return r.pushed == is.Commit && !onlyPulled
}

// finishedBefore reports whether all checks had ended by then, as for a commit that was only pulled.
func finishedBefore(r *state.Repo, then time.Time) bool {
	return !slices.ContainsFunc(r.Checks, func(c state.Check) bool { return c.EndedAt.IsZero() || c.EndedAt.After(then) })
}

// fillIn takes the parts that GitHub left out from the last result, whose age then stands for the whole.
func fillIn(is *saved, was saved, lost map[part]reason) (failure *trouble) {
	if is.Pull != was.Pull {
		was = saved{}
	}
	for _, what := range []part{partIssue, partThreads, partChecks} {
		why, isLost := lost[what]
		if !isLost {
			continue
		}
		var carried bool
		switch what {
		case partIssue:
			is.Repo.Issue = was.Repo.Issue
		case partThreads:
			is.Repo.Threads = was.Repo.Threads
			carried = len(was.Repo.Threads) > 0
		case partChecks:
			is.Repo.Commit = was.Repo.Commit
			is.Repo.Checks = was.Repo.Checks
			carried = was.Repo.Commit != ""
		}
		if carried {
			is.Repo.ReadAt = was.Repo.ReadAt
		}
		failure = why.trouble("GitHub left out " + string(what))
		is.Repo.Trouble = failure.text
	}
	if _, unchecked := lost[partChecks]; !unchecked {
		return nil // The checks can still be followed.
	}
	return failure
}

// recallRetryAt learns of a wait that GitHub asked of another run, and gives the wait now in force.
func (h *Hub) recallRetryAt(host *host) time.Time {
	var until time.Time
	h.notes.Recall(notesFolder+"/wait-"+host.name, &until)
	host.mu.Lock()
	defer host.mu.Unlock()
	if until.After(host.retryAt) {
		host.retryAt = until
	}
	return host.retryAt
}

func (h *Hub) rememberRetryAt(host *host, before time.Time) {
	host.mu.Lock()
	until := host.retryAt
	host.mu.Unlock()
	if !until.Equal(before) {
		h.notes.Remember(notesFolder+"/wait-"+host.name, until)
	}
}
