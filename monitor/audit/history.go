package audit

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A tally adds up moments of one kind. Sessions come one after the other.
type tally struct {
	count, sessions int
	cost
	// example is the latest moment, and session where it was.
	example moment
	session string
	// current is the session that is being added.
	current string
}

func (t *tally) add(session string, m moment) {
	t.count++
	if session != t.current {
		t.sessions++
		t.current = session
	}
	t.cost.add(m.cost)
	if t.count == 1 || !m.at.Before(t.example.at) {
		t.example = m
		t.session = session
	}
}

// repeats tallies moments by their key. Most never come again, so the first of each costs a few bytes.
type repeats struct {
	first   map[uint64]*string
	tallies map[uint64]*tally
}

// add counts the first moment of a key, but gives it no cost: it is the repeats that could be saved.
func (r *repeats) add(session *string, m moment) {
	if r.first == nil {
		r.first = map[uint64]*string{}
		r.tallies = map[uint64]*tally{}
	}
	first, met := r.first[m.key]
	if !met {
		r.first[m.key] = session
		return
	}
	if r.tallies[m.key] == nil {
		r.tallies[m.key] = &tally{}
		r.tallies[m.key].add(*first, moment{})
	}
	r.tallies[m.key].add(*session, m)
}

// history adds up the scans of all sessions, oldest first, and the findings are made from it.
//
// A forked session repeats the records of its parent, so each occurrence has an id and is counted for
// the first session that has it. Of each kind only the sums and the latest example are kept.
type history struct {
	now, from, to time.Time
	// seen holds the id of all that has been counted, which a fork may hold again.
	seen map[uint64]struct{}

	prompts, commands                             repeats
	retries, pastes, cds, gitChecks, hits, pauses tally
	// commandCount is of all commands, and needless of those whose cd led nowhere.
	commandCount, needless int
	limits                 []limit
	// warmUSD is what the rewrites after pauses would have cost as reads.
	warmUSD   float64
	lifetimes lifetimes
	requests  tally
	loaded    map[string]*tally
	called    map[string]bool
}

func newHistory(now time.Time) *history {
	return &history{now: now, seen: map[uint64]struct{}{}, loaded: map[string]*tally{}, called: map[string]bool{}}
}

func (h *history) isNew(id uint64) bool {
	_, met := h.seen[id]
	h.seen[id] = struct{}{}
	return !met
}

func (h *history) add(s *scan) {
	session := new(s.id)
	each := func(moments []moment, add func(moment)) {
		for _, m := range moments {
			if h.isNew(m.id) {
				add(m)
			}
		}
	}
	each(s.prompts, func(m moment) { h.prompts.add(session, m) })
	each(s.retries, func(m moment) { h.retries.add(s.id, m) })
	each(s.pastes, func(m moment) { h.pastes.add(s.id, m) })
	for _, c := range s.commands {
		if h.isNew(c.id) {
			h.addCommand(session, c)
		}
	}
	for _, l := range s.limits {
		if h.isNew(l.id) {
			h.hits.add(s.id, l.moment)
			h.limits = append(h.limits, l)
		}
	}
	for _, r := range s.requests {
		if h.isNew(uint64(r.id)) {
			h.addRequest(s.id, r)
		}
	}
	for server, m := range s.loaded {
		if h.loaded[server] == nil {
			h.loaded[server] = &tally{}
		}
		h.loaded[server].add(s.id, m)
	}
	for server := range s.called {
		h.called[server] = true
	}
}

func (h *history) addCommand(session *string, c command) {
	h.commandCount++
	if c.key != 0 {
		h.commands.add(session, c.moment)
	}
	if m := c.moment; c.checksGit > 0 {
		m.time = time.Duration(float64(m.time) * c.checksGit)
		m.usd *= c.checksGit
		h.gitChecks.add(*session, m)
	}
	if m := c.moment; c.cd.tokens > 0 {
		m.cost = c.cd
		h.cds.add(*session, m)
		if c.needless {
			h.needless++
		}
	}
}

func (h *history) addRequest(session string, r request) {
	isEarliest := !r.at.IsZero() && r.at.Before(h.from)
	if h.from.IsZero() || isEarliest {
		h.from = r.at
	}
	if r.at.After(h.to) {
		h.to = r.at
	}
	h.requests.add(session, moment{at: r.at})
	h.lifetimes.add(r, session)
	if written := r.tokens.Written(); r.cause == state.CausePause && written >= state.AuditRewriteTokens {
		h.warmUSD += float64(written) * r.rates.read
		rewrite := r.rates.of(state.Tokens{CacheWrite5m: r.tokens.CacheWrite5m, CacheWrite1h: r.tokens.CacheWrite1h})
		h.pauses.add(session, moment{at: r.at, quote: auditPause(r.gap, written, r.after), cost: rewrite})
	}
}
