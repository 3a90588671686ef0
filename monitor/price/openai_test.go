package price

import (
	"math"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestOpenAIsRatesForLongPromptsAndTiers(t *testing.T) {
	for _, c := range []struct {
		class  Class
		tokens state.Tokens
		want   float64
	}{
		{Class{Model: "gpt-6.3-astra"}, state.Tokens{Input: 100_000, CacheRead: 100_000, CacheWrite5m: 72_000, Output: 10_000}, 0.8 + 0.04 + 0.72 + 0.4},
		{Class{Model: "gpt-6.3-astra"}, state.Tokens{Input: 272_001, Output: 10_000}, 2*2.176008 + 1.5*0.4},
		{Class{Model: "gpt-6.3-astra"}, state.Tokens{Input: 500_000}, 8},
		{Class{Model: "gpt-6.3-astra", Fast: true}, state.Tokens{Output: 10_000}, 0.8},
		{Class{Model: "gpt-6.3-astra:ultrafast"}, state.Tokens{Output: 10_000}, 2.4},
		{Class{Model: "claude-haiku-5-5"}, state.Tokens{Input: 280_000}, 5 * 0.028},
	} {
		if got := NewList(nil, nil).Estimate(c.class, c.tokens); got == nil || math.Abs(*got-c.want) > 1e-9 {
			t.Errorf("%+v, %+v: got %v, want %v", c.class, c.tokens, got, c.want)
		}
	}
	for model, rates := range openAI() {
		if err := rates.Check(); err != nil {
			t.Errorf("%s: got %v, want valid rates", model, err)
		}
	}
	for _, model := range []string{"gpt-6.3-astra:flex", "gpt-5.4:ultrafast", "gpt-6.4-astra"} {
		if got := NewList(nil, nil).Estimate(Class{Model: model}, state.Tokens{Input: 1}); got != nil {
			t.Errorf("%s: got %v, want no price", model, *got)
		}
	}
}
