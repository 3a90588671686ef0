package monitor

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/system"
)

// kindPit is a pit whose config folder is a copy of one in testdata/kinds, a few seconds after it was written.
func kindPit(t *testing.T, name string) *pit {
	p := newPit(t)
	p.Close()
	p.now = time.Date(2027, 1, 2, 11, 45, 0, 0, time.UTC)
	p.must(os.CopyFS(p.account, os.DirFS(filepath.Join("../testdata/kinds", name))))
	p.start()
	return p
}

// register makes the test's own process that of a session. An empty status is one that the registry does not record.
func (p *pit) register(id, status string) state.Session {
	p.t.Helper()
	entry := fmt.Sprintf(`{"pid":%d,"procStart":%q,"sessionId":%q,"cwd":"/home/dev/app","status":%q}`, os.Getpid(), system.StartToken(os.Getpid()), id, status)
	p.must(os.WriteFile(filepath.Join(p.account, "sessions", "1.json"), []byte(entry), 0o600))
	live := p.status().Session(id)
	if live == nil {
		p.t.Fatalf("session %s is not live", id)
	}
	return *live
}

func (p *pit) detail(id string) state.Session {
	p.t.Helper()
	detail, err := state.Detail.Call(p.t.Context(), p, state.SessionRef{Name: id})
	p.must(err)
	return detail.Session
}

func (p *pit) prompts(id string) (prompts []string) {
	p.t.Helper()
	review, err := state.ReviewTurns.Call(p.t.Context(), p, state.SessionRef{Name: id})
	p.must(err)
	for _, turn := range review.Turns {
		prompts = append(prompts, turn.Prompt)
	}
	return prompts
}

func (p *pit) want(what string, got any, want string) {
	p.t.Helper()
	if text := fmt.Sprint(got); text != want {
		p.t.Errorf("%s: got %s, want %s", what, text, want)
	}
}

func dollars(usd *float64) string {
	if usd == nil {
		return "unknown"
	}
	return fmt.Sprintf("%.3f", *usd)
}

func TestAnAdvisorIsBilledOnceUnderItsOwnModel(t *testing.T) {
	p := kindPit(t, "advisor-cost")
	var rows []string
	for _, row := range p.usageOf(p.Monitor, state.ByModel).Rows {
		rows = append(rows, row.Key+" "+dollars(row.CostUSD))
	}
	p.want("usage", rows, "[claude-opus-5 0.600 claude-sonnet-4-6 0.084]")
	p.want("the session's cost", dollars(p.detail("s").CostUSD), "0.684")
}

func TestTheContextAfterAnAdvisorIsThatOfTheLastPass(t *testing.T) {
	p := kindPit(t, "advisor-context")
	s := p.register("s", "idle")
	p.want("context, window and rewrite", []any{*s.ContextTokens, *s.ContextWindow, dollars(s.Cache.RewriteUSD)}, "[121500 200000 0.729]")
}

func TestAWorkflowsAgentStaysDoneAndItsJournalIsNoAgent(t *testing.T) {
	p := kindPit(t, "workflow-agents-stay-done")
	agents := p.register("s", "busy").Agents
	if len(agents) != 1 || agents[0].ID != "a1" || agents[0].State != state.AgentDone {
		t.Errorf("got %+v, want a1 alone, and done", agents)
	}
}

func TestOnlyWhatTheUserTypedIsAPrompt(t *testing.T) {
	for _, c := range []struct{ kind, session, title, prompts string }{
		{"teammate-message-is-no-prompt", "s", "fix the cart tax", "[fix the cart tax round the tax up]"},
		{"teammate-message-is-no-prompt", "t", "", "[]"},
		{"editor-tags", "s", "fix the cart tax", "[fix the cart tax tidy this]"},
		{"accepted-plan-is-no-paste", "s", "Cart tax", "[Cart tax - Round each line before the sum"},
	} {
		p := kindPit(t, c.kind)
		p.want(c.kind+", the title", p.detail(c.session).Title, c.title)
		if got := fmt.Sprint(p.prompts(c.session)); !strings.HasPrefix(got, c.prompts) {
			t.Errorf("%s: got the turns %s, want %s", c.kind, got, c.prompts)
		}
		report, err := state.Audit.Call(t.Context(), p, state.AuditQuery{Sessions: 30})
		p.must(err)
		p.want(c.kind+", the findings", report.Findings, "[]")
	}
}

