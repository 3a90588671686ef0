//go:build e2e

package e2e

import (
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// nodeServer is a command that listens on a port, after running the script in first.
func nodeServer(port int, first string) string {
	return fmt.Sprintf(`node -e '%s;require("net").createServer().listen(%d)'`, first, port)
}

func detached(command string) string { return "nohup " + command + " >/dev/null 2>&1 &" }

func accepts(port int) bool {
	conn, err := net.DialTimeout("tcp", "127.0.0.1:"+strconv.Itoa(port), time.Second)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// listener waits for a port, and gives its row of `pitwall ports`.
func (w *world) listener(port int) gjson.Result {
	w.t.Helper()
	eventually(w.t, fmt.Sprint("a server on ", port), func() bool { return accepts(port) })
	return w.json("ports").Get(fmt.Sprintf("#(port==%d)", port))
}

// leaks lists those that the tray has in this world, since an earlier test may have left some.
func (w *world) leaks() []state.Leak {
	snap, err := state.Status.Call(w.t.Context(), w.backend(), state.None{})
	must(w.t, err)
	return slices.DeleteFunc(snap.System.Leaks, func(leak state.Leak) bool { return !strings.HasPrefix(leak.Cwd, w.home) })
}

// keepOtherLeaks takes what earlier tests have left out of the list of leaks.
func (w *world) keepOtherLeaks() {
	snap, err := state.Status.Call(w.t.Context(), w.backend(), state.None{})
	must(w.t, err)
	for _, leak := range snap.System.Leaks {
		if !strings.HasPrefix(leak.Cwd, w.home) {
			_, _ = state.Keep.Call(w.t.Context(), w.backend(), leak.Processes) // It may have ended meanwhile.
		}
	}
}

// freeOnFailure ends the server that a test has started on a port, so that later tests do not fail on it too.
func (w *world) freeOnFailure(port int) {
	w.t.Cleanup(func() {
		if w.t.Failed() {
			_, _, _ = w.try("pitwall", "kill", fmt.Sprint(":", port), "--yes", "--force")
		}
	})
}

func TestKillInTheWindowFreesALeakedPort(t *testing.T) {
	w := newWorld(t)
	w.freeOnFailure(4401)
	s := w.screen()
	w.tray()
	w.api.On("serve it", fakeapi.Use(fakeapi.Bash(detached(nodeServer(4401, "")))))
	term := w.terminal()
	term.turn("serve it")
	if row := w.listener(4401); row.Get("leaked").Bool() || row.Get("session").Str != term.id() || row.Get("cwd").Str != w.dir || row.Get("name").Str != "node" {
		t.Fatalf("while its session lives: %s", row)
	}
	term.turn("hello")
	before := term.id()
	term.send("/clear")
	eventually(t, "a new id", func() bool { return term.id() != before && term.id() != "" })
	if row := w.listener(4401); row.Get("leaked").Bool() || row.Get("session").Str != term.id() {
		t.Fatalf("after /clear: %s", row)
	}
	term.kill()
	eventually(t, "the leak", func() bool { leaks := w.leaks(); return len(leaks) == 1 && slices.Equal(leaks[0].Ports, []int{4401}) })

	w.pitwall("open", "system")
	// The leak's Kill is at the right of the second card. Nothing says when it is drawn, so the
	// test clicks until the dialog has been answered. Each try starts afresh, since the window may
	// still have been moving, or a click may have opened something else.
	eventually(t, "the port to be free", func() bool {
		window := s.window()
		w.keepOtherLeaks()
		s.keys("Escape")
		s.click(window.x+window.width-60, window.y+leakRowY, 1)
		time.Sleep(time.Second)
		if !accepts(4401) {
			t.Fatal("it was killed before the question was answered")
		}
		s.shoot("kill-question")
		s.click(window.x+window.width/2+218, window.y+window.height/2+confirmY, 1)
		time.Sleep(time.Second)
		return !accepts(4401)
	})
	eventually(t, "the leak to go", func() bool { return len(w.leaks()) == 0 })
	s.shoot("kill-done")
}

// Where the leak's Kill is below the window's top, and the dialog's below its middle.
const leakRowY, confirmY = 276, 53

func TestLeaksOfASessionThatEndedBeforePitwallStarted(t *testing.T) {
	w := newWorld(t)
	// The MCP server answers the handshake, and outlives the end of its input and any TERM.
	mcp := w.write("mcp.js", `process.on("SIGTERM", () => {}); setInterval(() => {}, 1e3)
		require("readline").createInterface({input: process.stdin}).on("line", line => {
			const {id, params} = JSON.parse(line)
			if (id !== undefined) console.log(JSON.stringify({jsonrpc: "2.0", id, result: {protocolVersion: params?.protocolVersion, capabilities: {}, serverInfo: {name: "notes", version: "1"}}}))
		})`)
	w.api.On("serve it", fakeapi.Use(fakeapi.Bash(detached(nodeServer(4402, "")))))
	term := w.terminal("--mcp-config", w.write("mcp.json", `{"mcpServers":{"notes":{"command":"setsid","args":["node","`+mcp+`"]}}}`))
	term.turn("serve it")
	session := term.id()
	w.listener(4402)
	if trees := w.json("system").Get("sessions"); trees.Get("0.children").Int() < 2 || trees.Get("0.total_bytes").Int() <= trees.Get("0.bytes").Int() {
		t.Errorf("the session's RAM: %s", trees)
	}
	if cpu := w.json("system").Get("sessions.0.cpu_percent"); cpu.Type != gjson.Number {
		t.Errorf("the session's CPU: got %q, want a number", cpu.Raw)
	}
	term.kill()
	eventually(t, "the server to show as leaked", func() bool { return w.listener(4402).Get("leaked").Bool() })
	t.Log(w.pitwall("ports"), w.pitwall("system"))

	w.tray()
	var leaks []state.Leak
	eventually(t, "both leaks", func() bool { leaks = w.leaks(); return len(leaks) == 2 })
	if leaks[0].Ports != nil || leaks[0].Session != session || !slices.Equal(leaks[1].Ports, []int{4402}) {
		t.Fatalf("leaks: %+v", leaks)
	}
	if got, want := leaks[1].SessionName, filepath.Base(w.dir)+" · "; !strings.HasPrefix(got, want) {
		t.Errorf("the leak's session: got %q, want %q and its title", got, want)
	}
	_, err := state.Keep.Call(t.Context(), w.backend(), leaks[1].Processes)
	must(t, err)
	eventually(t, "the kept one to go", func() bool { return len(w.leaks()) == 1 })
	w.pitwall("kill", strconv.Itoa(leaks[0].Processes[0].PID), "--yes", "--force")
	eventually(t, "the killed one to go", func() bool { return len(w.leaks()) == 0 })
	w.pitwall("quit")
	if row := w.listener(4402); row.Get("leaked").Bool() {
		t.Errorf("Keep did not outlast the tray: %s", row)
	}
	wantAll(t, "system", w.pitwall("system"), "KEPT", "left by "+leaks[1].SessionName)
	w.tray()
	_, err = state.StopKeeping.Call(t.Context(), w.backend(), leaks[1].Processes)
	must(t, err)
	eventually(t, "it to be a leak again", func() bool { return len(w.leaks()) == 1 })
	w.pitwall("kill", ":4402", "--yes")
}

func TestKillCommandAsksAndSaysWhatHappened(t *testing.T) {
	w := newWorld(t)
	w.start("sh", "-c", "exec "+nodeServer(4404, `process.on("SIGTERM",()=>{})`))
	w.start("sh", "-c", "while :; do "+nodeServer(4405, "")+"; sleep 1; done")
	w.listener(4404)
	w.listener(4405)
	for _, c := range []struct {
		command, says string
		succeeds      bool
	}{
		{"pitwall kill :4404", "Kill node on :4404 in ~/shop? [y/N]", false},
		{"echo | pitwall kill :4404", "nothing was killed", false},
		{"echo yep | pitwall kill :4404", "nothing was killed", false},
		{"pitwall kill :4404", "cannot trace it to a session", false},
		{"echo no | pitwall kill :4404 --force", "nothing was killed", false},
		{"pitwall kill :4404 --yes", "still running 3 s after TERM", false},
		{`printf 'y\r\nYes\n' | pitwall kill :4404`, "Ended node. :4404 is free.", true},
		{"pitwall kill :4404 --yes", "nothing listens on :4404", false},
		{"pitwall kill :4405 --yes --force", "ends the supervisor", false},
		{"yes | pitwall kill :4405", ":4405 is free.", true},
		{"pitwall kill 1 --yes --force", "first process", false},
		{"pitwall kill $$ --yes --force; exit $?", "Pitwall runs under it", false},
		{"pitwall kill 0 --yes", "neither a port", false},
		{"pitwall kill --yes -- -1", "neither a port", false},
		{"pitwall kill :70000", "not a port", false},
		{"pitwall kill 4000000", "no process has pid", false},
	} {
		if strings.Contains(c.command, ":4405") {
			w.listener(4405)
		}
		if out, errs, err := w.try("sh", "-c", c.command); (err == nil) != c.succeeds || !strings.Contains(out+errs, c.says) {
			t.Errorf("%s: got %v and\n%s%swant success %t and %q", c.command, err, out, errs, c.succeeds, c.says)
		} else {
			t.Logf("$ %s\n%s%s", c.command, out, errs)
		}
	}
}
