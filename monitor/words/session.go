package words

import (
	"cmp"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// SessionName is "shop · cart tax fix".
func SessionName(s *state.Session) string {
	return Join(SessionProject(s), cmp.Or(s.Title, s.Subfolder))
}

// SessionProject is "shop", or "box:shop" for a session on another machine.
func SessionProject(s *state.Session) string { return state.OnMachine(s.Machine, s.Project) }

// SessionState is "working", "idle", "ended", or why it needs the user, such as "asks permission".
func SessionState(s *state.Session) string {
	switch {
	case s.OutOfReach:
		return "out of reach"
	case s.Attention != "":
		return Attention(s.Need)
	case s.State == state.Busy:
		return "working"
	default:
		return string(s.State)
	}
}

// SessionCost is "$1.01", with "≥" where some use is unpriced or uncounted.
func SessionCost(s *state.Session) string {
	return floor(s.CostUSD, s.Partial, s.Unpriced)
}

// TodayCost is "$14.20", with "≥" where some use is unpriced.
func TodayCost(today state.Today) string { return floor(today.CostUSD, false, today.Unpriced) }

func floor(usd *float64, partial bool, unpriced []string) string {
	switch {
	case usd == nil && len(unpriced) > 0:
		return "unpriced"
	case usd != nil && (partial || len(unpriced) > 0):
		return "≥ " + USD(*usd)
	default:
		return Cost(usd)
	}
}

// Unpriced names the models that a cost leaves out, and the remedy.
func Unpriced(models []string) string {
	return "Not priced: " + strings.Join(models, ", ") + ". Add rates under [prices] in config.toml."
}

// CachePhase is "cache warm 12m", "cache expiring 3m", "cache cold" or "no cache yet".
func CachePhase(c state.Cache, now time.Time) string {
	switch {
	case c.Warm():
		return "cache " + string(c.Phase) + " " + Minutes(c.ExpiresAt.Sub(now))
	case c.Phase != state.CacheCold:
		return "no cache yet"
	case c.Cause == state.CauseModel || c.Cause == state.CauseCompaction:
		return "cache cold after " + string(c.Cause)
	default:
		return "cache cold"
	}
}

// CacheMark is a disc that empties as the cache goes cold.
func CacheMark(c state.Cache) string {
	switch c.Phase {
	case state.CacheWarm:
		return "●"
	case state.CacheExpiring:
		return "◐"
	default:
		return "○"
	}
}

// Rewrite is "rewrite ≈ $0.87", or empty when the price is unknown.
func Rewrite(c state.Cache) string {
	if c.RewriteUSD == nil {
		return ""
	}
	return "rewrite " + About(*c.RewriteUSD)
}

// About marks an estimate: "≈ $0.87".
func About(usd float64) string {
	text := USD(usd)
	if text[0] == '<' {
		return text
	}
	return "≈ " + text
}

// CacheLine is "cache warm 12m · 109k · rewrite ≈ $0.87".
func CacheLine(s *state.Session, now time.Time) string {
	if s.Traits.UntimedCache {
		return Maybe(s.ContextTokens, Tokens) + " in context"
	}
	if s.ContextTokens == nil {
		return CachePhase(s.Cache, now)
	}
	return Join(CachePhase(s.Cache, now), Tokens(*s.ContextTokens), Rewrite(s.Cache))
}

// CompactLabel is "Compact", with the price when the cache is cold.
func CompactLabel(c state.Cache) string {
	if usd := c.ColdForkUSD(); usd != nil {
		return "Compact (cold " + About(*usd) + ")"
	}
	return "Compact"
}

// Call is "Bash: npm test".
func Call(call state.ToolCall) string {
	if call.Summary == "" {
		return call.Tool
	}
	return call.Tool + ": " + call.Summary
}

// Model turns "claude-sonnet-5-5" into "Sonnet 5.5". An id of another form stays as it is.
func Model(id string) string {
	family, version := state.SplitModel(id)
	if family == "" {
		return id
	}
	return strings.TrimSpace(Capital(family) + " " + version)
}

// ColdRewrite is "Cold rewrite of 109k after a pause".
func ColdRewrite(cause state.Cause, tokens int64) string {
	text := "Cold rewrite of " + Tokens(tokens)
	if cause == state.CauseUnknown {
		return text
	}
	return text + " after a " + string(cause)
}

// Unreadable is the Problem of a transcript that cannot be read.
func Unreadable(reason string) state.Problem {
	return state.Problem{Source: state.TranscriptsSource, Text: redact.Line(reason, 400), Remedy: "Its usage is left out until it can be read."}
}