func TestAPromptTypedDuringATurnAndAGoalOpenTurns(t *testing.T) {
	p := kindPit(t, "prompt-typed-in-a-turn")
	p.want("turns", strings.Join(p.prompts("s"), "; "), "fix the cart tax; also delete the old notes")

	p = kindPit(t, "goal")
	p.want("state", p.register("s", "").State, "busy")
	p.want("turns", p.prompts("s"), "[/goal make the tests pass]")
}

func TestASmallerWindowComesFromTheSettings(t *testing.T) {
	p := kindPit(t, "auto-compact-window")
	context := func(s state.Session) []any { return []any{*s.ContextWindow, s.CompactsAt, s.ContextLevel} }
	p.want("ended", context(p.detail("s")), "[200000 167000 critical]")
	p.want("live", context(p.register("s", "idle")), "[200000 167000 critical]")

	p.must(os.Remove(filepath.Join(p.account, "settings.json")))
	p.want("with the setting gone", context(p.pass(time.Minute).Sessions[0]), "[1000000 967000 fine]")
}

func TestALoginDropsTheReadingsOfTheAccountBefore(t *testing.T) {
	p := kindPit(t, "refusal-then-answers")
	p.want("with the session ended", p.status().Limits, "[]")
	p.register("s", "idle")
	p.want("with it live", p.status().Limits, "[]")

	p.must(os.RemoveAll(filepath.Join(p.account, "projects")))
	p.restart()
	p.want("from the ledger alone", p.status().Limits, "[]")
	shop := p.racer("shop")
	shop.Prompt("go")
	shop.Refuse(p.clock().Add(time.Hour))
	shop.is("idle")
	p.want("windows after a later refusal", len(p.status().Limits), "1")
}

func TestABackgroundedSessionKeepsItsCacheAndItsCost(t *testing.T) {
	p := kindPit(t, "backgrounded-before-its-first-turn")
	facts := func(s state.Session) []any {
		return []any{s.Title, *s.ContextTokens, s.Cache.Phase, dollars(s.CostUSD)}
	}
	p.want("with no file yet", facts(p.register("b", "idle")), "[fix the cart tax 100000 warm 1.000]")

	// Its own file begins with a copy of the conversation.
	dir := filepath.Join(p.account, "projects", "-home-dev-app")
	before, _, _ := strings.Cut(string(p.content(filepath.Join(dir, "s.jsonl"))), `{"type":"continued-in"`)
	copied := strings.ReplaceAll(before, `"sessionId":"s"`, `"sessionId":"b","requestSessionId":"s"`)
	next := `{"type":"assistant","sessionId":"b","requestId":"r","timestamp":"2027-01-02T11:44:50Z",` +
		`"message":{"id":"next","model":"claude-opus-5","usage":{"cache_read_input_tokens":102000}}}` + "\n"
	p.must(os.WriteFile(filepath.Join(dir, "b.jsonl"), []byte(copied+next), 0o600))
	const want = "[fix the cart tax 102000 warm 1.051]"
	p.want("with a file", facts(p.status().Sessions[0]), want)
	p.restart()
	p.want("after a restart", facts(p.status().Sessions[0]), want)
}

func TestAnOpenQuestionIsWaitingWithNoRegistryToSaySo(t *testing.T) {
	p := kindPit(t, "open-question")
	s := p.register("s", "")
	p.want("state", []any{s.State, s.WaitingFor}, "[waiting input needed]")
}

func TestACompactionThatNobodyReportedMakesTheCostALowerBound(t *testing.T) {
	p := newPit(t)
	shop := p.racer("shop")
	p.want("before", shop.turn().Sessions[0].Partial, "false")
	shop.Compact(3000)
	shop.is("idle")
	p.want("unconnected", p.status().Sessions[0].Partial, "true")

	spent := fmt.Sprintf(`{"session":%q,"transcript":%q,"model":%q,"at":%q,"tokens":{"output":500}}`, shop.Session, shop.Path(), shop.Model, p.clock().Format(time.RFC3339))
	p.must(config.WriteFile(filepath.Join(p.Paths.File("bridge"), "spent", "1.json"), []byte(spent)))
	p.want("once the mod has reported it", p.status().Sessions[0].Partial, "false")

	p.pass(time.Hour)
	shop.At = p.clock()
	shop.Compact(3000)
	shop.is("idle")
	shop.leave()
	p.status()
	p.want("ended after another", p.detail(shop.Session).Partial, "true")
}
