package glance

import (
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// killLeak words the menu's Kill so that it names all that it ends: "Kill node on :4321 in ~/blog".
func killLeak(leak state.Leak) string {
	label := "Kill " + words.Process(leak.Name, leak.Ports, leak.Cwd)
	if others := len(leak.Processes) - 1; others > 0 {
		label += ", and " + words.Plural(others, "related process")
	}
	return label
}

// compactChoice words a Compact that runs at the first click, as in a menu: "Compact now", or with
// the price when the cache is cold.
func compactChoice(c state.Cache) string {
	if c.Phase == state.CacheCold && c.RewriteUSD != nil {
		return words.CompactLabel(c)
	}
	return "Compact now"
}

// leakLabel writes a leak's row: "Leaked: node on :4321 in ~/blog, 2h".
func leakLabel(leak state.Leak, now time.Time) string {
	age, _, _ := strings.Cut(words.Minutes(now.Sub(leak.StartedAt)), " ")
	return words.Capital(words.Leaked(leak.Likely)) + ": " + words.Process(leak.Name, leak.Ports, leak.Cwd) + ", " + age
}

// leaksLabel is "Leaked: node on :4321, mcp-notes".
func leaksLabel(leaks []state.Leak) string {
	names := make([]string, len(leaks))
	onlyLikely := true
	for i, leak := range leaks {
		names[i] = words.Process(state.OnMachine(leak.Machine(), leak.Name), leak.Ports, "")
		onlyLikely = onlyLikely && leak.Likely
	}
	return words.Capital(words.Leaked(onlyLikely)) + ": " + strings.Join(names, ", ")
}
