package window

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func minutesAgo(minutes float64) time.Time {
	return noon.Add(-time.Duration(minutes * float64(time.Minute)))
}

var everyRole = []state.Role{state.Explorer, state.Planner, state.Builder, state.Reviewer, state.Tester, state.Researcher, state.Writer, state.General}

func sampleAgent(n int) state.Agent {
	a := state.Agent{
		ID: fmt.Sprint("agent", n), Type: "general-purpose", Role: everyRole[n%len(everyRole)], Task: fmt.Sprint("Map module ", n),
		Model: new("claude-haiku-4-5"), State: state.AgentRunning, CostUSD: new(0.12 + float64(n)/100), TokensRead: 380_000,
		ContextTokens: new(int64(41_000)), Steps: 12, StartedAt: minutesAgo(2.25),
		Doing: &state.ToolCall{Tool: "Grep", Summary: "taxRate", StartedAt: minutesAgo(0.1)},
	}
	if ended := []state.AgentState{4: state.AgentDone, state.AgentFailed, state.AgentStopped, state.AgentDone}[n%8]; ended != "" {
		a.State, a.Doing, a.EndedAt = ended, nil, minutesAgo(1)
	}
	if n%8 == 2 {
		a.Parent, a.Depth = fmt.Sprint("agent", n-1), 1
	}
	return a
}

func sampleSession(id string, agents int) state.Session {
	s := state.Session{
		ID: id, Account: "/c", Cwd: "/srv/" + id, Project: id, Title: "cart tax fix", Version: "2.1.328", State: state.Busy,
		Model: new("claude-sonnet-5-5"), Effort: "high", CostUSD: new(1.01), OwnCostUSD: new(1.04),
		Tokens: state.Tokens{Input: 3200, Output: 18_000, CacheRead: 2_400_000, CacheWrite1h: 120_000},
		Context: state.Context{
			ContextTokens: new(int64(109_000)), ContextWindow: new(int64(200_000)), ContextLevel: state.Caution, CompactsAt: 167_000, Compactions: 1,
			ContextTrend: []state.ContextPoint{{Tokens: 60_000}, {Tokens: 120_000}, {Tokens: 160_000}, {Tokens: 20_000, Compacted: true}, {Tokens: 70_000}, {Tokens: 109_000}},
		},
		Cache:   state.Cache{Phase: state.CacheWarm, ExpiresAt: minutesAgo(-41), Lifetime: time.Hour, RewriteUSD: new(0.87), ReadUSD: new(0.04), HitRatio: new(0.95)},
		Turn:    state.Turn{Number: 7, StartedAt: minutesAgo(3), RespondedAt: minutesAgo(1)},
		Running: []state.ToolCall{{Tool: "Bash", Summary: "npm test", StartedAt: minutesAgo(0.2)}},
		Shells:  []state.BackgroundCommand{{ID: "b1", Command: "npm run dev", StartedAt: minutesAgo(30)}},
		Link: state.Link{Level: state.ConnectMod, AgentsGuarded: true, Categories: []state.Category{
			{Name: "Messages", Tokens: 88_000}, {Name: "System tools", Tokens: 17_000}, {Name: "Memory files", Tokens: 4000}, {Name: "MCP tools", Tokens: 23_000, Deferred: true},
		}},
	}
	for n := range agents {
		s.Agents = append(s.Agents, sampleAgent(n))
	}
	return s
}

func sampleSnapshot() *state.Snapshot {
	api := sampleSession("api", 0)
	api.Title, api.State, api.WaitingFor, api.Model, api.Running, api.Link = "rate limits", state.Waiting, "permission prompt", new("claude-opus-5"), nil, state.Link{}
	api.Need = state.Need{Attention: state.Asks, AttentionAt: minutesAgo(2), Says: "Bash: git push origin main"}
	api.Cache.Phase, api.Cache.ExpiresAt, api.Turn.RespondedAt = state.CacheExpiring, minutesAgo(-3), minutesAgo(57)
	return &state.Snapshot{
		Accounts: []state.Account{{Dir: "/c", Name: "c", Connection: state.Connection{Level: state.ConnectMod}}},
		Limits: []state.Limit{
			{Account: "/c", Window: state.FiveHour, UsedPercent: 62, ElapsedPercent: new(48.0), Pace: new(state.OverPace), ResetsAt: minutesAgo(-156), LimitAt: minutesAgo(-88), LastTurn: &state.TurnShare{Percent: 3}},
			{Account: "/c", Window: state.SevenDay, UsedPercent: 41, ElapsedPercent: new(43.0), Pace: new(state.OnPace), ResetsAt: noon.Add(96 * time.Hour)},
		},
		Sessions: []state.Session{sampleSession("shop", 8), api},
		Today:    state.Today{CostUSD: new(14.2)},
	}
}

