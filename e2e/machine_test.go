//go:build e2e

package e2e

import (
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestAWorkingDayOnAnSSHHost(t *testing.T) {
	w := newWorld(t)
	box := w.sshHost()
	s := w.screen()
	w.warnOfColdAfter(time.Second) // It is this machine's settings that say when.
	box.env = append(box.env, "FORCE_PROMPT_CACHING_5M=1")
	box.api.On("read it all", fakeapi.Reply{Text: "Read.", Context: 450_000})
	box.plan(62)
	tray := w.tray()

	if _, said, err := w.try("pitwall", "machine", "add", "box"); err == nil || !strings.Contains(said, "Copy this one") {
		t.Errorf("with no Pitwall there, add said %q, want an offer to copy it", said)
	}
	wantAll(t, "add", w.pitwall("machine", "add", "box", "--yes"), "Added box")
	box.run(box.path("~/.local/bin/pitwall"), "connect")
	term := box.connected()
	remote := func() gjson.Result { return w.json("status").Get(`sessions.#(id=="` + term.id() + `")`) }

	term.turn("read it all")
	wantAll(t, "the alert", s.notified("cold").Title, "box:shop")
	s.row("box:shop")
	if got := remote(); got.Get("machine").Str != "box" || got.Get("pid").Type != gjson.Null {
		t.Errorf("got %s, want the machine box and no pid", got)
	}
	w.awaitPace(62, "over")
	s.press("Compact")
	eventually(t, "the session there to be compacted", func() bool { return remote().Get("compactions").Int() == 1 })
	wantAll(t, "show", w.pitwall("show", "box:shop"), "on box", "ssh -t box 'tmux attach -t %")

	port := freePort(w)
	box.write("server.js", "require('net').createServer().listen("+port+")")
	box.leave("setsid nohup node server.js >/dev/null 2>&1 &")
	eventually(t, "the leak to be listed", func() bool { return w.json("ports", "--machine", "box").Get("#(port==" + port + ").leaked").Bool() })
	s.row("node on :" + port + " in box:")
	if leaks := w.json("status").Get("system.leaks").Raw; strings.Contains(leaks, "box:") {
		t.Errorf("status has the leaks %s, want none whose pid is another machine's", leaks)
	}
	wantAll(t, "kill", w.pitwall("kill", ":"+port, "--machine", "box", "--yes"), "On box: Kill node on :"+port, "is free")
	if conn, err := net.Dial("tcp", "127.0.0.1:"+port); err == nil {
		t.Errorf("got a connection to %s, want the port free", conn.RemoteAddr())
	}

	box.cut(tray)
	eventually(t, "the session to be out of reach", func() bool { return remote().Get("out_of_reach").Bool() })
	s.row("out of reach")
	wantAll(t, "list", w.pitwall("machine", "list"), "out of reach", "Connection refused")
	box.api.On("start afresh", fakeapi.Reply{Text: "Small.", Context: 1000})
	term.turn("start afresh")
	alerts := len(s.notifications("cold"))
	box.restore()
	eventually(t, "the link to come back by itself", func() bool { return remote().Get("says").Str == "Small." })
	w.awaitTotal(box, "box")
	if again := len(s.notifications("cold")); again != alerts {
		t.Errorf("got %d alerts on the cache, want still %d", again, alerts)
	}

	w.pitwall("machine", "remove", "box")
	if got := remote(); got.Exists() {
		t.Errorf("got %s, want no session of a machine that is removed", got)
	}
	w.awaitTotal(box, "box")
}

// awaitTotal waits until this world has, for a machine, all that its API has billed for conversations.
func (w *world) awaitTotal(h *host, name string) {
	w.t.Helper()
	want := h.api.Billed(nil)
	var got state.Tokens
	defer func() {
		if got != want {
			w.t.Logf("got %+v, want %+v", got, want)
		}
	}()
	eventually(w.t, fmt.Sprintf("the usage of %s to be what was billed", name), func() bool {
		report, err := state.Usage.Call(w.t.Context(), w.backend(), state.UsageQuery{By: state.ByDay, Filter: state.Filter{Machine: name}})
		got = report.Total.Tokens
		return err == nil && got == want
	})
}

func TestGoingToARemoteSessionRaisesItsSSH(t *testing.T) {
	w := newWorld(t)
	box := w.sshHost()
	s := w.screen()
	w.env = append(w.env, "DISPLAY=127.0.0.1"+strings.TrimSpace(w.run("printenv", "DISPLAY")))
	w.pitwall("machine", "add", "box", "--yes")
	term := box.terminal()
	xterm := func(class string, command ...string) (id string) {
		w.start("xterm", append([]string{"-class", class, "-e"}, command...)...)
		eventually(t, class+" to have the focus", func() bool {
			active, _, _ := w.try("xdotool", "getactivewindow")
			id = strings.TrimSpace(active)
			open := s.windows("--class", class)
			return len(open) > 0 && open[len(open)-1].id == id
		})
		return id
	}
	attached := xterm("Attached", w.path("~/bin/ssh"), "-t", "box", "env TMUX_TMPDIR="+box.path("~/tmp")+" tmux attach -t "+term.name)
	eventually(t, "tmux to attach", func() bool { return box.run("tmux", "list-clients") != "" })
	xterm("Other", "cat")

	said := w.pitwall("show", "box:shop")
	if active := strings.TrimSpace(w.run("xdotool", "getactivewindow")); said != "" || active != attached {
		t.Errorf("said %q with window %s active, want nothing said and %s", said, active, attached)
	}
}

func TestSSHsRefusalsAreExplained(t *testing.T) {
	w := newWorld(t)
	w.sshHost()
	refused := func(want string) {
		t.Helper()
		if _, said, err := w.try("pitwall", "machine", "add", "box", "--yes"); err == nil || !strings.Contains(said, want) || strings.Count(said, "\n") != 1 {
			t.Errorf("got %q, want one line with %q", said, want)
		}
	}
	known := w.read("~/known_hosts")
	w.write("~/known_hosts", "")
	refused("its host key is not known yet")
	w.write("~/known_hosts", "box "+w.read("~/key.pub"))
	refused("its host key has changed")
	w.write("~/known_hosts", known)
	w.write("~/key.pub", "")
	refused("never asks for a password")
	if saved := w.read(w.paths.Config); saved != "" {
		t.Errorf("got the settings %q, want no machine saved", saved)
	}
}
