package price

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestCost(t *testing.T) {
	const arn = "arn:aws:bedrock:us-east-1:1:application-inference-profile/x"
	list := NewList(map[string]Rates{"local": {Input: new(1.0), Output: new(2.0), CacheRead: new(0.0)}}, map[string]string{arn: "claude-opus-5-5"})
	input, million := state.Tokens{Input: 100_000}, int64(1_000_000)
	for _, c := range []struct {
		why      string
		response client.Response
		usd      float64
	}{
		{"1h writes cost twice the input", client.Response{Model: "claude-opus-5-5", Tokens: state.Tokens{CacheWrite1h: million}}, 8},
		{"5m writes cost a quarter more", client.Response{Model: "claude-opus-5-5", Tokens: state.Tokens{CacheWrite5m: million}}, 5},
		{"reads are not always a tenth", client.Response{Model: "claude-fable-5-2", Tokens: state.Tokens{CacheRead: million}}, 0.2},
		{"each version has its price", client.Response{Model: "claude-sonnet-5", Tokens: state.Tokens{CacheRead: million, Output: million}}, 10.2},
		{"fast mode", client.Response{Model: "claude-opus-4-7", Fast: true, Tokens: input}, 3},
		{"fast mode spares searches", client.Response{Model: "claude-opus-5-5", Fast: true, Searches: 2, Tokens: input}, 0.82},
		{"US inference", client.Response{Model: "claude-opus-5-5", Region: "us", Tokens: input}, 0.44},
		{"a prompt at the long line", client.Response{Model: "claude-haiku-5-5", Tokens: input}, 0.01},
		{"cached tokens make a prompt long", client.Response{Model: "claude-haiku-5-5", Tokens: state.Tokens{Input: 100_000, CacheRead: 100_000}}, 0.055},
		{"a dated id", client.Response{Model: "claude-haiku-4-5-20251001", Tokens: input}, 0.1},
		{"a date is not a version", client.Response{Model: "claude-opus-4-20250514", Tokens: input}, 1.5},
		{"the large window", client.Response{Model: "claude-sonnet-4-5[1m]", Tokens: input}, 0.3},
		{"Vertex", client.Response{Model: "claude-sonnet-4-5@20250929", Tokens: input}, 0.3},
		{"global Bedrock", client.Response{Model: "global.anthropic.claude-opus-4-6-v1", Tokens: input}, 0.5},
		{"regional Bedrock", client.Response{Model: "us.anthropic.claude-sonnet-4-5-20250929-v1:0", Tokens: input}, 0.33},
		{"regional Bedrock, by its request", client.Response{Model: "claude-sonnet-4-5", RequestedModel: "eu.anthropic.claude-sonnet-4-5-v1:0", Tokens: input}, 0.33},
		{"an alias", client.Response{Model: arn, Tokens: input}, 0.4},
		{"the user's model, with free reads", client.Response{Model: "local", Tokens: state.Tokens{Output: million, CacheRead: million}}, 2},
	} {
		if usd, priced := list.Cost(ClassOf(&c.response), c.response.Tokens, c.response.Searches); !priced || math.Abs(usd-c.usd) > 1e-9 {
			t.Errorf("%s: $%v (priced: %v), want $%v", c.why, usd, priced, c.usd)
		}
	}
}

func TestUnknownModelIsNotPricedLikeItsFamily(t *testing.T) {
	for _, model := range []string{"claude-opus-5-9", "claude-opus-9", "claude-sonnet-5-5-turbo", "gpt-7", ""} {
		if usd := NewList(nil, nil).Estimate(Class{Model: model}, state.Tokens{Input: 1}); usd != nil {
			t.Errorf("%q costs $%v, want no price", model, *usd)
		}
	}
}

func TestBuiltInRatesAreSound(t *testing.T) {
	for model, rates := range NewList(nil, nil).Models {
		if err := rates.Check(); err != nil || rates.Window == 0 || Canonical(model) != model {
			t.Errorf("%s: %v, window %d, listed as %s; want valid rates, a window and a canonical id", model, err, rates.Window, Canonical(model))
		}
	}
}

func TestARewriteCostsByItsLifetimeAndItsRegion(t *testing.T) {
	const model = "claude-opus-5-5" // $4 for a million tokens of input.
	for _, c := range []struct {
		why      string
		class    Class
		lifetime time.Duration
		usd      float64
	}{
		{"5 minutes", Class{Model: model}, 5 * time.Minute, 0.50},
		{"1 hour", Class{Model: model}, time.Hour, 0.80},
		{"5 minutes in the US", Class{Model: model, Region: "us"}, 5 * time.Minute, 0.55},
		{"1 hour in the US", Class{Model: model, Region: "us"}, time.Hour, 0.88},
		{"1 hour on Bedrock, by the request", Class{Model: model, Region: bedrockRegion}, time.Hour, 0.88},
		{"1 hour on Bedrock, by the id", Class{Model: "eu.anthropic." + model + "-v1"}, time.Hour, 0.88},
	} {
		usd := NewList(nil, nil).Rewrite(c.class, 100_000, c.lifetime)
		if usd == nil {
			t.Errorf("%s: got no price, want $%v", c.why, c.usd)
		} else if math.Abs(*usd-c.usd) > 1e-9 {
			t.Errorf("%s: got $%v, want $%v", c.why, *usd, c.usd)
		}
	}
}

func TestTheNewestOfEachFamilyIsOffered(t *testing.T) {
	rates := Rates{Input: new(1.0), Output: new(2.0)}
	marked := rates
	marked.Offered = true
	list := NewList(nil, nil)
	list.Models = map[string]Rates{
		"claude-opus-5": rates, "claude-opus-5-9": rates, "claude-opus-5-10": rates, "us.anthropic.claude-opus-6-v1": rates,
		"claude-3-5-haiku": rates, "claude-haiku-4-5": rates, "claude-mythos-9": rates,
		"claude-opus-4-6": marked, "local": marked, "unmarked": rates,
	}
	var got []string
	for _, model := range list.Offered() {
		got = append(got, model.ID)
	}
	if want := []string{"claude-haiku-4-5", "claude-opus-4-6", "claude-opus-5-10", "local"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