var sampleSettings = state.SettingsFile{Path: "/p/config.toml", Settings: []state.Setting{
	{Key: "general.folders", Group: "app", Label: "More config folders", Help: "Watched beside the others.", Kind: state.SettingFolders, Value: "/old"},
	{Key: "general.theme", Group: "app", Label: "Theme", Kind: state.SettingChoice, Choices: []string{"system", "light", "dark"}, Value: "system", Default: "system"},
	{Key: "alerts.waiting", Group: "sessions", Label: "A session needs you", Kind: state.SettingSwitch, Value: "true", Default: "true"},
	{Key: "alerts.runaway_usd", Group: "sessions", Label: "When it has cost", Kind: state.SettingNumber, Unit: "$", Value: "3.5", Default: "2"},
	{Key: "actions.arm_for", Group: "context", Label: "Compact stays armed for", Kind: state.SettingDuration, Value: "6s", Default: "6s"},
}}

func sampleUsage(_ context.Context, q state.UsageQuery) (report state.UsageReport, _ error) {
	days := 365
	if !q.Since.IsZero() {
		days = int(noon.Sub(q.Since).Hours()/24) + 1
	}
	report.Total.CostUSD = new(0.0)
	for i := range days {
		day, n := noon.AddDate(0, 0, i+1-days), int64((days-i)*37%11)
		row := state.UsageRow{Key: day.Format(time.DateOnly), Label: day.Format("Mon 2 Jan"), Opens: &state.Filter{Since: day}}
		row.Totals = state.Totals{Requests: n * 40, Tokens: state.Tokens{Input: n * 900, Output: n * 21_000, CacheRead: n * 3_100_000, CacheWrite1h: n * 150_000}, CostUSD: new(float64(n) * 3.55)}
		report.Rows = append(report.Rows, row)
		report.Total.Requests += row.Requests
		report.Total.Add(row.Tokens, 1)
		*report.Total.CostUSD += *row.CostUSD
	}
	return report, nil
}

func sampleWindows() (reports []state.PlanWindowReport) {
	for i, limit := range sampleSnapshot().Limits {
		start := limit.ResetsAt.Add(-[]time.Duration{5 * time.Hour, 168 * time.Hour}[i])
		report := state.PlanWindowReport{Limit: limit, StartsAt: start, UnassignedPercent: limit.UsedPercent - 38, Shares: []state.Share{
			{ID: "shop", Label: "shop · cart tax fix", Percent: 30, CostUSD: 9, Parts: []state.Share{
				{Kind: state.ShareMain, Label: "conversation", Percent: 20, CostUSD: 6},
				{Kind: state.ShareAgent, Label: "Map module 1", Percent: 7.5, CostUSD: 2.25},
				{Kind: state.ShareRewrite, Label: "cold rewrite", Percent: 2.5, CostUSD: 0.75},
			}},
			{ID: "api", Label: "api · rate limits", Percent: 8, CostUSD: 2.4},
		}}
		for n := range 9 {
			report.Readings = append(report.Readings, state.Reading{At: start.Add(noon.Sub(start) * time.Duration(n) / 8), UsedPercent: limit.UsedPercent * float64(n*n) / 64})
		}
		reports = append(reports, report)
	}
	return reports
}

// furnished is a rig that shows the sample Snapshot at a tab, and answers that tab's Queries.
func furnished(tb testing.TB, tab state.Tab) *rig {
	r := newRig(tb)
	reply(r, state.Settings, sampleSettings)
	reply(r, state.Autostarts, false)
	reply(r, state.PlanWindows, sampleWindows())
	answer(r, state.Usage, sampleUsage)
	reply(r, state.Recent, []state.PastSession{{ID: "old", Project: "blog", Title: "dark mode", LastAt: minutesAgo(90)}})
	answer(r, state.Detail, func(_ context.Context, ref state.SessionRef) (state.SessionDetail, error) {
		s := sampleSession(ref.Name, 1)
		s.State = state.Ended
		return state.SessionDetail{
			Session: s, Resume: "claude --resume " + ref.Name,
			Tools: []state.Count{{Name: "Read", Count: 31}, {Name: "Bash", Count: 12}}, Skills: []state.Count{{Name: "deploy", Count: 1}},
			Servers:  []state.MCPServer{{Name: "github", Calls: 4}, {Name: "figma"}, {Name: "postgres", Error: "connection refused"}},
			Rewrites: []state.Rewrite{{At: minutesAgo(70), Tokens: 98_000, CostUSD: new(0.59), Cause: state.CausePause}},
		}, nil
	})
	reply(r, state.Work, state.AgentWork{Prompt: "Find where tax is worked out.", Result: "It is in cart/tax.ts.", Calls: []state.ToolCall{
		{Tool: "Read", Summary: "cart/tax.ts", StartedAt: minutesAgo(2), EndedAt: minutesAgo(1.95)},
		{Tool: "Bash", Summary: "ls missing", StartedAt: minutesAgo(1), EndedAt: minutesAgo(1), Failed: true},
	}})
	r.show(sampleSnapshot())
	r.open(state.View{Tab: tab, Session: "shop"})
	return r
}
