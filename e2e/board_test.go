//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
)

// needs waits until `status` gives the session that attention, and words that hold says.
func (term *terminal) needs(attention, says string) (session gjson.Result) {
	w := term.w
	w.t.Helper()
	defer func() {
		if w.t.Failed() {
			w.t.Logf("the session was last %s", session.Get("{state,attention,says,turn}"))
		}
	}()
	eventually(w.t, fmt.Sprintf("the attention %q, saying %q", attention, says), func() bool {
		session = w.json("status").Get(fmt.Sprintf("sessions.#(id==%q)", term.id()))
		return session.Get("attention").Str == attention && strings.Contains(session.Get("says").Str, says)
	})
	return session
}

func TestARealSessionAsksFailsIsLimitedAndFinishes(t *testing.T) {
	w := newWorld(t)
	w.plan(62)
	w.api.On("store it", fakeapi.Say("The form is in.\n\nNothing is stored yet. Shall I use **Postgres** or SQLite?"))
	w.api.On("set it up", fakeapi.Use(fakeapi.Write(w.path(".claude/settings.json"), "{}")))
	w.api.On("ask me", fakeapi.Use(fakeapi.Tool{Name: "AskUserQuestion", Input: fakeapi.Input{"questions": []fakeapi.Input{{
		"question": "Which database?", "header": "Store", "multiSelect": false,
		"options": []fakeapi.Input{{"label": "Postgres", "description": "A server"}, {"label": "SQLite", "description": "A file"}},
	}}}}))
	w.api.On("break", fakeapi.Reply{Status: http.StatusBadRequest})
	w.api.On("use it up", fakeapi.Reply{Status: http.StatusTooManyRequests})
	w.tray()
	term := w.terminal("--name", "comments")
	w.start("sh", "-c", `exec pitwall status --watch --json > "$HOME/changes"`)

	term.turn("store it")
	if says := term.needs("finished", "SQLite?").Get("says").Str; says != "Shall I use Postgres or SQLite?" {
		t.Errorf("it says %q, want only the closing question", says)
	}
	if went := w.json("next").Get("session.title").Str; went != "comments" {
		t.Errorf("next went to %q, want comments", went)
	}
	term.needs("", "SQLite?")

	term.send("set it up")
	term.needs("asks", "Write: ~/shop/.claude/settings.json")
	eventually(t, "the status bar's line", func() bool { return strings.Contains(w.pitwall("status", "--line"), "1 needs you") })
	term.keys("Escape")
	term.needs("", "")

	term.send("ask me")
	term.needs("asks", "Which database?")
	term.keys("Escape")
	term.needs("", "")

	term.send("break")
	term.needs("failed", "API Error: 400")
	w.pitwall("dismiss", "shop")
	term.needs("", "API Error: 400")

	term.send("use it up")
	if limited := term.needs("limited", "Stopped by the 5-hour limit; carries on at"); limited.Get("resumes_at").Str == "" {
		t.Errorf("got no resumes_at in %s", limited)
	}

	term.keys("Escape")
	term.needs("limited", "Stopped by the 5-hour limit until")

	eventually(t, "a line of --watch for each attention", func() bool {
		seen := gjson.Get(w.read("~/changes"), "..#.sessions.0.attention").Raw
		return strings.Contains(seen, "finished") && strings.Contains(seen, "asks") && strings.Contains(seen, "failed") && strings.Contains(seen, "limited")
	})
}

func TestTheBoardInATerminalFollowsASessionAndOutlivesTheTray(t *testing.T) {
	w := newWorld(t)
	w.api.On("first", fakeapi.Say("The first is done."))
	w.api.On("second", fakeapi.Say("The second is done."))
	w.tray()
	term := w.terminal()
	board := &terminal{w: w, name: "board"}
	w.run("tmux", "new-session", "-d", "-s", board.name, "-x", "110", "-y", "20", "pitwall status --watch; echo ended with $?; sleep 100")

	term.turn("first")
	board.await("The first is done.")
	w.pitwall("quit")
	term.turn("second")
	board.await("The second is done.")

	w.pitwall("dismiss")
	eventually(t, "the board to hear of the dismissal", func() bool { return strings.Contains(board.screen(), "Idle") })

	board.keys("C-c")
	board.await("ended with 0")
	if screen := board.screen(); strings.Contains(screen, "Idle") {
		t.Errorf("the board is still on the screen after it ended:\n%s", screen)
	}
}
