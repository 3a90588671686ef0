package cache

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// What a renewal and a compaction are taken to use beside the context, in tokens.
const (
	renewalPrompt, renewalReply = 40, 50
	// SummaryTokens is twice the median summary of real compactions, since the model drafts it first.
	SummaryTokens = 6_000
	// CompactedTokens is the median context of the first request after one, system prompt and tools included.
	CompactedTokens = 50_000
)

// A Conversation is what the prices of a cache depend on.
type Conversation struct {
	Class price.Class
	// Context is the last prompt, and Reply the output that followed it, which no cache holds yet.
	Context, Reply int64
	// Lifetime is the one that its own requests ask for.
	Lifetime time.Duration
}

// Compacted is the likely size of the context after a compaction.
func (c Conversation) Compacted() int64 { return min(c.Context, CompactedTokens) }

// Priced gives a cache the prices of reading, rewriting, renewing and compacting it. A model with no price leaves them nil.
func (c Conversation) Priced(cache state.Cache, prices *price.List) state.Cache {
	cache.ReadUSD = prices.Estimate(c.Class, state.Tokens{CacheRead: c.Context})
	cache.RewriteUSD = prices.Rewrite(c.Class, c.Context, c.Lifetime)
	cache.WarmUSD = prices.Estimate(c.Class, state.Tokens{CacheRead: c.Context, CacheWrite5m: c.Reply, Input: renewalPrompt, Output: renewalReply})
	summary := c.SummaryUSD(prices)
	if rewrite := prices.Rewrite(c.Class, c.Compacted(), c.Lifetime); summary != nil && rewrite != nil {
		cache.CompactUSD = new(*summary + *rewrite)
	}
	return cache
}

// SummaryUSD is the price of the request that compacts it while it is warm.
func (c Conversation) SummaryUSD(prices *price.List) *float64 {
	return prices.Estimate(c.Class, state.Tokens{CacheRead: c.Context, CacheWrite5m: c.Reply, Output: SummaryTokens})
}
