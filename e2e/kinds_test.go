//go:build e2e

package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// awaitFacts waits until some values print as wanted.
func awaitFacts(t testing.TB, what, want string, facts func() any) {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		got := fmt.Sprint(facts())
		if got == want {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("%s: got %s, want %s", what, got, want)
		}
	}
}

// awaitSession waits until a gjson path into the one live session of `pitwall status` gives the wanted JSON.
func (w *world) awaitSession(path, want string) {
	w.t.Helper()
	awaitFacts(w.t, path, want, func() any {
		return gjson.Get(w.json("status").Get("sessions.0").Raw, path).Get("@ugly").Raw
	})
}

func (w *world) awaitPrompts(want string) {
	w.t.Helper()
	awaitFacts(w.t, "the review's prompts", want, func() any { return w.json("review").Get("turns.#.prompt|@ugly").Raw })
}

func TestAnAdvisorCostsWhatTheClientCounts(t *testing.T) {
	w := newWorld(t)
	w.api.On("think hard", fakeapi.Reply{
		Usage:   state.Tokens{Output: 100, CacheRead: 240_000, CacheWrite1h: 1500},
		Advisor: opus, Advice: state.Tokens{Input: 100_000, Output: 4000},
	})
	result := w.print("think hard")
	s := w.json("session", result.Get("session_id").Str)
	got := fmt.Sprintf("$%.4f for a context of %s", s.Get("session.cost_usd").Num, s.Get("session.context_tokens"))
	if want := fmt.Sprintf("$%.4f for a context of 121500", result.Get("total_cost_usd").Num); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if advice := w.json("usage", "--by", "model").Get(`rows.#(key=="` + opus + `").output`).Int(); advice != 4000 {
		t.Errorf("the advisor has %d output tokens, want 4000", advice)
	}
}

func TestAWorkflowsAgentRunsOnceAndStaysDone(t *testing.T) {
	w := newWorld(t)
	w.tray()
	const script = "export const meta = {name: 'count', description: 'Counts'}\nreturn await agent('count the files')"
	release := make(chan struct{})
	w.api.On("run the flow", fakeapi.Use(fakeapi.Load("Workflow")), fakeapi.Use(fakeapi.Tool{Name: "Workflow", Input: fakeapi.Input{"script": script}}))
	w.api.On("count the files", fakeapi.Use(fakeapi.Bash("ls")), fakeapi.Reply{Text: "None.", Hold: release})
	term := w.terminal("--allowedTools", "Workflow")
	term.send("run the flow")
	w.awaitSession("agents.#.state", `["running"]`)
	close(release)
	term.await("Noted.")
	w.awaitSession("agents.#.state", `["done"]`)

	w.api.On("something else", fakeapi.Reply{Hold: make(chan struct{})})
	term.send("something else")
	w.awaitSession("[state,turn.number,agents.#.state]", `["busy",2,["done"]]`)
}

func TestATeammateIsDoneWhenItHasAnsweredAndItsMessageIsNoPrompt(t *testing.T) {
	w := newWorld(t)
	w.env = append(w.env, "CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS=1")
	w.tray()
	mate := fakeapi.Agent("general-purpose", "check the cart", "")
	mate.Input["name"] = "checker"
	w.api.On("form a team", fakeapi.Use(mate))
	w.api.On("check the cart", fakeapi.Use(fakeapi.Bash("ls")), fakeapi.Say("It is fine."))
	term := w.terminal("--teammate-mode", "in-process")
	term.send("form a team")
	eventually(t, "the teammate's message", func() bool {
		_, sent := w.api.Last("Another Claude session sent a message")
		return sent
	})
	w.awaitSession("[state,agents.#.state]", `["idle",["done"]]`)

	w.api.On("something else", fakeapi.Reply{Hold: make(chan struct{})})
	term.send("something else")
	w.awaitSession("[state,turn.number,agents.#.state]", `["busy",2,["done"]]`)
	w.awaitPrompts(`["form a team","something else"]`)
}

func TestAPromptTypedDuringATurnIsInTheReview(t *testing.T) {
	w := newWorld(t)
	w.tray()
	release := make(chan struct{})
	w.api.On("fix the cart", fakeapi.Reply{Tools: []fakeapi.Tool{fakeapi.Bash("true")}, Hold: release})
	term := w.terminal()
	term.send("fix the cart")
	w.awaitSession("state", `"busy"`)
	term.send("also the notes")
	term.await("queued")
	close(release)
	w.awaitPrompts(`["fix the cart","also the notes"]`)
	w.awaitSession("[state,turn.number]", `["idle",2]`)
}

