package audit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	// Another model is advised when it saves this much, in dollars and as a share of all that was spent.
	minModelSaving, minModelShare = 2.0, 0.1
	// recentSessions is how many of the newest sessions say which models are still in use.
	recentSessions = 3
)

// usage is the tokens of some requests, by what their price depends on.
type usage map[price.Class]state.Tokens

func (u usage) add(requests []request) {
	for _, r := range requests {
		sum := u[r.rates.class]
		sum.Add(r.tokens, 1)
		u[r.rates.class] = sum
	}
}

// compare prices the requests for which there is something cheaper, as they were and on that.
func (u usage) compare(prices *price.List) (usd, otherUSD float64, other price.Class) {
	byBand := func(a, b price.Class) int { return cmp.Or(cmp.Compare(a.Model, b.Model), cmp.Compare(a.Band, b.Band)) }
	for _, class := range slices.SortedFunc(maps.Keys(u), byBand) {
		next, found := cheaper(class, prices)
		was, _ := prices.Cost(class, u[class], 0)
		would, _ := prices.Cost(next, u[class], 0)
		if found && would < was {
			usd += was
			otherUSD += would
			other = next
		}
	}
	return usd, otherUSD, other
}

// cheaper gives the next step down: out of fast mode, or else to the dearest offered model that costs
// less. The smallest model is no such step, since it does other work than the rest.
func cheaper(class price.Class, prices *price.List) (next price.Class, found bool) {
	next = class
	if class.Fast {
		next.Fast = false
		return next, true
	}
	output := func(model string) float64 {
		usd, _ := prices.Cost(price.Class{Model: model}, state.Tokens{Output: 1}, 0)
		return usd
	}
	offered := prices.Offered()
	for _, model := range offered[:max(len(offered)-1, 0)] {
		if output(model.ID) < output(class.Model) {
			next.Model = model.ID
			return next, true
		}
	}
	return class, false
}

// models adds up the main conversations by model.
type models struct {
	byName map[string]*modelUse
	// sessions counts those that have made a request so far.
	sessions int
}

type modelUse struct {
	tally
	usage usage
	// lastSession is the number of the newest session that used it.
	lastSession int
}

func modelName(class price.Class) string {
	return redact.Line(words.Model(price.Canonical(class.Model)), 60) + words.When(class.Fast, " in fast mode")
}

// add takes the requests of the next session.
func (m *models) add(session string, requests []request) {
	if len(requests) == 0 {
		return
	}
	if m.byName == nil {
		m.byName = map[string]*modelUse{}
	}
	m.sessions++
	var use *modelUse
	for i, r := range requests {
		if i == 0 || r.rates != requests[i-1].rates {
			use = m.of(modelName(r.rates.class))
			use.lastSession = m.sessions
		}
		use.add(session, moment{at: r.at})
		use.usage.add(requests[i : i+1])
	}
}

func (m *models) of(name string) *modelUse {
	if m.byName[name] == nil {
		m.byName[name] = &modelUse{usage: usage{}}
	}
	return m.byName[name]
}

// savings tallies what the models that are still in use cost above their alternatives, and names the alternative that saves most.
func (m *models) savings(prices *price.List, spentUSD float64) (t *tally, best string) {
	var parts []*tally
	most := 0.0
	for _, name := range slices.Sorted(maps.Keys(m.byName)) {
		use := m.byName[name]
		usd, otherUSD, other := use.usage.compare(prices)
		saving := usd - otherUSD
		if use.lastSession <= m.sessions-recentSessions || saving < max(minModelSaving, minModelShare*spentUSD) {
			continue
		}
		part := use.tally
		part.usd = saving
		part.example.quote = auditModel(name, modelName(other), usd, otherUSD)
		parts = append(parts, &part)
		if saving > most {
			most = saving
			best = modelName(other)
		}
	}
	return merged(parts), best
}
