//go:build e2e

package e2e

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// live is the tray's only session, or an empty one.
func (w *world) live() state.Session {
	w.t.Helper()
	snap, err := state.Status.Call(w.t.Context(), w.backend(), state.None{})
	if must(w.t, err); len(snap.Sessions) != 1 {
		return state.Session{}
	}
	return snap.Sessions[0]
}

func TestParallelNestedAndStoppedAgentsCostWhatWasBilled(t *testing.T) {
	w := newWorld(t)
	w.tray()
	release, never := make(chan struct{}), make(chan struct{})
	w.api.On("send the team", fakeapi.Use(
		fakeapi.Agent("Explore", "map the modules", "haiku"),
		fakeapi.Agent("general-purpose", "review the cart", "opus"),
		fakeapi.Agent("general-purpose", "watch the logs", ""),
	), fakeapi.Say("They are on it."))
	w.api.On("map the modules", fakeapi.Use(fakeapi.Bash("ls")), fakeapi.Reply{Text: "One module.", Hold: release})
	w.api.On("review the cart", fakeapi.Use(fakeapi.Agent("general-purpose", "test the totals", "haiku")), fakeapi.Reply{Text: "Fine.", Hold: release})
	w.api.On("test the totals", fakeapi.Use(fakeapi.Bash("true")), fakeapi.Reply{Text: "They add up.", Hold: release})
	w.api.On("watch the logs", fakeapi.Use(fakeapi.Bash("true")), fakeapi.Reply{Text: "Nothing.", Hold: never})

	agents := map[string]state.Agent{}
	await := func(what string, want map[string]state.AgentState) {
		t.Helper()
		eventually(t, what, func() bool {
			for _, agent := range w.live().Agents {
				agents[agent.Task] = agent
			}
			for task, wanted := range want {
				if agents[task].State != wanted || agents[task].Steps == 0 {
					return false
				}
			}
			return true
		})
	}
	term := w.terminal()
	term.send("send the team")
	term.await("They are on it.")
	const running, done = state.AgentRunning, state.AgentDone
	await("four agents that outlast the turn", map[string]state.AgentState{
		"map the modules": running, "review the cart": running, "test the totals": running, "watch the logs": running,
	})
	if nested := agents["test the totals"]; nested.Parent != agents["review the cart"].ID || nested.Depth != 1 || nested.Role != state.Tester {
		t.Errorf("the nested agent is %+v", nested)
	}

	close(release)
	await("three to finish", map[string]state.AgentState{"map the modules": done, "review the cart": done, "test the totals": done, "watch the logs": running})
	w.api.On("stop the watcher", fakeapi.Use(fakeapi.Load("TaskStop")),
		fakeapi.Use(fakeapi.Tool{Name: "TaskStop", Input: fakeapi.Input{"task_id": agents["watch the logs"].ID}}), fakeapi.Say("Stopped."))
	term.turn("stop the watcher")
	await("the last to be stopped", map[string]state.AgentState{"watch the logs": state.AgentStopped})

	// The stopped agent's last request was never answered, and so never billed.
	billed := func(agent string) (usd float64) {
		for _, r := range w.api.Requests() {
			if (agent == "" || r.Agent == agent) && (r.Agent != agents["watch the logs"].ID || !strings.Contains(r.Body, "tool_result")) {
				usd += *price.NewList(nil, nil).Estimate(price.Class{Model: r.Model}, r.Billed)
			}
		}
		return usd
	}
	eventually(t, "the session's cost to be what was billed", func() bool { return math.Abs(*w.live().CostUSD-billed("")) < 1e-9 })
	for _, agent := range w.json("status").Get("sessions.0.agents").Array() {
		if want := billed(agent.Get("id").Str); want == 0 || math.Abs(agent.Get("cost_usd").Num-want) > 1e-9 {
			t.Errorf("billed $%v for %s", want, agent)
		}
	}
}

func TestCountdownFollowsTheRealClient(t *testing.T) {
	w := newWorld(t)
	w.tray()
	slow := make(chan struct{})
	w.api.On("say hello", fakeapi.Reply{Text: "Hello.", Context: 109_000, Hold: slow})
	term := w.terminal()
	time.AfterFunc(4*time.Second, func() { close(slow) })
	request := term.turn("say hello")
	eventually(t, "a warm cache", func() bool { return w.live().Cache.Phase == state.CacheWarm })
	s := w.live()
	// Claude Code notes a request a moment after it has sent it.
	if sent := s.Cache.ExpiresAt.Add(-time.Hour); sent.After(request.At.Add(time.Second/2)) || sent.Before(s.Turn.StartedAt) || *s.ContextTokens != request.Billed.Prompt() || *s.PID != term.pid {
		t.Errorf("the request arrived at %v with %d tokens: %+v", request.At, request.Billed.Prompt(), s)
	}

	term.send("/model opus")
	term.await("Yes")
	term.keys("Enter")
	eventually(t, "the switch of model", func() bool { s := w.live(); return s.Cache.Cause == state.CauseModel && *s.Model == opus })

	term.turn("say hello again")
	term.send("/compact")
	eventually(t, "the compaction", func() bool { s := w.live(); return s.Cache.Cause == state.CauseCompaction && *s.ContextTokens < 50_000 })

	term.send("/clear")
	eventually(t, "the session that /clear starts", func() bool { now := w.live(); return now.ID == term.id() && now.ID != s.ID })
	term.kill()
	eventually(t, "the killed session to go", func() bool { return !w.json("status").Get("sessions.0").Exists() })
}
