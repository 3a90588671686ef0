//go:build e2e && windows

package wine

import (
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sys/windows"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const leakedAddress = "127.0.0.1:4401"

// standIns are the other programs that this one plays, by its first argument.
var standIns = map[string]func(){
	// An MCP server that starts a server of its own, and leaves it behind.
	"leak": func() {
		server := exec.Command(os.Args[0], "serve")
		server.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
		if server.Start() == nil {
			_, _ = io.ReadFull(os.Stdin, make([]byte, 1))
		}
	},
	"serve": func() { _ = http.ListenAndServe(leakedAddress, nil) },
}

func accepts(address string) bool {
	conn, err := net.DialTimeout("tcp", address, time.Second)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

func TestTheModReportsTheLimits(t *testing.T) {
	w := newWorld(t)
	w.tray()
	w.pitwall("connect")
	w.api.SetLimits(
		fakeapi.Window{Percent: 70, ResetsAt: time.Now().Add(150 * time.Minute)},
		fakeapi.Window{Percent: 50, ResetsAt: time.Now().Add(84 * time.Hour)},
	)
	session := w.turn("hello")
	eventually(t, "the limits to match the API's headers", func() bool {
		five := w.json("status").Get(`limits.#(window=="five_hour")`)
		return five.Get("used_percent").Num == 70 && five.Get("pace").Str == "over"
	})
	if got := w.inLowerCase().json("session").Get("session.id").Str; got != session {
		t.Errorf("in %s got the session %q, want %q", strings.ToLower(w.dir), got, session)
	}

	w.pitwall("disconnect")
	if left, _ := filepath.Glob(filepath.Join(w.home, ".claude", "skills", "*")); len(left) > 0 {
		t.Errorf("disconnect left %q, want nothing", left)
	}
}

func TestALeakIsFoundAndKilled(t *testing.T) {
	w := newWorld(t)
	w.tray()
	self, err := os.ReadFile(os.Args[0])
	must(t, err)
	node := filepath.Join(w.home, "node.exe")
	must(t, os.WriteFile(node, self, 0o700))
	reply := make(chan struct{})
	w.api.On("serve it", fakeapi.Reply{Text: "Serving.", Hold: reply})
	servers := fakeapi.Input{"mcpServers": fakeapi.Input{"leaky": fakeapi.Input{"command": node, "args": []string{"leak"}}}}
	claude := w.claude("serve it", "--mcp-config", toJSON(servers))
	var request fakeapi.Request
	eventually(t, "the server and the request", func() (asked bool) {
		request, asked = w.api.Last("serve it")
		return asked && accepts(leakedAddress)
	})
	port := func() gjson.Result { return w.json("ports").Get("#(port==4401)") }
	if row := port(); row.Get("leaked").Bool() || row.Get("session").Str != request.Session {
		t.Errorf("while its session lives got %s, want it to be of %s and no leak", row, request.Session)
	}

	close(reply)
	claude.output()
	eventually(t, "the leak", func() bool { return port().Get("leaked").Bool() })
	w.pitwall("kill", ":4401", "--yes")
	if accepts(leakedAddress) {
		t.Error("after the kill the port still answers, want it free")
	}
}

func TestAPowerShellCallIsActivityAndAnUnknownChange(t *testing.T) {
	if _, err := exec.LookPath("pwsh"); err != nil {
		t.Skip("PowerShell for Windows is fetched with micromamba, which is not installed")
	}
	w := newWorld(t)
	w.tray()
	const command = "while (-not (Test-Path go-on)) { Start-Sleep 1 }; New-Item made.txt"
	w.api.On("make it", fakeapi.Use(fakeapi.Tool{Name: "PowerShell", Input: fakeapi.Input{"command": command}}))
	claude := w.claude("make it")
	eventually(t, "the call to show", func() bool {
		snap, err := state.Status.Call(t.Context(), w.backend(), state.None{})
		return err == nil && strings.Contains(toJSON(snap.Sessions), "Test-Path go-on")
	})
	must(t, os.WriteFile(filepath.Join(w.dir, "go-on"), nil, 0o600))
	claude.output()
	if _, err := os.Stat(filepath.Join(w.dir, "made.txt")); err != nil {
		request, _ := w.api.Last("make it")
		t.Errorf("got %v, want the file made; the call gave %s", err, request.Get("messages.@reverse.0"))
	}
	if review := w.pitwall("review", "--json"); !strings.Contains(review, "changes-unknown") {
		t.Errorf("got the review %s, want the verdict changes-unknown", review)
	}
}

func TestTheStatusLineIsRefusedWithoutGitBash(t *testing.T) {
	w := newWorld(t)
	git := filepath.Join(w.home, "MinGit", "cmd", "git.exe")
	must(t, os.MkdirAll(filepath.Dir(git), 0o700))
	must(t, os.WriteFile(git, nil, 0o700))
	w.env = append(w.env, "PATH="+filepath.Dir(git))
	connect := w.start("pitwall", "connect", "--light")
	if connect.wait() || !strings.Contains(connect.stdout.String()+connect.stderr.String(), "PowerShell") {
		t.Errorf("got %v: %s%s, want a refusal that names PowerShell", connect.cmd.ProcessState, &connect.stdout, &connect.stderr)
	}
	if _, err := os.Stat(filepath.Join(w.home, ".claude", "settings.json")); err == nil {
		t.Error("got a settings.json, want none")
	}
}
