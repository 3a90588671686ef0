package audit

import (
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// rates are the price of one token of each kind for a class of request. An audit prices each request
// several times over, and so looks its class up only once. The zero value is an unpriced model.
type rates struct {
	input, output, read, write5m, write1h float64
	priced                                bool
	class                                 price.Class
}

func newRates(prices *price.List, class price.Class) *rates {
	r := &rates{class: class}
	r.input, r.priced = prices.Cost(class, state.Tokens{Input: 1}, 0)
	r.output, _ = prices.Cost(class, state.Tokens{Output: 1}, 0)
	r.read, _ = prices.Cost(class, state.Tokens{CacheRead: 1}, 0)
	r.write5m, _ = prices.Cost(class, state.Tokens{CacheWrite5m: 1}, 0)
	r.write1h, _ = prices.Cost(class, state.Tokens{CacheWrite1h: 1}, 0)
	return r
}

// of is the cost of tokens.
func (r *rates) of(t state.Tokens) cost {
	usd := float64(t.Input)*r.input + float64(t.Output)*r.output + float64(t.CacheRead)*r.read +
		float64(t.CacheWrite5m)*r.write5m + float64(t.CacheWrite1h)*r.write1h
	return cost{usd: usd, tokens: t.Total(), unpriced: !r.priced}
}