func TestAGoalOpensATurn(t *testing.T) {
	w := newWorld(t)
	w.tray()
	w.api.On("make the tests pass", fakeapi.Use(fakeapi.Bash("true")), fakeapi.Reply{Hold: make(chan struct{})})
	w.terminal().send("/goal make the tests pass")
	w.awaitSession("[state,turn.number,turn.ended_at,cache.phase]", `["busy",1,null,"warm"]`)
	w.awaitPrompts(`["/goal make the tests pass"]`)
}

// The mod reports the window and the point of compaction as Claude Code itself has them.
func TestASmallerWindowIsSeenWithAndWithoutTheMod(t *testing.T) {
	for name, shrink := range map[string]func(*world){
		"autoCompactWindow":               func(w *world) { w.write("~/.claude/settings.json", `{"autoCompactWindow":200000}`) },
		"CLAUDE_CODE_AUTO_COMPACT_WINDOW": func(w *world) { w.env = append(w.env, "CLAUDE_CODE_AUTO_COMPACT_WINDOW=200000") },
		"CLAUDE_CODE_DISABLE_1M_CONTEXT":  func(w *world) { w.env = append(w.env, "CLAUDE_CODE_DISABLE_1M_CONTEXT=1") },
	} {
		t.Run(name, func(t *testing.T) {
			const figures, want = "[context_window,compacts_at_tokens,context_level]", `[200000,167000,"critical"]`
			w := newWorld(t)
			w.tray()
			shrink(w)
			w.api.On("fill it", fakeapi.Reply{Context: 165_000})
			term := w.terminal()
			term.turn("fill it")
			w.awaitSession(figures, want)

			w.pitwall("connect")
			term.send("/reload-plugins")
			awaitFacts(t, "the mod's point of compaction", "167000", func() any {
				return gjson.Get(w.read(w.paths.File("bridge/reports/"+term.id()+".json")), "compacts_at")
			})
			term.awaitLink("level", "mod")
			w.awaitSession(figures, want)
		})
	}
}

func TestASessionSentToTheBackgroundKeepsItsCacheAndItsCost(t *testing.T) {
	w := newWorld(t)
	w.tray()
	w.api.On("fill it", fakeapi.Reply{Context: 100_000})
	term := w.terminal()
	term.turn("fill it")
	eventually(t, "a cost", func() bool { return w.live().Tokens.Output > 0 })
	before := w.live()
	term.send("/background")
	awaitFacts(t, "whether it has a new id, its title, tokens and cache", fmt.Sprint([]any{true, "fill it", before.Tokens, state.CacheWarm}), func() any {
		s := w.live()
		return []any{s.ID != before.ID, s.Title, s.Tokens, s.Cache.Phase}
	})
	w.awaitSession("context_tokens", "100000")
}

func TestAMonitorIsListedWithTheShellsUntilItEnds(t *testing.T) {
	w := newWorld(t)
	w.tray()
	watch := fakeapi.Input{"description": "the log", "command": "sh watch.sh", "timeout_ms": 600_000}
	w.write("watch.sh", "echo started; until [ -e over ]; do sleep 0.1; done")
	w.api.On("watch the log", fakeapi.Use(fakeapi.Load("Monitor")), fakeapi.Use(fakeapi.Tool{Name: "Monitor", Input: watch}))
	term := w.terminal("--allowedTools", "Monitor")
	term.send("watch the log")
	term.await("Noted.") // Its first event is no end.
	w.awaitSession("[state,shells.#.command]", `["idle",["sh watch.sh"]]`)
	w.write("over", "")
	w.awaitSession("shells", "[]")
}

func TestAnOpenQuestionIsWaiting(t *testing.T) {
	w := newWorld(t)
	w.pitwall("connect")
	w.tray()
	question := fakeapi.Input{"question": "Which rounding?", "header": "Rounding", "multiSelect": false, "options": []fakeapi.Input{
		{"label": "Up", "description": "Always up"}, {"label": "Even", "description": "To the even cent"},
	}}
	ask := fakeapi.Tool{Name: "AskUserQuestion", Input: fakeapi.Input{"questions": []fakeapi.Input{question}}}
	w.api.On("ask me", fakeapi.Reply{Text: "One question.", Tools: []fakeapi.Tool{ask}, Pause: time.Second})
	term := w.connected()
	term.send("ask me")
	term.await("To the even cent")
	w.awaitSession("[state,waiting_for,running.#.tool,cache.phase]", `["waiting","input needed",["AskUserQuestion"],"warm"]`)
	term.keys("Enter")
	w.awaitSession("[state,running]", `["idle",[]]`)
}
