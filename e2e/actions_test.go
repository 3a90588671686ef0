//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	sonnet = "claude-sonnet-5-6"
	opus   = "claude-opus-5-6"
)

// madeUpKey is put together here so that no secret scanner takes it for a real one.
var madeUpKey = "sk-" + "ant-api03-" + strings.Repeat("Zx9", 12)

func wantAll(t testing.TB, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%.3000s", what, part, text)
		}
	}
}

// effortOf gives the effort in force: that of the last message that changes it, else the request's.
func effortOf(request fakeapi.Request) string {
	if changes := request.Get("messages.#.output_config.effort").Array(); len(changes) > 0 {
		return changes[len(changes)-1].Str
	}
	return request.Get("output_config.effort").Str
}

func (w *world) count(match func(fakeapi.Request) bool) int {
	return len(slices.DeleteFunc(w.api.Requests(), func(r fakeapi.Request) bool { return !match(r) }))
}

func (w *world) compactions() int {
	return w.count(func(r fakeapi.Request) bool { return r.Compaction })
}

// awaitLedger waits until each model's totals are what the API billed, side requests included.
func (w *world) awaitLedger() {
	w.t.Helper()
	var rows gjson.Result
	defer func() {
		if w.t.Failed() {
			w.t.Logf("the API billed %+v, and the ledger has %s", w.api.Billed(nil), rows.Get("@ugly"))
		}
	}()
	eventually(w.t, "the ledger to hold what the API billed", func() bool {
		rows = w.json("usage", "--by", "model").Get("rows")
		return !slices.ContainsFunc([]string{sonnet, opus}, func(model string) bool {
			billed := w.api.Billed(func(r fakeapi.Request) bool { return r.Model == model })
			row := rows.Get(`#(key=="` + model + `")`)
			return row.Get("output").Int() != billed.Output || row.Get("cache_read").Int() != billed.CacheRead ||
				row.Get("cache_write_5m").Int() != billed.CacheWrite5m || row.Get("cache_write_1h").Int() != billed.CacheWrite1h
		})
	})
}

func TestModelAndEffortHoldForOneSession(t *testing.T) {
	w := newWorld(t)
	w.pitwall("connect")
	term := w.connected()
	term.turn("before")
	w.pitwall("model", "opus")
	w.pitwall("effort", "max")
	term.await(opus + ", max effort for this session")
	if request := term.turn("steered"); request.Model != opus || effortOf(request) != "max" {
		t.Errorf("the request went to %s at %q effort", request.Model, effortOf(request))
	}
	w.print("elsewhere")
	if other, _ := w.api.Last("elsewhere"); other.Model != sonnet || effortOf(other) == "max" || w.read("~/.claude/settings.json") != "" {
		t.Errorf("another session went to %s at %q effort, with the settings %q", other.Model, effortOf(other), w.read("~/.claude/settings.json"))
	}

	// The choices outlive a reload of the mod, and side requests are counted under the model that served them.
	w.reload(term, func() { w.pitwall("guard", "threads", "on") })
	if request := term.turn("reloaded"); request.Model != opus || effortOf(request) != "max" {
		t.Errorf("after a reload the request went to %s at %q effort", request.Model, effortOf(request))
	}
	if side := w.json("status").Get("sessions.0.cache.side_request_usd").Num; side < 0.03 || side > 0.04 {
		t.Errorf("14k tokens written for Sonnet are priced at $%f", side)
	}
	w.pitwall("explain", term.id())
	w.pitwall("compact", term.id())
	w.awaitLedger()

	w.pitwall("effort", "auto", term.id())
	if request := term.turn("automatic"); effortOf(request) == "max" {
		t.Errorf("auto gave %q effort", effortOf(request))
	}
	term.send("/effort low")
	term.awaitLink("effort", "")
	term.send("/model sonnet")
	term.awaitLink("model", "")
	if request := term.turn("their own"); request.Model != sonnet || effortOf(request) != "low" {
		t.Errorf("after the user's own choice the request went to %s at %q effort", request.Model, effortOf(request))
	}
}

func TestCompactIsPricedByTheModelThatItGoesTo(t *testing.T) {
	for name, c := range map[string]struct {
		switchModel  func(*terminal)
		label, model string
		read         int64
	}{
		"Pitwall's switch": {func(term *terminal) { term.w.pitwall("model", "sonnet") }, "Compact", opus, 419_997},
		"/model": {func(term *terminal) {
			term.send("/model sonnet")
			term.await("Yes")
			term.keys("Enter")
		}, "Compact (cold ≈ $1.68)", sonnet, 0},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.pitwall("connect")
			w.tray()
			w.api.On("fill it", fakeapi.Reply{Context: 420_000})
			term := w.connected("--model", "opus")
			term.turn("fill it")
			c.switchModel(term)
			eventually(t, "the switch of model", func() bool { return w.live().Cache.Cause == state.CauseModel })
			if label := words.CompactLabel(w.live().Cache); label != c.label {
				t.Errorf("the button says %q, want %q", label, c.label)
			}
			w.pitwall("compact")
			compaction, _ := w.api.Last("create a detailed summary")
			if compaction.Model != c.model || compaction.Billed.CacheRead != c.read {
				t.Errorf("%s read %d tokens from its cache, want %s and %d", compaction.Model, compaction.Billed.CacheRead, c.model, c.read)
			}
		})
	}
}

