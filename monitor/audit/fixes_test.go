package audit

import (
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestNothingIsAdvisedThatIsAlreadyDone(t *testing.T) {
	asIs := func(*config.Config) {}
	for _, c := range []struct {
		kind   state.FindingKind
		model  string
		level  state.ConnectLevel
		change func(*config.Config)
		want   string
	}{
		{state.LimitHits, "", state.NotConnected, asIs, "pitwall connect"},
		{state.LimitHits, "", state.ConnectLight, asIs, ""},
		{state.LimitHits, "", state.ConnectMod, asIs, ""},
		{state.LimitHits, "", state.ConnectMod, func(c *config.Config) { c.Alerts.Limits = false }, "pitwall audit --apply limit-hits"},
		{state.ColdRewrites, "", state.ConnectLight, asIs, "pitwall connect"},
		{state.ColdRewrites, "", state.ConnectMod, asIs, ""},
		{state.GitChecks, "", state.NotConnected, asIs, "pitwall connect"},
		{state.GitChecks, "", state.ConnectMod, asIs, "pitwall guard facts on"},
		{state.GitChecks, "", state.ConnectMod, func(c *config.Config) { c.Guards.Facts = true }, ""},
		{state.LargeContexts, "", state.ConnectMod, asIs, "pitwall guard band on"},
		{state.LargeContexts, "", state.ConnectMod, func(c *config.Config) { c.Guards.Band = true }, ""},
		{state.CostlySubagents, opus, state.ConnectMod, asIs, "pitwall guard agents on"},
		{state.CostlySubagents, opus, state.ConnectMod, func(c *config.Config) { c.Guards.Agents = true }, ""},
		{state.CostlySubagents, "claude-sonnet-5-5", state.ConnectMod, asIs, ""},
		{state.Retries, "", state.NotConnected, asIs, ""},
	} {
		settings := config.Default()
		c.change(settings)
		findings := []state.Finding{{Kind: c.kind, Instances: []state.Instance{{Model: c.model}}}}
		Advise(findings, Setup{Level: c.level, Config: settings})
		got := ""
		if fix := findings[0].Fix; fix != nil {
			got = fix.Command
		}
		if got != c.want {
			t.Errorf("%s at the level %q: got %q, want %q", c.kind, c.level, got, c.want)
		}
	}
}
