package price

import (
	"math"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestGatewaysNamesArePricedAsTheModel(t *testing.T) {
	for name, want := range map[string]string{
		"claude-opus-5-thinking":                 "claude-opus-5",
		"anthropic/claude-4.6-sonnet-20260217":   "claude-sonnet-4-6",
		"anthropic/claude-sonnet-4.6":            "claude-sonnet-4-6",
		"anthropic/claude-3.7-sonnet:thinking":   "claude-3-7-sonnet",
		"claude-sonnet-3.7":                      "claude-3-7-sonnet",
		"claude-sonnet-4-5-20250929-thinking":    "claude-sonnet-4-5",
		"claude-opus-4-6-thinking[1m]":           "claude-opus-4-6",
		"claude-4-opus":                          "claude-opus-4",
		"claude-opus-4-0":                        "claude-opus-4",
		"claude-3-5-sonnet-v2@20241022":          "claude-3-5-sonnet",
		"databricks-claude-haiku-4-5":            "claude-haiku-4-5",
		"anthropic--claude-4.5-opus":             "claude-opus-4-5",
		"openrouter,anthropic/Claude-Opus-5.5":   "claude-opus-5-5",
		"bedrock/anthropic.claude-opus-4-6-v1:0": "claude-opus-4-6",
	} {
		usd := NewList(nil, nil).Estimate(Class{Model: name}, state.Tokens{Input: 1})
		if got := Canonical(name); got != want || usd == nil {
			t.Errorf("%s: got %s, priced: %t; want %s, priced", name, got, usd != nil, want)
		}
	}
}

func TestANameThatMayCostSomethingElseHasNoPrice(t *testing.T) {
	for _, name := range []string{
		"anthropic/claude-opus-4.6-fast", "anthropic/claude-sonnet-4.6:free", "anthropic/claude-sonnet-4.6:batch",
		"claude-sonnet-latest", "claude-thinking", "claude-4.9-sonnet", "claude-4-sonnet-5", "claude-opus-45", "claude-opus-4.6.1",
		"qwen3-27b-claude-4.6-opus", "local/qwen3-claude-opus-4.6-thinking", "claude-4.6-opus-distilled", "sonnet",
	} {
		if usd := NewList(nil, nil).Estimate(Class{Model: name}, state.Tokens{Input: 1_000_000}); usd != nil {
			t.Errorf("%s: got $%v, want no price", name, *usd)
		}
	}
}

func TestMythosHasItsPrices(t *testing.T) {
	tokens := state.Tokens{Input: 1_000_000, Output: 10_000_000, CacheRead: 1_000_000}
	for class, want := range map[Class]float64{
		{Model: "claude-mythos-5"}:               10 + 500 + 1,
		{Model: "claude-mythos-5-2"}:             8 + 400 + 0.2,
		{Model: "claude-mythos-5-2", Fast: true}: 2 * (8 + 400 + 0.2),
	} {
		if got, _ := NewList(nil, nil).Cost(class, tokens, 0); math.Abs(got-want) > 1e-9 {
			t.Errorf("%+v: got $%v, want $%v", class, got, want)
		}
	}
}