func TestActionsWithTheTrayClosed(t *testing.T) {
	w := newWorld(t)
	w.write(w.paths.Config, "[actions]\nhandoff_rules = 'Never push to main.'\n")
	w.run("sh", "-c", "git init -q && git init -q ~/docs")
	w.pitwall("connect")
	w.api.On("write both", fakeapi.Use(fakeapi.Write(w.path("cart.go"), "package cart\n"), fakeapi.Write(w.path("~/docs/a.md"), "a\n")))
	w.api.On("Write a handoff", fakeapi.Say("The cart is half done, with "+madeUpKey))
	w.api.On("four headings", fakeapi.Say("## What you asked\nA cart.\n## What was done\nWrote it.\n## What to check next\nTax.\n## In one sentence\nA start."))
	term := w.connected()
	for _, prompt := range []string{"oldest ask", "second ask", "third ask", "write both"} {
		term.turn(prompt)
	}

	handoff := w.pitwall("handoff")
	wantAll(t, "the handoff", handoff, "Never push to main.", "The cart is half done", "?? cart.go", "1. second ask\n2. third ask\n3. write both", "~/docs")
	if found, _, _ := w.try("grep", "-rl", madeUpKey, w.paths.Data); found != "" || strings.Contains(handoff, madeUpKey) {
		t.Errorf("a secret is in the handoff or in %s", found)
	}
	wantAll(t, "the explanation", w.pitwall("explain"), "What you asked\n  A cart.", "In one sentence\n  A start.", "cart.go")
	w.pitwall("explain", "--again", "more simply")
	asked, _ := w.api.Last("four headings")
	wantAll(t, "the follow-up", asked.Prompt, "more simply", "Wrote it.")
	before := len(w.api.Requests())
	wantAll(t, "the last explanation", w.pitwall("explain", "--last"), "A cart.")

	term.draft("my own draft")
	if _, said, err := w.try("pitwall", "handoff", "--no-summary", "--into", term.id()); err == nil || !strings.Contains(term.screen(), "my own draft") {
		t.Errorf("the draft did not hold the handoff back: %s", said)
	}
	w.pitwall("handoff", "--no-summary", "--into", term.id(), "--replace")
	term.await("Never push to main.")
	if len(w.api.Requests()) != before {
		t.Error("something free made a request")
	}

	if w.pitwall("compact"); w.compactions() != 1 {
		t.Errorf("the API saw %d compactions", w.compactions())
	}
	w.awaitLedger()
	w.tray()
	eventually(t, "the tray to take the side requests", func() bool { return w.run("ls", w.paths.File("bridge/spent")) == "" })
	w.awaitLedger()

	id := term.id()
	term.kill()
	eventually(t, "the session to end", func() bool { return w.json("status").Get("sessions.#").Int() == 0 })
	ended := w.json("handoff", id)
	wantAll(t, "an ended session's handoff", ended.Raw, "The cart is half done", "write both", "?? cart.go", "~/docs")
}

func TestTurnsNeverWaitOnPitwall(t *testing.T) {
	w := newWorld(t)
	w.pitwall("connect")
	for _, guard := range state.Guards {
		w.pitwall("guard", guard, "on")
	}
	w.api.On("with a tool", fakeapi.Use(fakeapi.Bash("echo ran >> log")))
	tray := w.tray()
	term := w.connected()
	term.turn("running, with a tool")
	must(t, tray.Signal(syscall.SIGSTOP))
	term.turn("frozen, with a tool")
	w.print("frozen and headless, with a tool")
	must(t, tray.Kill())
	term.turn("stopped, with a tool")
	w.tray()
	term.turn("restarted, with a tool")
	if log := w.read("log"); log != strings.Repeat("ran\n", 5) {
		t.Errorf("the tools logged %q", log)
	}

	// A compaction asked for in a turn waits for its end, and runs once although the mod is reloaded.
	release := make(chan struct{})
	w.api.On("slowly", fakeapi.Reply{Hold: release})
	term.send("slowly")
	eventually(t, "the request", func() bool { _, sent := w.api.Last("slowly"); return sent })
	wantAll(t, "compact", w.pitwall("compact", term.id()), "when its turn ends")
	close(release)
	eventually(t, "the compaction", func() bool { return w.compactions() == 1 })
	w.awaitLedger()
	w.reload(term, func() { w.pitwall("guard", "dashes", "off") })
	w.pitwall("effort", "low", term.id())
	if term.turn("afterwards"); w.compactions() != 1 {
		t.Errorf("the API saw %d compactions", w.compactions())
	}
}

// The time from a click to its effect in the session, which looks for orders once a second.
func BenchmarkAction(b *testing.B) {
	w := newWorld(b)
	w.pitwall("connect")
	w.tray()
	choice := state.Choice{Session: state.SessionRef{Name: w.connected().id()}, Value: "low"}
	var worst time.Duration
	for b.Loop() {
		began := time.Now()
		_, err := state.SetEffort.Call(b.Context(), w.backend(), choice)
		must(b, err)
		worst = max(worst, time.Since(began))
	}
	b.ReportMetric(float64(worst.Milliseconds()), "worst-ms")
}
