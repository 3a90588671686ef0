package ledger

import (
	"slices"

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
}

// Count adds a sum.
func (t *Tally) Count(sum Sum, prices *price.List) {
	t.add(sum.Counts, 1)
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

func modelName(class price.Class) string { return redact.Line(class.Model, 200) }
