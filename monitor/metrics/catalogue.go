package metrics

import (
	"maps"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A name is that of a metric. Those of the counters end in _total.
type name string

const (
	tokensTotal        name = "pitwall_tokens_total"
	costTotal          name = "pitwall_cost_usd_total"
	requestsTotal      name = "pitwall_requests_total"
	rewritesTotal      name = "pitwall_cold_rewrites_total"
	rewriteTokensTotal name = "pitwall_cold_rewrite_tokens_total"
	rewriteCostTotal   name = "pitwall_cold_rewrite_cost_usd_total"
	historyTokens      name = "pitwall_history_tokens"
	historyCost        name = "pitwall_history_cost_usd"
	historyRewrites    name = "pitwall_history_cold_rewrites"
	indexing           name = "pitwall_history_indexing"
	windowUsed         name = "pitwall_plan_window_used_ratio"
	windowRead         name = "pitwall_plan_window_read_timestamp_seconds"
	windowReset        name = "pitwall_plan_window_reset_timestamp_seconds"
	windowFull         name = "pitwall_plan_window_full_timestamp_seconds"
	sessions           name = "pitwall_sessions"
	attention          name = "pitwall_sessions_needing_attention"
	leaks              name = "pitwall_leaks"
	leakedPorts        name = "pitwall_leaked_ports"
	leakedBytes        name = "pitwall_leaked_bytes"
	sourceUp           name = "pitwall_source_up"
	machineUp          name = "pitwall_machine_up"
	buildInfo          name = "pitwall_build_info"
)

// catalogue lists the metrics in the order in which they are printed.
var catalogue = []struct {
	name name
	help string
}{
	{tokensTotal, "Tokens used since the metrics were first read."},
	{costTotal, "List price in US dollars of that use, as it was when the use was counted. Absent for a model with no price."},
	{requestsTotal, "Requests answered since the metrics were first read."},
	{rewritesTotal, "Requests that wrote a cold prompt cache again."},
	{rewriteTokensTotal, "Tokens that those requests wrote to the cache."},
	{rewriteCostTotal, "List price in US dollars of those writes."},
	{historyTokens, "Tokens in all of the history. It falls when history is forgotten or regrouped."},
	{historyCost, "List price in US dollars of all of the history, at today's prices. Absent for a model with no price."},
	{historyRewrites, "Cold rewrites in all of the history."},
	{indexing, "1 while a long history is being read, during which usage is absent."},
	{windowUsed, "Share of a plan window that is used, from 0 to 1."},
	{windowRead, "When that share was reported."},
	{windowReset, "When the plan window resets."},
	{windowFull, "When the plan window is forecast to fill. Absent unless that is before its reset."},
	{sessions, "Live sessions, by state."},
	{attention, "Live sessions that need their user, by reason."},
	{leaks, "Process trees that ended sessions have left running."},
	{leakedPorts, "Ports that those processes listen on."},
	{leakedBytes, "Memory that those processes take."},
	{sourceUp, "1 if a part of Pitwall is working, and 0 if it reports a problem."},
	{machineUp, "1 if the link to another machine is connected."},
	{buildInfo, "Always 1, with Pitwall's version as a label."},
}

// A sheet collects the samples of one reading.
type sheet map[name]map[string]state.Sample

// add adds to the sample that has those labels, which starts at 0.
func (s sheet) add(metric name, with labels, value float64) {
	if s[metric] == nil {
		s[metric] = map[string]state.Sample{}
	}
	key := with.key()
	s[metric][key] = state.Sample{Labels: with, Value: s[metric][key].Value + value}
}

// flag adds a sample that is 1 or 0.
func (s sheet) flag(metric name, with labels, holds bool) {
	if holds {
		s.add(metric, with, 1)
	} else {
		s.add(metric, with, 0)
	}
}

// metrics gives those that have a sample, in a fixed order.
func (s sheet) metrics() (all []state.Metric) {
	for _, entry := range catalogue {
		metric := state.Metric{Name: string(entry.name), Help: entry.help, Counter: strings.HasSuffix(string(entry.name), "_total")}
		for _, key := range slices.Sorted(maps.Keys(s[entry.name])) {
			metric.Samples = append(metric.Samples, s[entry.name][key])
		}
		if len(metric.Samples) > 0 {
			all = append(all, metric)
		}
	}
	return all
}
