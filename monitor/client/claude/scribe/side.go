package scribe

import "github.com/pitwall-tray/pitwall/monitor/state"

// Renew restarts the thread's cache as a fork does, which writes no line, and gives what that is billed.
func (t *Thread) Renew() state.Tokens {
	tokens := state.Tokens{Input: 40, Output: 4, CacheRead: t.cache.tokens}
	if !t.At.Before(t.cache.until) {
		tokens.CacheRead, tokens.CacheWrite5m = 0, t.cache.tokens
		return tokens
	}
	t.cache.until = t.At.Add(t.Lifetime)
	return tokens
}
