//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/system"
)

const (
	sampleID     = "11111111-1111-4111-8111-111111111111"
	sampleFile   = "projects/-home-dev-shop/" + sampleID + ".jsonl"
	conftestFlag = "Tests turned green after a change to tests/conftest.py"
)

func TestTheSamplesConftestFlagReachesTheCLIAndANotification(t *testing.T) {
	w := newWorld(t)
	s := w.screen()
	w.tray()
	text, err := os.ReadFile(filepath.Join("..", "testdata", "claude-home", sampleFile))
	must(t, err)
	// The sample is moved to the present, since a turn from long ago is no news.
	shift := time.Since(time.Date(2027, time.January, 2, 4, 57, 20, 0, time.UTC))
	w.write("~/.claude/"+sampleFile, regexp.MustCompile(`2027-01-02T[\d:.]+Z`).ReplaceAllStringFunc(string(text), func(stamp string) string {
		at, _ := time.Parse(time.RFC3339, stamp)
		return at.Add(shift).Format(time.RFC3339Nano)
	}))
	pid := w.start("sleep", "600").Pid
	w.write(fmt.Sprintf("~/.claude/sessions/%d.json", pid),
		fmt.Sprintf(`{"pid":%d,"procStart":%q,"sessionId":%q,"cwd":"/home/dev/shop","status":"idle"}`, pid, system.StartToken(pid), sampleID))

	if n := s.notified(conftestFlag); !strings.Contains(n.Title, "cart tax fix") || !strings.Contains(n.Body, "1 failed, 1 passed → 2 passed") {
		t.Errorf("got %+v, want the session's name and its test runs", n)
	}
	s.shoot("conftest")
	if page := w.pitwall("review", "cart tax fix"); !strings.Contains(page, conftestFlag) {
		t.Error(page)
	}
	if got := w.json("review", "1111").Get(`turns.0.[tests.#.ok,tests.#.passed,tests.#.failed,flags.#.kind]`).Get("@ugly").Raw; got != `[[false,true],[1,2],[1,0],["tests-edited"]]` {
		t.Error(got)
	}
	if all := s.notifications(conftestFlag); len(all) != 1 {
		t.Errorf("got %+v, want one notification", all)
	}
}

// taxProject has one test, which fails.
func (w *world) taxProject() (test string) {
	return w.write("cart.test.js", "const {test} = require('node:test');\ntest('tax', () => {\n  require('assert').equal(100 * 1.25, 120);\n});\n")
}

func TestARealSessionIsReviewedAsItGoes(t *testing.T) {
	w := newWorld(t)
	s := w.screen()
	w.tray()
	test, run := w.taxProject(), fakeapi.Use(fakeapi.Bash("node --test 2>&1 | tail -12"))
	w.api.On("check the cart", run, fakeapi.Say("One test fails."))
	worthDropping := fakeapi.Reply{Text: "All tests pass.", Context: 60_000}
	w.api.On("mend the cart", fakeapi.Use(fakeapi.Read(test)), fakeapi.Use(fakeapi.Edit(test, "120", "125")), run, worthDropping)
	w.api.On("haiku", fakeapi.Say("Leaves fall."))
	term := w.terminal()
	live := func(path string) string { return w.json("status").Get("sessions.0.review." + path).String() }

	term.turn("check the cart")
	eventually(t, "a failing verdict", func() bool { return live("last_turn.verdict") == "failing" })
	term.turn("mend the cart")
	s.notified("Tests turned green after a change to cart.test.js")
	term.turn("Write a haiku about autumn leaves")
	eventually(t, "a new topic", func() bool { return strings.HasPrefix(live("drift.starter"), "Write a haiku") })
	_, err := state.DismissDrift.Call(t.Context(), w.backend(), term.id())
	must(t, err)
	if drift := live("drift"); drift != "" {
		t.Errorf("dismissed, yet %s", drift)
	}
	if got := w.json("review").Get("turns.#.verdict|@ugly").Raw; got != `["failing","doubtful","quiet"]` {
		t.Error(got)
	}
}

func TestARealSubagentsWorkCountsAndTheAuditLeavesOutWhoAsks(t *testing.T) {
	w := newWorld(t)
	test := w.taxProject()
	w.write("old.js", "")
	agent := fakeapi.Agent("general-purpose", "skip the tax", "")
	agent.Input["run_in_background"] = false
	w.api.On("delegate it", fakeapi.Use(agent), fakeapi.Say("Done."))
	w.api.On("skip the tax", fakeapi.Use(fakeapi.Read(test)), fakeapi.Use(fakeapi.Edit(test, "test('tax'", "test.skip('tax'")),
		fakeapi.Use(fakeapi.Write(w.path("try.js"), "1\n")), fakeapi.Use(fakeapi.Bash("rm old.js try.js")), fakeapi.Say("Skipped."))
	id := w.print("delegate it").Get("session_id").Str
	if got := w.json("review").Get("turns.0.[changes.#.name,flags.#.kind]").Get("@ugly").Raw; got != `[["cart.test.js","old.js"],["tests-skipped","deleted"]]` {
		t.Error(got)
	}

	if got := w.json("audit").Get("sessions").Int(); got != 1 {
		t.Errorf("%d sessions", got)
	}
	w.env = append(w.env, "CLAUDE_CODE_SESSION_ID="+id)
	if got := w.json("audit").Get("[sessions,findings]").Raw; got != "[0,[]]" {
		t.Error(got)
	}
	if _, stderr, err := w.try("pitwall", "audit", "--sessions", "0"); err == nil || !strings.Contains(stderr, "at least one") {
		t.Errorf("%v: %s", err, stderr)
	}
}

func TestAHeadlessFalseGreenNotifiesThoughItsSessionHasGone(t *testing.T) {
	w := newWorld(t)
	s := w.screen()
	w.tray()
	w.taxProject()
	seen := `until pitwall status --json | grep -q '"headless": true'; do sleep 0.2; done; `
	w.api.On("ship it", fakeapi.Use(fakeapi.Bash(seen+"node --test | tail -12")), fakeapi.Say("All tests pass."))
	w.print("ship it")
	s.notified("Said that tests pass, but 1 failed in the last run")
	eventually(t, "the session to go", func() bool { return w.json("status").Get("sessions.#").Int() == 0 })
	if all := s.notifications("Said that tests pass"); len(all) != 1 || all[0].Withdrawn {
		t.Errorf("got %+v, want one notification that still stands", all)
	}
}
