package audit

import "github.com/pitwall-tray/pitwall/monitor/state"

// minContextUSD is what the excess of a session's context must have cost for the session to be listed.
const minContextUSD = 0.5

// contextExcess prices what a session's requests read from the cache beyond the size of a large context.
// What they wrote is left out: it is either new work, or a cold rewrite, which is a finding of its own.
func contextExcess(requests []request) (excess moment) {
	var peak int64
	above := 0
	for _, r := range requests {
		passes := r.eachPass()
		size := passes[len(passes)-1].Prompt()
		if size <= state.AuditContextTokens {
			continue
		}
		above++
		for _, pass := range passes {
			excess.add(r.rates.of(state.Tokens{CacheRead: max(pass.CacheRead-state.AuditContextTokens, 0)}))
		}
		if size >= peak {
			peak = size
			excess.at = r.at
		}
	}
	excess.quote = auditContext(peak, above)
	return excess
}
