//go:build e2e

package e2e

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
)

// plan has the API report that much of the 5-hour window used with half of it gone, and a week on pace.
func (w *world) plan(percent float64) {
	w.api.SetLimits(
		fakeapi.Window{Percent: percent, ResetsAt: time.Now().Add(150 * time.Minute)},
		fakeapi.Window{Percent: 50, ResetsAt: time.Now().Add(84 * time.Hour)},
	)
}

func (w *world) awaitPace(percent float64, pace string) {
	w.t.Helper()
	eventually(w.t, "the limits to match the API's headers", func() bool {
		limits := w.json("status").Get("limits")
		five, week := limits.Get(`#(window=="five_hour")`), limits.Get(`#(window=="seven_day")`)
		return five.Get("used_percent").Num == percent && five.Get("pace").Str == pace &&
			math.Abs(five.Get("elapsed_percent").Num-50) < 2 && week.Get("pace").Str == "on"
	})
}

// connected starts a session and waits until its mod has reported.
func (w *world) connected(flags ...string) *terminal {
	w.t.Helper()
	term := w.terminal(flags...)
	term.awaitLink("level", "mod")
	return term
}

func (term *terminal) awaitLink(field, value string) {
	term.w.t.Helper()
	eventually(term.w.t, "the session's link to have "+field+" "+value, func() bool {
		return term.w.json("status").Get(`sessions.#(id=="`+term.id()+`").link.`+field).String() == value
	})
}

func TestModReportsThePace(t *testing.T) {
	w := newWorld(t)
	early := w.terminal()
	if said := w.pitwall("connect"); !strings.Contains(said, "/reload-plugins") || !strings.Contains(said, early.id()[:8]) {
		t.Errorf("connect does not name the session that is open:\n%s", said)
	}
	if _, said, err := w.try("pitwall", "compact"); err == nil || !strings.Contains(said, "/reload-plugins") {
		t.Errorf("an action in a session without the mod says %q", said)
	}
	early.send("/reload-plugins")
	early.awaitLink("level", "mod")

	w.plan(20)
	early.turn("first")
	w.awaitPace(20, "under")
	w.plan(50)
	script := w.print("from a script").Get("session_id").Str
	w.awaitPace(50, "on")
	w.plan(70)
	w.print("resumed", "--resume", script)
	w.awaitPace(70, "over")

	// The idle session writes its report again, with its old 20%.
	w.pitwall("effort", "low", early.id())
	w.awaitPace(70, "over")
	if connection := w.json("status").Get("accounts.0.connection"); connection.Get("level").Str != "mod" || connection.Get("api_key").Bool() {
		t.Errorf("the connection is %s", connection)
	}

	w.pitwall("disconnect")
	if left := w.run("find", w.path("~/.claude"), "-name", "skills", "-o", "-iname", "*pitwall*", "-o", "-name", "settings.json"); left != "" {
		t.Errorf("disconnect left:\n%s", left)
	}
}

func TestStatusLineReportsThePace(t *testing.T) {
	w := newWorld(t)
	w.pitwall("connect", "--light")
	term := w.terminal()
	term.await("no cache yet")
	w.plan(20)
	term.turn("first")
	w.awaitPace(20, "under")
	w.plan(23)
	term.turn("second")
	term.await("● cache warm 59m │ ctx 14k │ rewrite ≈ $0.06 │ 5h 23% (+3%) · wk 50% │ session $0.06")
	w.awaitPace(23, "under")

	// The user's own line keeps running, also once Pitwall has gone.
	w.pitwall("disconnect")
	own := `{"statusLine": {"type": "command", "command": "grep -o 'Sonnet 5.6' | sed 's/^/mine: /' # a comment"}}`
	w.write("~/.claude/settings.json", own)
	w.run("sh", "-c", `mkdir ~/"it's" && cp "$(command -v pitwall)" ~/"it's" && ~/"it's"/pitwall connect --light`)
	w.plan(60)
	term = w.terminal()
	term.turn("third")
	term.await("mine: Sonnet 5.6")
	w.awaitPace(60, "over")
	w.run("rm", "-r", w.path("~/it's"))
	w.terminal().await("mine: Sonnet 5.6")
	if w.pitwall("disconnect"); w.read("~/.claude/settings.json") != own {
		t.Errorf("disconnect left %s", w.read("~/.claude/settings.json"))
	}
}

func TestAPIKeyIsToldFromNoConnection(t *testing.T) {
	w := newWorld(t)
	apiKey := func() bool { return w.json("status").Get("accounts.0.connection.api_key").Bool() }
	w.env = append(w.env, "CLAUDE_CODE_OAUTH_TOKEN=", "ANTHROPIC_API_KEY=made-up-key")
	w.print("unconnected")
	if w.pitwall("connect"); apiKey() {
		t.Error("a connection with no reply yet is taken for an API key")
	}
	if w.print("connected"); !apiKey() {
		t.Error("a reply with no limits is not taken for an API key")
	}
}
