package ledger

import (
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Tally adds up sums and prices them. The zero value is empty.
type Tally struct {
	Counts
	// Unpriced names the models that have no price, in order.
	Unpriced []string
	usd      float64
	priced   bool
	active   activity
}

// Count adds a sum.
func (t *Tally) Count(sum Sum, prices *price.List) {
	t.add(sum.Counts, 1)
	t.active.include(activity{first: sum.At, last: sum.At})
	if usd, priced := prices.Cost(sum.Class, sum.Tokens, sum.Searches); priced {
		t.usd, t.priced = t.usd+usd, true
		return
	}
	model := modelName(sum.Class)
	if at, listed := slices.BinarySearch(t.Unpriced, model); !listed {
		t.Unpriced = slices.Insert(t.Unpriced, at, model)
	}
}

// Total tallies all the sums.
func Total(sums []Sum, prices *price.List) (t Tally) {
	for _, sum := range sums {
		t.Count(sum, prices)
	}
	return t
}

// Cost leaves out the unpriced models, and is nil when there were no others.
func (t Tally) Cost() *float64 {
	if !t.priced && len(t.Unpriced) > 0 {
		return nil
	}
	return &t.usd
}

func (t Tally) totals() state.Totals {
	return state.Totals{Requests: t.Requests, Tokens: t.Tokens, Searches: t.Searches, CostUSD: t.Cost()}
}

// row makes a report's row, which opens to all that the filter selects until the caller narrows it.
func (t Tally) row(key, label string, filter state.Filter) state.UsageRow {
	return state.UsageRow{Key: key, Label: label, Totals: t.totals(), StartedAt: t.active.first, LastAt: t.active.last, Opens: &filter}
}

// An activity is the first and last time at which something was used. The zero value is never.
type activity struct{ first, last time.Time }

func (a *activity) include(other activity) {
	if a.first.IsZero() || other.first.Before(a.first) {
		a.first = other.first
	}
	if other.last.After(a.last) {
		a.last = other.last
	}
}

func modelName(class price.Class) string { return redact.Line(class.Model, 200) }
