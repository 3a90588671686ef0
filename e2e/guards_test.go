//go:build e2e

package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/github/fakehub"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// reload waits for a resting session to load the mod again after a change. Claude Code does that
// silently, but each load of the mod writes its report.
func (w *world) reload(term *terminal, change func()) {
	w.t.Helper()
	report := w.paths.File("bridge/reports/" + term.id() + ".json")
	writtenAt := func() time.Time {
		info, err := os.Stat(report)
		must(w.t, err)
		return info.ModTime()
	}
	eventually(w.t, "the report to rest", func() bool { return time.Since(writtenAt()) > time.Second })
	before := writtenAt()
	change()
	eventually(w.t, "the mod to be reloaded", func() bool { return writtenAt().After(before) })
}

func TestAgentsGuard(t *testing.T) {
	w := newWorld(t)
	w.write("~/.claude/agents/deep.md", "---\nname: deep\ndescription: Thinks hard\nmodel: fable\n---\nThink.\n")
	w.pitwall("connect")
	w.plan(40)
	w.api.On("three helpers", fakeapi.Use(
		fakeapi.Agent("general-purpose", "named dear", "opus"), fakeapi.Agent("deep", "defined dear", ""), fakeapi.Agent("Explore", "cheap one", "haiku")))
	w.api.On("one helper", fakeapi.Use(fakeapi.Agent("Explore", "late one", "haiku")))
	ran := func(task string) bool {
		return w.count(func(r fakeapi.Request) bool { return r.Agent != "" && strings.Contains(r.Prompt, task) }) > 0
	}
	told := func(why string) {
		t.Helper()
		eventually(t, "Claude to be told "+why, func() bool {
			return w.count(func(r fakeapi.Request) bool { return r.Agent == "" && strings.Contains(r.Body, why) }) > 0
		})
	}
	term := w.connected("--model", "opus")
	w.reload(term, func() { w.pitwall("guard", "agents", "on") }) // The reload brings /pitwall.

	term.turn("three helpers")
	told("refuses subagents on opus")
	told("refuses subagents on claude-fable")
	if ran("named dear") || ran("defined dear") || !ran("cheap one") {
		t.Errorf("ran: named %t, defined %t, cheap %t", ran("named dear"), ran("defined dear"), ran("cheap one"))
	}
	// A fork of the session is no subagent, although it runs on Opus.
	w.api.On("four headings", fakeapi.Say("All is well."))
	wantAll(t, "the explanation", w.pitwall("explain"), "All is well.")

	w.plan(85)
	term.turn("one helper, refused")
	if told("the 5-hour window is at 85%"); ran("late one") {
		t.Error("a subagent ran at 85%")
	}
	term.send("/pitwall allow-agents")
	term.awaitLink("agents_allowed", "true")
	term.turn("three helpers, allowed")
	if !ran("named dear") || !ran("defined dear") {
		t.Error("the lifted guard still refuses")
	}
	w.tray()
	_, err := state.BlockAgents.Call(t.Context(), w.backend(), state.SessionRef{Name: term.id()})
	must(t, err)
	if term.turn("one helper, refused again"); ran("late one") {
		t.Error("the restored guard lets a subagent run")
	}
}

func TestSecretsGuard(t *testing.T) {
	t.Run("current", func(t *testing.T) { checkSecretsGuard(t, newWorld(t), "keys.txt") })
	// This version reads the files again after a compaction, where the current one only names them.
	t.Run("oldest", func(t *testing.T) {
		checkSecretsGuard(t, newOldWorld(t), "edited line", "MY_TOKEN=[masked-by-pitwall]")
	})
}

