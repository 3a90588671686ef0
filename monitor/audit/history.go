package audit

import (
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// history adds up the scans of all sessions, oldest first, and the findings are made from it.
//
// A forked session repeats the records of its parent, so each occurrence has an id and is counted for
// the first session that has it. Of each kind only the sums and a few examples are kept.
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
	warmUSD float64
	// spentUSD is the price of every request.
	spentUSD  float64
	agents    []subagent
	models    models
	contexts  tally
	lifetimes lifetimes
	idle      idleReplay
	requests  tally
	loaded    map[string]*tally
	called    map[string]bool
}

func newHistory(settings config.Cache, now time.Time) *history {
	return &history{
		now: now, seen: map[uint64]struct{}{}, loaded: map[string]*tally{}, called: map[string]bool{},
		idle: idleReplay{settings: settings, requestTimes: map[string][]time.Time{}},
	}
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
	each(s.pastes, func(m moment) { h.pastes.list(s.id, m) })
	for _, c := range s.commands {
		if h.isNew(c.id) {
			h.addCommand(session, c)
		}
	}
	for _, l := range s.limits {
		if h.isNew(l.id) {
			h.hits.list(s.id, l.moment)
			h.limits = append(h.limits, l)
		}
	}
	requests := slices.DeleteFunc(s.requests, func(r request) bool { return !h.isNew(uint64(r.id)) })
	for _, r := range requests {
		h.addRequest(s.id, r)
	}
	h.models.add(s.id, requests)
	h.idle.add(s, requests, h.now)
	if excess := contextExcess(requests); excess.usd >= minContextUSD {
		h.contexts.list(s.id, excess)
	}
	for _, agent := range s.agents {
		if h.isNew(agent.id) {
			h.addAgent(s.id, agent)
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

func (h *history) addAgent(session string, agent subagent) {
	h.spentUSD += agent.usd
	if agent.isCostly() {
		agent.session = session
		h.agents = append(h.agents, agent)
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
	h.spentUSD += r.price().usd
	h.requests.add(session, moment{at: r.at})
	h.lifetimes.add(r, session)
	first := r.eachPass()[0]
	if written := first.Written(); r.cause == state.CausePause && written >= state.AuditRewriteTokens {
		h.warmUSD += float64(written) * r.rates.read
		h.pauses.list(session, moment{at: r.at, quote: auditPause(r.gap, written, r.after), cost: r.rewrite()})
	}
}
