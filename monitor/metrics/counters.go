package metrics

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// shownAsZero is how long a new counter shows 0. Prometheus takes a series' first sample as its
	// start, so use that was already in it would be in no increase().
	shownAsZero = 2 * time.Minute
	// retireAfter is how long a counter outlasts its last use. Its labels are then free for others.
	retireAfter = 30 * 24 * time.Hour
)

var causes = []state.Cause{state.CausePause, state.CauseModel, state.CauseCompaction, state.CauseUnknown}

// counters add up what the meter finds new, at the prices and under the names of that moment, so no
// later change of either can move them. They are saved, and so go on across restarts and processes.
// They start at 0 and not at the history's total: if they are ever lost, Prometheus then sees an
// ordinary reset, where it would take any other value for a burst of use.
type counters struct {
	Meter  meter               `json:"meter"`
	Series map[string]*counter `json:"series"`
}

// A counter is one series.
type counter struct {
	Name   name    `json:"name"`
	Labels labels  `json:"labels"`
	Value  float64 `json:"value"`
	// NewAt is when it appeared, until it has been shownAsZero.
	NewAt  time.Time `json:"new_at,omitzero"`
	UsedAt time.Time `json:"used_at"`
}

// advance takes in the ledger's sums from Meter.since on.
func (c *counters) advance(sums []ledger.HourSum, prices *price.List, home string, now time.Time) {
	if c.Series == nil {
		c.Series = map[string]*counter{}
	}
	names := newLabeller(home)
	for _, series := range c.Series {
		for label, value := range series.Labels {
			names.admit(label, value)
		}
	}
	lastRead := c.Meter.Hour
	isFirst := lastRead.IsZero()
	gains := c.Meter.read(sums, now)
	// If not all projects can have a label, the latest get one.
	slices.SortFunc(gains, func(a, b ledger.HourSum) int {
		return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.Project, b.Project), cmp.Compare(a.Class.Model, b.Class.Model))
	})
	type kind struct {
		class             price.Class
		project, accounts string
	}
	touched := map[kind]bool{}
	for _, gain := range gains {
		key := kind{gain.Class, gain.Project, gain.Accounts}
		if !touched[key] || gain.Counts != (ledger.Counts{}) {
			c.count(gain, prices, names, now)
		}
		touched[key] = true
	}

	// Going by the last reading lets this one show what it has added, however long ago that was used.
	maps.DeleteFunc(c.Series, func(_ string, series *counter) bool {
		return series.NewAt.IsZero() && lastRead.Sub(series.UsedAt) > retireAfter
	})
	for _, series := range c.Series {
		if isFirst || now.Sub(series.NewAt).Abs() >= shownAsZero { // The first reading counts nothing, and so hides nothing.
			series.NewAt = time.Time{}
		}
	}
}

// count adds a gain. One of nothing still makes its series, which are then ready at 0.
func (c *counters) count(gain ledger.HourSum, prices *price.List, names *labeller, now time.Time) {
	add := func(metric name, with labels, value float64) {
		series := c.series(metric, with, now)
		series.Value += value
		if gain.At.After(series.UsedAt) {
			series.UsedAt = gain.At.UTC()
		}
	}
	place := names.place(gain.ProjectName, gain.Machine, gain.Client)
	use := names.withModel(place, gain.Class.Model)
	add(requestsTotal, use, float64(gain.Requests))
	for kind, tokens := range tokensByType(gain.Tokens) {
		add(tokensTotal, use.and("type", kind), float64(tokens))
	}
	if usd, priced := prices.Cost(gain.Class, gain.Tokens, gain.Searches); priced {
		add(costTotal, use, usd)
	}

	for _, cause := range causes {
		var rewrite ledger.Counts
		if cause == gain.Cause {
			rewrite.Requests = gain.Requests
			rewrite.Tokens = state.Tokens{CacheWrite5m: gain.CacheWrite5m, CacheWrite1h: gain.CacheWrite1h}
		}
		why := place.and("cause", string(cause))
		add(rewritesTotal, why, float64(rewrite.Requests))
		add(rewriteTokensTotal, why, float64(rewrite.Written()))
		if usd, priced := prices.Cost(gain.Class, rewrite.Tokens, 0); priced {
			add(rewriteCostTotal, why, usd)
		}
	}
}

// series finds a counter, or makes it.
func (c *counters) series(metric name, with labels, now time.Time) *counter {
	key := string(metric) + "\n" + with.key()
	if c.Series[key] == nil {
		c.Series[key] = &counter{Name: metric, Labels: with, NewAt: now}
	}
	return c.Series[key]
}

func (c *counters) writeTo(s sheet) {
	for _, series := range c.Series {
		if series.NewAt.IsZero() {
			s.add(series.Name, series.Labels, series.Value)
		} else {
			s.add(series.Name, series.Labels, 0)
		}
	}
}
