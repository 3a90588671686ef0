package audit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// maxInstances bounds the instances that a finding lists.
const maxInstances = 5

// A tally adds up moments of one kind. Sessions come one after the other.
type tally struct {
	count    int
	sessions []string
	cost
	// example is the latest moment, and session where it was.
	example moment
	session string
	// dearest holds the instances that have been listed, dearest and then latest first.
	dearest []state.Instance
}

func (t *tally) add(session string, m moment) {
	t.count++
	if len(t.sessions) == 0 || session != t.sessions[len(t.sessions)-1] {
		t.sessions = append(t.sessions, session)
	}
	t.cost.add(m.cost)
	if t.count == 1 || !m.at.Before(t.example.at) {
		t.example = m
		t.session = session
	}
}

// list adds a moment that is worth naming by itself.
func (t *tally) list(session string, m moment) {
	t.add(session, m)
	t.keep(m.instance(session, 1))
}

func (t *tally) keep(instance state.Instance) {
	t.dearest = append(t.dearest, instance)
	slices.SortStableFunc(t.dearest, func(a, b state.Instance) int {
		return cmp.Or(cmp.Compare(dollars(b.USD), dollars(a.USD)), cmp.Compare(b.Minutes, a.Minutes), b.At.Compare(a.At), cmp.Compare(a.Text, b.Text))
	})
	t.dearest = t.dearest[:min(len(t.dearest), maxInstances)]
}

// merged makes one tally of several, each of which becomes an instance.
func merged(parts []*tally) *tally {
	whole := &tally{}
	var sessions []string
	for _, part := range parts {
		whole.count += part.count
		whole.cost.add(part.cost)
		sessions = append(sessions, part.sessions...)
		summary := part.example
		summary.cost = part.cost
		whole.keep(summary.instance(part.session, part.count))
	}
	slices.Sort(sessions)
	whole.sessions = slices.Compact(sessions)
	return whole
}

func (m moment) instance(session string, count int) state.Instance {
	return state.Instance{
		Text: redact.Line(m.quote, quoteLength), Count: count, Session: redact.Line(session, 100), At: m.at,
		Minutes: m.time.Minutes(), USD: m.known(),
	}
}

func dollars(usd *float64) float64 {
	if usd == nil {
		return 0
	}
	return *usd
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

// frequent merges the keys that came often enough to be worth a remedy, in at least that many sessions.
func (r *repeats) frequent(sessions int) *tally {
	var parts []*tally
	for _, key := range slices.Sorted(maps.Keys(r.tallies)) {
		if t := r.tallies[key]; t.count >= minRepeats && len(t.sessions) >= sessions {
			parts = append(parts, t)
		}
	}
	return merged(parts)
}
