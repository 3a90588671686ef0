//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// refused runs Pitwall, and wants it to fail for that reason.
func (w *world) refused(reason string, args ...string) {
	w.t.Helper()
	if _, said, err := w.try("pitwall", args...); err == nil || !strings.Contains(said, reason) {
		w.t.Fatalf("pitwall %v said %q (%v), want it to fail with %q", args, said, err, reason)
	}
}

func TestHandoffLeadsToAFreshContext(t *testing.T) {
	const summary = "The cart is half done."
	w := newWorld(t)
	w.pitwall("connect")
	release := make(chan struct{})
	w.api.On("Write a handoff", fakeapi.Say(summary))
	w.api.On("build the cart", fakeapi.Say("An answer of the old conversation."))
	w.api.On("slowly", fakeapi.Reply{Text: "At last.", Hold: release})
	summaries := func() int {
		return w.count(func(r fakeapi.Request) bool { return strings.Contains(r.Body, "Write a handoff") })
	}
	tray := w.tray()
	term := w.connected()
	term.turn("build the cart")
	old := term.id()

	w.pitwall("handoff", old)
	must(t, tray.Kill())
	if again := w.json("handoff", old); summaries() != 1 || again.Get("summary.turn").Int() != 1 || !strings.Contains(again.Raw, summary) {
		t.Fatalf("got %s after %d requests, want the kept summary of turn 1 after one", again, summaries())
	}

	term.send("slowly")
	eventually(t, "the request", func() bool { _, sent := w.api.Last("slowly"); return sent })
	w.refused("turn", "handoff", "--last", "--clear", old)
	close(release)
	eventually(t, "the turn to end", func() bool { return term.entry("status").Str == "idle" })
	term.send("/model")
	term.await("Select model")
	w.refused("gives the text again", "handoff", "--last", "--clear", old)
	term.keys("Escape")
	eventually(t, "the dialog to close", func() bool {
		return !strings.Contains(term.screen(), "Select model") && term.entry("status").Str == "idle"
	})
	term.draft("my own draft")
	w.refused("holds a draft", "handoff", "--last", "--clear", old)
	if term.id() != old || !strings.Contains(term.screen(), "my own draft") {
		t.Fatal("the session was cleared or its draft lost, want both untouched")
	}

	before := len(w.api.Requests())
	w.pitwall("handoff", "--last", "--clear", "--replace", old)
	term.await(summary)
	if sent := len(w.api.Requests()) - before; term.id() == old || sent != 0 {
		t.Fatalf("the session is %s after %d requests, want a new one after none", term.id(), sent)
	}
	term.keys("Enter")
	eventually(t, "the first request", func() bool { _, sent := w.api.Last("This carries on"); return sent })
	first, _ := w.api.Last("This carries on")
	wantAll(t, "the first prompt", first.Prompt, summary, "the work went on", "build the cart")
	if strings.Contains(first.Body, "of the old conversation") || strings.Contains(first.Body, "my own draft") {
		t.Error("the request holds the old conversation or the draft, want only the handoff")
	}

	// The cleared session's summary can still go to another, and goes when its transcript does.
	other := w.connected()
	w.pitwall("handoff", old, "--into", other.id())
	other.await(summary)
	transcripts, _ := filepath.Glob(w.path("~/.claude/projects/*/" + old + ".jsonl"))
	must(t, os.Remove(transcripts[0]))
	w.tray()
	eventually(t, "the summary to be deleted", func() bool { return w.run("ls", w.paths.File("bridge/summaries")) == "" })
}

func TestStoppingOneAgentLeavesTheRest(t *testing.T) {
	w := newWorld(t)
	w.pitwall("connect")
	w.tray()
	release := make(chan struct{})
	w.api.On("send the team", fakeapi.Use(
		fakeapi.Agent("general-purpose", "run away", ""),
		fakeapi.Agent("general-purpose", "review the cart", ""),
	), fakeapi.Say("They are on it."))
	w.api.On("run away",
		fakeapi.Use(fakeapi.Agent("general-purpose", "help it", ""), fakeapi.Bash("echo kept > work.txt")),
		fakeapi.Use(fakeapi.Bash("echo $$ > shell.pid; sleep 100")),
		fakeapi.Use(fakeapi.Bash("echo ran > after.txt")))
	w.api.On("help it", fakeapi.Reply{Text: "Helped.", Hold: release})
	w.api.On("review the cart", fakeapi.Reply{Text: "Fine.", Hold: release})
	term := w.connected()
	term.send("send the team")
	agent := func(task string) state.Agent {
		for _, agent := range w.live().Agents {
			if agent.Task == task {
				return agent
			}
		}
		return state.Agent{}
	}
	eventually(t, "the agents", func() bool { return w.read("shell.pid") != "" && len(w.live().Agents) == 3 })
	w.refused("agents are at work", "handoff", "--no-summary", "--clear", term.id())

	ref := state.AgentRef{Session: term.id(), Agent: agent("run away").ID}
	requests := func() int { return w.count(func(r fakeapi.Request) bool { return r.Agent == ref.Agent }) }
	before := requests()
	_, err := state.StopAgent.Call(t.Context(), w.backend(), ref)
	must(t, err)
	eventually(t, "the agent to show as stopped", func() bool { return agent("run away").State == state.AgentStopped })
	eventually(t, "Claude to be told", func() bool {
		return w.count(func(r fakeapi.Request) bool {
			return r.Agent == "" && strings.Contains(r.Body, "has asked Pitwall to stop")
		}) > 0
	})
	eventually(t, "its command to end", func() bool {
		_, err := os.Stat("/proc/" + strings.TrimSpace(w.read("shell.pid")))
		return err != nil
	})
	close(release)
	eventually(t, "the other agents to finish", func() bool {
		return agent("review the cart").State == state.AgentDone && agent("help it").State == state.AgentDone
	})
	if more := requests() - before; more != 0 || w.read("after.txt") != "" || w.read("work.txt") != "kept\n" {
		t.Errorf("it made %d more requests, and left %q and %q; want none, and only its earlier work", more, w.read("work.txt"), w.read("after.txt"))
	}
	if _, err := state.StopAgent.Call(t.Context(), w.backend(), ref); err == nil {
		t.Error("stopping it again succeeded, want an error")
	}
}

func TestAnAnswerToClaudeNeverPressesTheBand(t *testing.T) {
	w := newWorld(t)
	w.pitwall("connect")
	w.pitwall("guard", "band", "on")
	w.tray()
	term := w.connected()
	term.turn("give me options")
	term.await("Handoff")
	for _, answer := range []string{"2", "0", "9", "y"} {
		term.keys(answer)
		time.Sleep(time.Second) // Claude Code takes a digit for a hotkey only after a pause.
		term.keys("-l", " it is")
		term.await(answer + " it is")
		term.keys("C-u")
		eventually(t, "an empty prompt box", func() bool { return !strings.Contains(term.screen(), " it is") })
	}

	if w.compactions() != 0 {
		t.Error("an answer compacted the session, want no press")
	}

	// The keyboard still reaches the band, and an answer takes the focus back from it.
	term.pressLastInBand()
	term.await("Press again: Compact")
	if request := term.turn("2 then"); w.compactions() != 0 {
		t.Errorf("got a compaction, want only the answer %q", request.Prompt)
	}
}

// pressLastInBand gives the band the focus, and presses Compact.
func (term *terminal) pressLastInBand() {
	term.keys("C-x", "Tab")
	for _, key := range []string{"BTab", "Enter"} {
		time.Sleep(500 * time.Millisecond) // Keys that come together count as a paste.
		term.keys(key)
	}
}