func checkSecretsGuard(t *testing.T, w *world, afterCompaction ...string) {
	secrets := []string{
		madeUpKey, "sk-" + "proj-" + strings.Repeat("Oa1", 10), "gh" + "p_" + strings.Repeat("Gh2", 12), "xo" + "xb-" + strings.Repeat("Sl3", 8),
		"AK" + "IA" + strings.Repeat("AW45", 4), "123456789:" + "AA" + strings.Repeat("Tg5", 11), strings.Repeat("UEVN", 16), "plain-value-77",
	}
	content := "harmless line\n" + strings.Join(secrets[:6], "\n") + "\n-----BEGIN " + "PRIVATE KEY-----\n" + secrets[6] + "\n-----END " + "PRIVATE KEY-----\nMY_TOKEN=" + secrets[7] + "\n"
	keys := w.write("keys.txt", content)
	w.write("mentioned.txt", "mentioned file\n"+content)
	w.pitwall("connect")
	w.pitwall("guard", "secrets", "on")
	w.api.On("look at them", fakeapi.Use(fakeapi.Read(keys), fakeapi.Bash("cat keys.txt"), fakeapi.Bash("cat keys.txt; exit 3")),
		fakeapi.Use(fakeapi.Bash("cat keys.txt; seq 40000"), fakeapi.Agent("Explore", "peek inside", "")))
	w.api.On("peek inside", fakeapi.Use(fakeapi.Read(keys)))
	w.api.On("write it back", fakeapi.Use(
		fakeapi.Write(keys, "MY_TOKEN=[masked-by-pitwall]\n"), fakeapi.Bash("echo 'MY_TOKEN=[masked-by-pitwall]' > keys.txt"),
	), fakeapi.Use(fakeapi.Edit(keys, "harmless line", "edited line")))
	term := w.connected()

	term.turn("look at them")
	transcript := w.run("sh", "-c", "cat ~/.claude/projects/*/*.jsonl")
	term.turn("write it back")
	if want := strings.Replace(content, "harmless", "edited", 1); w.read(keys) != want {
		t.Errorf("the file holds:\n%s", w.read(keys))
	}
	wantAll(t, "the turn with a mention", term.turn("see @mentioned.txt please").Body, "mentioned file")
	term.keys("!")
	term.send("cat keys.txt; echo by $((1+1)) hands")
	term.await("by 2 hands")
	wantAll(t, "the turn after the user's own command", term.turn("carry on").Body, "by 2 hands")
	w.pitwall("compact")
	wantAll(t, "the turn after a compaction", term.turn("and now").Body, afterCompaction...)

	for _, secret := range secrets {
		if n := w.count(func(r fakeapi.Request) bool { return strings.Contains(r.Body, secret) }); n > 0 || strings.Contains(transcript, secret) {
			t.Errorf("%s is in %d requests; in the tool calls' transcript: %t", secret, n, strings.Contains(transcript, secret))
		}
	}
}

func TestSecretsGuardFailsClosed(t *testing.T) {
	w := newWorld(t)
	w.pitwall("connect")
	w.pitwall("guard", "secrets", "on")
	const masking = "~/.claude/skills/pitwall/hooks/mask.ts"
	w.write(masking, strings.Replace(w.read(masking), "const lower =", "if (text.includes('sk-ant')) throw new Error('broken')\n const lower =", 1))
	w.api.On("look", fakeapi.Use(fakeapi.Read(w.write("key.txt", madeUpKey)), fakeapi.Bash("cat key.txt; exit 1")))
	w.print("look at @" + w.write("other.txt", madeUpKey))
	leaked := w.count(func(r fakeapi.Request) bool { return strings.Contains(r.Body, madeUpKey) })
	if withheld := w.count(func(r fakeapi.Request) bool { return strings.Contains(r.Body, "Withheld, because") }); leaked > 0 || withheld == 0 {
		t.Errorf("the key is in %d requests, and was withheld from %d", leaked, withheld)
	}
}

func TestGuardsOnWhatIsWrittenAndPasted(t *testing.T) {
	w := newWorld(t)
	w.write(w.paths.Config, "[guards]\ndashes = true\ndashes_skip = ['legal/**']\npasted = true\npasted_instruction = 'Weigh it first.'\n"+
		"[[guards.rewrites]]\npattern = '\\butili[sz]e(s?)'\nreplacement = 'use$1'\n")
	w.pitwall("connect")
	old := w.write("old.md", "keep — this\nchange — this\n")
	w.api.On("write prose",
		fakeapi.Use(fakeapi.Write(w.path("new.md"), "a — b—c —\r\n  it utilises\n"), fakeapi.Write(w.path("legal/terms.md"), "a — b\n"), fakeapi.Read(old)),
		fakeapi.Use(fakeapi.Edit(old, "change — this", "changed — now")))
	term := w.connected()
	term.turn("write prose")
	term.await("Rewrote text in ")
	if got := w.read("new.md") + w.read("legal/terms.md") + w.read(old); got != "a, b, c,\r\n  it uses\na — b\nkeep — this\nchanged, now\n" {
		t.Errorf("the files hold %q", got)
	}

	if strings.Contains(term.turn("review my code").Body, "Weigh it first.") {
		t.Error("a typed request counts as a pasted review")
	}
	w.run("tmux", "set-buffer", "Code review\n\n1. The tax is rounded twice.\n2. Nit: rename total.\n3. Add a test.\n")
	w.run("tmux", "paste-buffer", "-p", "-t", term.name)
	term.await("Pasted text")
	wantAll(t, "the prompt with a review", term.turn("what now").Body, "rounded twice", "Weigh it first.")
}

