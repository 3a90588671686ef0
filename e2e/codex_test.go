//go:build e2e

package e2e

import (
	"crypto/rand"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// codexSettings leave out Codex's own sandbox, which cannot be set up inside the tests' everywhere.
const codexSettings = `model_provider = "fake"
check_for_update_on_startup = false
sandbox_mode = "danger-full-access"
approval_policy = "on-request"
analytics.enabled = false
features = { apps = false, plugins = false, remote_plugin = false }
model_providers.fake = { name = "Fake", base_url = "%s/v1", env_key = "FAKE_KEY", wire_api = "responses" }
projects.%q.trust_level = "trusted"
`

// codex sets the real Codex up against a fake API, and gives the program.
func (w *world) codex() (program string, api *fakeapi.Responses) {
	api = fakeapi.StartResponses()
	w.t.Cleanup(api.Close)
	w.env = append(w.env, "FAKE_KEY=made-up-key")
	w.write("~/.codex/config.toml", fmt.Sprintf(codexSettings, api.URL, w.dir))
	w.write("~/.codex/app-server-daemon/settings.json", `{"updater":{"autoUpdateEnabled":false}}`)
	for _, dir := range []string{"sessions", "thread-writer-locks"} { // As after any earlier session. The tray takes longer to find the first.
		must(w.t, os.MkdirAll(w.path("~/.codex/"+dir), 0o700))
	}
	w.write("~/.codex/session_index.jsonl", "")
	w.run("git", "init", "-q")
	return os.Getenv("E2E_CODEX"), api
}

// awaitCodex waits until the tray shows one session, of which something holds.
func (w *world) awaitCodex(what string, holds func(*state.Snapshot, *state.Session) bool) (session state.Session) {
	w.t.Helper()
	eventually(w.t, what, func() bool {
		snap, err := state.Glance.Call(w.t.Context(), w.backend(), state.None{})
		if err != nil || len(snap.Sessions) != 1 {
			return false
		}
		session = snap.Sessions[0]
		return holds(snap, &session)
	})
	return session
}

func TestCodexInATerminalIsLiveUntilItsServerIsKilled(t *testing.T) {
	const port = 18741
	w := newWorld(t)
	codex, api := w.codex()
	w.write("cart.js", "exports.total = (a, b) => a - b;\n")
	w.write("cart.test.js", "require('node:test')('total', () => require('assert').equal(require('./cart').total(2, 3), 5));\n")
	w.write("serve.js", fmt.Sprintf("require('http').createServer().listen(%d, '127.0.0.1');\n", port))
	const patient = "yield_time_ms: 30000"
	api.On("Mend the cart",
		fakeapi.Command("node --test cart.test.js", patient),
		fakeapi.Patch("cart.js", "exports.total = (a, b) => a - b;", "exports.total = (a, b) => a + b;"),
		fakeapi.Command("node --test cart.test.js", patient),
		fakeapi.Command("setsid -f node serve.js >/dev/null 2>&1; until ss -Hltn | grep -q :"+strconv.Itoa(port)+"; do sleep 0.1; done", patient))
	w.tray()

	term := &terminal{w: w, name: rand.Text()[:8]}
	w.run("tmux", "new-session", "-d", "-s", term.name, "-x", "170", "-y", "60", "-c", w.dir, codex, "Mend the cart")
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the terminal showed:\n%s", strings.TrimSpace(term.screen()))
		}
		_, _, _ = w.try("tmux", "kill-session", "-t", term.name)
		_, _, _ = w.try(codex, "app-server", "daemon", "stop")
	})
	session := w.awaitCodex("the turn to be reviewed and billed", func(snap *state.Snapshot, s *state.Session) bool {
		return s.Attention == state.Finished && s.Review.Last != nil && s.Tokens == api.Billed() && len(snap.Limits) == 2 && s.Title == fakeapi.ThreadTitle
	})
	if session.Client != state.Codex || session.PID != nil || session.Says != "Done." || session.Cache.Phase != state.CacheNone || session.CostUSD == nil {
		t.Errorf("got %+v, want a priced session of Codex that says “Done.”, with no process of its own and no countdown", session)
	}
	limits := w.json("status").Get("limits.#.[window,used_percent]|@ugly").Raw
	if want := `[["five_hour",23],["seven_day",41]]`; limits != want {
		t.Errorf("got the limits %s, want %s", limits, want)
	}
	if review := w.pitwall("review"); !strings.Contains(review, "cart.js") || !strings.Contains(review, "1 failed → 1 passed") {
		t.Errorf("got the review\n%s\nwant cart.js, and tests that went from red to green", review)
	}

	if row := w.awaitPort(port, "session", session.ID); row.Get("leaked").Bool() {
		t.Errorf("got %s, want no leak while the session lives", row)
	}
	server := gjson.Get(w.read("~/.codex/app-server-daemon/daemon.pid"), "pid").Int()
	if _, refusal, err := w.try("pitwall", "kill", "--yes", fmt.Sprint(server)); err == nil || !strings.Contains(refusal, "several sessions share") {
		t.Fatalf("killing the shared server (pid %d) gave %v, %q; want a refusal", server, err, refusal)
	}

	// A crash leaves the lock's file behind.
	w.run("tmux", "kill-session", "-t", term.name)
	must(t, syscall.Kill(int(server), syscall.SIGKILL))
	eventually(t, "the tray to find the leak", func() bool {
		return slices.ContainsFunc(w.leaks(), func(leak state.Leak) bool { return leak.Session == session.ID && slices.Contains(leak.Ports, port) })
	})
	if live := w.json("status").Get("sessions.#").Int(); live != 0 {
		t.Errorf("got %d live sessions, want none", live)
	}
	w.pitwall("kill", "--yes", ":"+strconv.Itoa(port))
}

func TestCodexExecHasItsOwnProcessAndCanBeResumedWhileWatched(t *testing.T) {
	w := newWorld(t)
	codex, api := w.codex()
	api.On("Wait for the file", fakeapi.Command("until [ -e go-on ]; do sleep 0.1; done", "yield_time_ms: 30000"))
	w.tray()
	w.start(codex, "exec", "Wait for the file")

	session := w.awaitCodex("the command to show", func(_ *state.Snapshot, s *state.Session) bool { return len(s.Running) == 1 })
	if session.State != state.Busy || session.PID == nil || !session.Headless || !strings.HasPrefix(session.Running[0].Summary, "until") {
		t.Errorf("got %+v, want a busy, headless session with a process and the command", session)
	}
	if _, refusal, err := w.try("pitwall", "compact", session.ID); err == nil || refusal != "pitwall: that works only in a session of Claude Code\n" {
		t.Errorf("compact gave %v, %q; want a refusal in one line", err, refusal)
	}
	w.write("go-on", "")
	eventually(t, "the session to end", func() bool { return w.json("status").Get("sessions.#").Int() == 0 })

	w.run(codex, "exec", "resume", session.ID, "Say more")
	total, billed := w.json("usage").Get("total"), api.Billed()
	if total.Get("output").Int() != billed.Output || total.Get("cache_write").Int() != billed.Written() || total.Get("input").Int() != billed.Input {
		t.Errorf("got %s, want %+v", total, billed)
	}
}
