// Package cache decides how a prompt cache stands, for the Snapshot and for the status line alike.
package cache

import (
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// At gives the phase at now of a cache that expires then, and the time at which that changes by itself.
func At(now, expiresAt time.Time, lifetime time.Duration, settings config.Cache) (cache state.Cache, next time.Time) {
	lead, _ := warning(lifetime, settings)
	cache = state.Cache{ExpiresAt: expiresAt, Lifetime: lifetime, WarnAt: expiresAt.Add(-lead)}
	switch {
	case !now.Before(expiresAt):
		return Cold(cache, state.CausePause, now), time.Time{}
	case !now.Before(cache.WarnAt):
		cache.Phase = state.CacheExpiring
		return cache, expiresAt
	default:
		cache.Phase = state.CacheWarm
		return cache, cache.WarnAt
	}
}

// Cold gives the cache as it is when something has ended it at that time.
func Cold(cache state.Cache, cause state.Cause, at time.Time) state.Cache {
	cache.Phase = state.CacheCold
	cache.Cause = cause
	if at.Before(cache.ExpiresAt) {
		cache.ExpiresAt = at
	}
	return cache
}

// WorthAlert reports whether the cache is warm, and enough is at stake for a warning. A model with
// no price is taken to cost as much as the dearest on offer, since a missed warning costs more than a needless one.
func WorthAlert(cache state.Cache, tokens int64, prices *price.List, settings config.Cache) bool {
	if cache.Phase == state.CacheCold {
		return false
	}
	_, fromUSD := warning(cache.Lifetime, settings)
	if cache.RewriteUSD != nil {
		return *cache.RewriteUSD >= fromUSD
	}
	return slices.ContainsFunc(prices.Offered(), func(model state.Model) bool {
		usd := prices.Rewrite(price.Class{Model: model.ID}, tokens, cache.Lifetime)
		return usd != nil && *usd >= fromUSD
	})
}

// warning gives how far ahead a cache of that lifetime is warned of, and from what cost of its rewrite.
func warning(lifetime time.Duration, settings config.Cache) (lead time.Duration, fromUSD float64) {
	if lifetime >= time.Hour {
		return settings.LongLead.Duration, settings.LongFromUSD
	}
	return settings.ShortLead.Duration, settings.ShortFromUSD
}