func TestFactsAndThreadsGuards(t *testing.T) {
	w := newWorld(t)
	pr := w.pullRequest()
	pr.Edit(func() {
		pr.pull.Threads = []fakehub.Thread{{Path: "cart.txt", Line: 1, Comments: []fakehub.Comment{{Author: "reviewer", Text: "This rounds twice."}}}}
	})
	w.start("node", "-e", "require('net').createServer().listen(4377, '127.0.0.1')")
	w.pitwall("connect")
	w.pitwall("guard", "facts", "on")
	w.pitwall("guard", "threads", "on")
	const tool = "mcp__pitwall__review_threads"
	w.api.On("read the threads", fakeapi.Use(fakeapi.Load(tool)), fakeapi.Use(fakeapi.Tool{Name: tool, Input: fakeapi.Input{}}))
	term := w.connected()
	hear := func(fact string) (request fakeapi.Request) {
		t.Helper()
		prompt := "go on"
		eventually(t, "Claude to hear "+fact, func() bool {
			prompt += "."
			request = term.turn(prompt)
			return strings.Contains(request.Body, fact)
		})
		return request
	}
	first := hear("Dev server: http://localhost:4377")
	wantAll(t, "the facts", first.Body, "Branch: 17-tax", "Issue: #17 Tax is off", "Pull request: PR #42 draft")

	w.tray()
	w.run("git", "switch", "-q", "-c", "18-shipping")
	changed := hear("Branch: 18-shipping")
	for range 2 {
		changed = term.turn("let it settle" + strings.Repeat(".", len(w.api.Requests())))
	}
	last := term.turn("nothing changed")
	if strings.Count(last.Body, "Current facts") != strings.Count(changed.Body, "Current facts") {
		t.Error("facts that did not change were told again")
	}
	for _, part := range []string{"system", "tools", "messages.0.content.#.text"} {
		if first.Get(part).Raw != last.Get(part).Raw {
			t.Errorf("%s changed, which breaks the cached prefix", part)
		}
	}

	// A change in the middle of a turn does not wait for the next prompt.
	release := make(chan struct{})
	w.api.On("branch off", fakeapi.Use(fakeapi.Bash("git switch -q -c 19-returns")), fakeapi.Reply{Hold: release, Tools: []fakeapi.Tool{fakeapi.Bash("sleep 1")}})
	term.send("branch off")
	eventually(t, "the mod to take the facts", func() bool {
		return strings.Contains(w.read(w.paths.File("bridge/reports/"+term.id()+".json")), "19-returns")
	})
	close(release)
	eventually(t, "Claude to hear them", func() bool {
		return w.count(func(r fakeapi.Request) bool { return strings.Contains(r.Body, "Branch: 19-returns") }) > 0
	})

	w.pitwall("quit")
	w.run("git", "switch", "-q", "17-tax")
	term.turn("read the threads")
	requests := w.api.Requests()
	wantAll(t, "the tool's result", requests[len(requests)-1].Get("messages").Raw, "1 open review thread", "cart.txt:1", "This rounds twice.")
}

