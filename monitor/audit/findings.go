package audit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	// minRepeats is how often a prompt or a command has to come to be worth a remedy.
	minRepeats = 3
	// maxOfAKind bounds the repeated prompts, the repeated commands and the servers that are listed.
	maxOfAKind = 5
	// A change of lifetime is advised when it saves this much, in dollars and as a share.
	minSaving, minShare = 0.25, 0.02
)

func (h *history) findings() (found []state.Finding) {
	add := func(kind state.FindingKind, t *tally, least int, detail string) {
		if t.count >= least {
			found = append(found, t.finding(kind, "", detail))
		}
	}
	for _, t := range mostFrequent(h.prompts.tallies) {
		add(state.RepeatedPrompt, t, minRepeats, "")
	}
	for _, t := range mostFrequent(h.commands.tallies) {
		add(state.RepeatedCommand, t, minRepeats, "")
	}
	add(state.Retries, &h.retries, 2, "")
	add(state.PastedBlocks, &h.pastes, 1, auditPastes(h.pastes.tokens))
	add(state.CdPrefix, &h.cds, 2, auditCds(h.cds.count, h.commandCount, h.needless))
	add(state.GitChecks, &h.gitChecks, 2, "")
	h.hits.time = timeLost(h.limits, h.now)
	add(state.LimitHits, &h.hits, 1, "")

	other, saving := h.lifetimes.other()
	verdict := ""
	if h.lifetimes.actual > 0 {
		verdict = auditLifetime(other, saving)
	}
	add(state.ColdRewrites, &h.pauses, 1, strings.TrimSpace(auditRewrites(h.pauses.tokens, h.warmUSD)+" "+verdict))
	if saving >= max(minSaving, minShare*h.lifetimes.actual) {
		t := h.requests
		t.example.quote = auditNoPause
		t.usd = saving
		if between := h.lifetimes.between; between.count > 0 {
			t.example = between.example
			t.session = between.session
		}
		found = append(found, t.finding(state.CacheLifetime, words.Span(other), verdict+" "+auditBetween(h.lifetimes.between.count)))
	}

	unused := slices.DeleteFunc(slices.Sorted(maps.Keys(h.loaded)), func(server string) bool { return h.called[server] })
	slices.SortStableFunc(unused, func(a, b string) int { return cmp.Compare(h.loaded[b].tokens, h.loaded[a].tokens) })
	for i, server := range unused {
		unused[i] = redact.Line(server, 60)
		if i < maxOfAKind {
			found = append(found, h.loaded[server].finding(state.UnusedMCP, unused[i], ""))
		}
	}
	if len(unused) > maxOfAKind {
		found[len(found)-1].Detail = auditMoreServers(unused[maxOfAKind:])
	}
	return found
}

func mostFrequent(tallies map[uint64]*tally) []*tally {
	sorted := slices.SortedFunc(maps.Values(tallies), func(a, b *tally) int {
		return cmp.Or(b.count-a.count, b.example.at.Compare(a.example.at), cmp.Compare(a.example.key, b.example.key))
	})
	return sorted[:min(len(sorted), maxOfAKind)]
}

func (t *tally) finding(kind state.FindingKind, subject, detail string) state.Finding {
	f := state.Finding{
		Kind: kind, Count: t.count, Sessions: t.sessions, Minutes: t.time.Minutes(), Tokens: t.tokens, Detail: detail,
		Example: redact.Line(t.example.quote, quoteLength), ExampleSession: redact.Line(t.session, 100), ExampleAt: t.example.at,
	}
	if t.usd > 0 || !t.unpriced {
		f.USD = new(t.usd)
	}
	f.Title, f.Basis, f.Remedy = describeFinding(kind, subject)
	return f
}
