package audit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	// minRepeats is how often a prompt or a command has to come to be worth a remedy.
	minRepeats = 3
	// A change of lifetime is advised when it saves this much, in dollars and as a share.
	minSaving, minShare = 0.25, 0.02
	// A habit leads the report when it has cost this many dollars and minShare of all, or this many minutes.
	leadingUSD, leadingMinutes = 1.0, 15.0
)

// alwaysLeading are the kinds that are reported only from a cost that is worth acting on.
var alwaysLeading = []state.FindingKind{
	state.ColdRewrites, state.CostlySubagents, state.CostlyModels, state.LargeContexts, state.CacheLifetime, state.LimitHits,
}

// findings gives at most one of each kind.
func (h *history) findings(prices *price.List) (found []state.Finding) {
	add := func(kind state.FindingKind, t *tally, least int, subject, detail string) {
		if t.count >= least {
			found = append(found, t.finding(kind, subject, detail))
		}
	}
	agents, agentSaving := costlyAgents(h.agents, prices)
	add(state.CostlySubagents, agents, 1, words.When(agentSaving > 0, "a cheaper model"), auditAgentSaving(agentSaving))
	models, cheaper := h.models.savings(prices, h.spentUSD)
	add(state.CostlyModels, models, 1, cheaper, "")
	add(state.LargeContexts, &h.contexts, 1, "", "")

	other, saving := h.lifetimes.other()
	hasSwitched := h.lifetimes.latest == other
	verdict := words.When(h.lifetimes.actual > 0 && !hasSwitched, auditLifetime(other, saving))
	add(state.ColdRewrites, &h.pauses, 1, "", strings.TrimSpace(auditRewrites(h.pauses.tokens, h.warmUSD)+" "+verdict))
	if h.pauses.count > 0 {
		found[len(found)-1].Replay = h.idle.replay(prices)
	}
	if !hasSwitched && saving >= max(minSaving, minShare*h.lifetimes.actual) {
		add(state.CacheLifetime, h.lifetimeSaving(saving), 1, words.Span(other), auditBetween(h.lifetimes.between.count))
	}

	h.hits.time = timeLost(h.limits, h.now)
	add(state.LimitHits, &h.hits, 1, "", "")
	servers, names := h.unusedServers()
	add(state.UnusedMCP, servers, 1, "", auditServers(names))
	add(state.PastedBlocks, &h.pastes, 1, "", auditPastes(h.pastes.tokens))
	add(state.RepeatedPrompt, h.prompts.frequent(1), 1, "", "")
	add(state.Retries, &h.retries, 2, "", "")
	add(state.RepeatedCommand, h.commands.frequent(2), 1, "", "")
	add(state.GitChecks, &h.gitChecks, 2, "", "")
	add(state.CdPrefix, &h.cds, 2, "", auditCds(h.cds.count, h.commandCount, h.needless))
	return found
}

func (h *history) lifetimeSaving(usd float64) *tally {
	t := h.requests
	t.usd = usd
	t.example.quote = auditNoPause
	if between := h.lifetimes.between; between.count > 0 {
		t.example = between.example
		t.session = between.session
	}
	return &t
}

func (h *history) unusedServers() (*tally, []string) {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(h.loaded)), func(server string) bool { return h.called[server] })
	var parts []*tally
	for _, name := range names {
		part := *h.loaded[name]
		part.example.quote = name + ", with tools such as " + part.example.quote
		parts = append(parts, &part)
	}
	return merged(parts), names
}

func (t *tally) finding(kind state.FindingKind, subject, detail string) state.Finding {
	instances := t.dearest
	if len(instances) == 0 {
		instances = []state.Instance{t.example.instance(t.session, 1)}
	}
	first := instances[0]
	f := state.Finding{
		Kind: kind, Count: t.count, Sessions: len(t.sessions), Minutes: t.time.Minutes(), USD: t.known(), Tokens: t.tokens, Detail: detail,
		Example: first.Text, ExampleSession: first.Session, ExampleAt: first.At, Instances: instances,
	}
	f.Title, f.Basis, f.Remedy = describeFinding(kind, subject)
	return f
}

// rank marks the minor findings and puts them last. Within each group, dollars decide and then minutes.
func rank(found []state.Finding, spentUSD float64) {
	for i, f := range found {
		isDear := f.Dollars() >= max(leadingUSD, minShare*spentUSD) || f.Minutes >= leadingMinutes
		found[i].Minor = !isDear && !slices.Contains(alwaysLeading, f.Kind)
	}
	slices.SortStableFunc(found, func(a, b state.Finding) int {
		switch {
		case a.Minor == b.Minor:
			return cmp.Or(cmp.Compare(b.Dollars(), a.Dollars()), cmp.Compare(b.Minutes, a.Minutes))
		case a.Minor:
			return 1
		default:
			return -1
		}
	})
}