func TestBand(t *testing.T) {
	w := newWorld(t)
	s := w.screen()
	w.run("git", "init", "-q", "-b", "cart-tax")
	w.pitwall("connect")
	w.write(w.paths.Config, "[general]\ntheme = 'light'\n")
	w.pitwall("guard", "band", "on")
	w.plan(62)
	term := w.connected()
	term.turn("with the tray closed")
	term.await("5h 62%")
	term.send("/pitwall usage") // It starts the tray, too.
	t.Cleanup(func() { _, _, _ = w.try("pitwall", "quit") })
	s.window()
	s.shoot("band-opens-usage")
	w.plan(64)
	term.turn("with the tray")
	term.await("5h 64%")
	wantAll(t, "the band", term.screen(), "activity", "context", "14k of 1M", "cart-tax", "usage", "cache warm", "[ Handoff ]", "[ Compact ]")

	term.pressLastInBand()
	term.await("Press again: Compact")
	if w.compactions() != 0 {
		t.Error("one press compacted")
	}
	term.keys("Enter")
	eventually(t, "the compaction", func() bool { return w.compactions() == 1 })
	w.awaitLedger()

	term.send("/pitwall hide")
	eventually(t, "the band to go", func() bool { return !strings.Contains(term.screen(), "[ Handoff ]") })
	term.send("/pitwall")
	term.await("k  of 1M") // The size is that from before the compaction, until the tray has caught up.
	term.send("/pitwall show")
	term.await("[ Handoff ]")
	if strings.Contains(term.turn("afterwards").Body, "of 1M") {
		t.Error("/pitwall's rows went to the model")
	}

	e, window := s.eye(), s.window()
	term.send("/pitwall memory")
	e.awaitTab(window, slices.Index(state.Tabs, state.TabMemory), "light")
	term.send("/pitwall handoff")
	eventually(t, "the Handoff dialog to dim the sidebar", func() bool {
		return e.pixel(window, 14, 76+36) != paper["light"] && e.pixel(window, 14, 76+4*36) != paper["light"]
	})
	e.shoot("band-opens-handoff")
	e.keys("Escape")
	e.awaitTab(window, slices.Index(state.Tabs, state.TabSession), "light")

	s.pick("shop", "Compact")
	eventually(t, "the menu's compaction", func() bool { return w.compactions() == 2 })
}

func TestModFollowsSettingsUpgradesAndDisconnect(t *testing.T) {
	w := newWorld(t)
	w.write("~/.claude/commands/pitwall.md", "The user's own command.\n")
	w.pitwall("connect")
	w.pitwall("guard", "band", "on")
	w.api.On("write", fakeapi.Use(fakeapi.Bash("rm -f a.md")), fakeapi.Use(fakeapi.Write(w.path("a.md"), "a — b")))
	term := w.connected()
	if _, said, err := w.try("pitwall", "compact"); err == nil {
		t.Errorf("compacting nothing succeeds: %s", said)
	}

	// Another version's mod is replaced when the tray starts, and the clash over /pitwall breaks nothing.
	const module = "~/.claude/skills/pitwall/hooks/register.ts"
	current := w.read(module)
	w.write(module, "export const register = (on) => on('session.start', ($, e, next) => ($.ui.status('another version'), next(e)))\n")
	term.await("another version")
	w.reload(term, func() { w.tray() })
	if term.await("[ Handoff ]"); w.read(module) != current {
		t.Error("the mod was not upgraded")
	}
	_, err := state.Set.Call(t.Context(), w.backend(), state.Change{Key: "guards.dashes", Value: "true"})
	must(t, err)
	eventually(t, "the tray to pass the guard on", func() bool {
		return strings.Contains(w.read("~/.claude/skills/pitwall/hooks/policy.ts"), `"rewrites"`)
	})
	if term.turn("write once"); w.read("a.md") != "a, b" {
		t.Errorf("with the guard on in Settings the file holds %q", w.read("a.md"))
	}

	// /clear begins another session in the same process.
	w.pitwall("effort", "max")
	before := term.id()
	term.send("/clear")
	eventually(t, "a new session", func() bool { return term.id() != before })
	term.awaitLink("level", "mod")
	if request := term.turn("cleared"); effortOf(request) == "max" {
		t.Error("the last session's effort still holds")
	}
	w.pitwall("effort", "low")
	term.await("low effort for this session")

	w.pitwall("disconnect")
	eventually(t, "the open session to let go", func() bool { return !strings.Contains(term.screen(), "for this session") })
	if request := term.turn("write again"); w.read("a.md") != "a — b" || effortOf(request) == "low" {
		t.Errorf("after disconnecting the file holds %q, at %s effort", w.read("a.md"), effortOf(request))
	}
}
