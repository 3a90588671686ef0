//go:build unix

package devserver

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/git/gittest"
	"github.com/pitwall-tray/pitwall/monitor/programs"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/system"
)

func startServer(t *testing.T, dir, command string) *Server {
	server, err := FindProject(dir, os.Getenv("HOME"), config.CI{DevCommand: command}).Start()
	gittest.Must(t, err)
	t.Cleanup(func() { _ = server.Stop(t.Context()) })
	return server
}

func TestDevScriptRunsThroughNpmAndIsFoundListening(t *testing.T) {
	home := gittest.Scratch(t)
	t.Setenv("npm_config_update_notifier", "false")
	dir := gittest.NewRepository(t, home, "café shop")
	gittest.Write(t, dir, "package.json", `{"scripts": {"dev": "node serve.js"}}`)
	gittest.Write(t, dir, "serve.js", `require("http").createServer((_, r) => r.end()).listen(0, "127.0.0.1", () => console.log("\x1b[32mready\x1b[0m"))`)
	gittest.RunEach(t, dir, "add .", "commit -m dev", "worktree add inner")
	listeners := func(dir string) []state.DevListener {
		found, err := Listeners(t.Context(), dir)
		gittest.Must(t, err)
		return found
	}

	inner := filepath.Join(dir, "inner")
	server := startServer(t, inner, "")
	gittest.Eventually(t, "the server's output", func() bool { return strings.Contains(server.Output(), "\nready\n") })
	found := listeners(inner)
	if len(found) != 1 || len(listeners(dir)) != 0 {
		t.Fatalf("the worktree has %v and the tree around it %v, want one listener and none", found, listeners(dir))
	}
	response, err := http.Get(found[0].URL)
	gittest.Must(t, err)
	response.Body.Close()
	gittest.Must(t, server.Stop(t.Context()))
	if left := listeners(inner); len(left) != 0 {
		t.Errorf("still listening: %v, want none", left)
	}
}

func TestStopEndsOrphansAndThoseThatIgnoreIt(t *testing.T) {
	for name, command := range map[string]string{
		"children":           `sleep 600 & echo $!; (sleep 600 & echo $!); (trap '' TERM; exec sleep 600) & echo $!; echo up; wait`,
		"in the background":  `sleep 600 & echo $!; echo up`,
		"silent and forever": `sleep 600 >/dev/null 2>&1 & echo $!; echo up`,
	} {
		t.Run(name, func(t *testing.T) {
			server := startServer(t, gittest.NewRepository(t, gittest.Scratch(t), "shop"), command)
			gittest.Eventually(t, "the children", func() bool { return strings.HasSuffix(server.Output(), "up\n") })
			select {
			case <-server.Ended():
				t.Error("it counts as ended while a child runs")
			case <-time.After(200 * time.Millisecond):
			}
			gittest.Must(t, server.Stop(t.Context()))
			for line := range strings.Lines(strings.TrimSuffix(server.Output(), "up\n")) {
				if pid, err := strconv.Atoi(strings.TrimSpace(line)); err == nil {
					gittest.Eventually(t, fmt.Sprint("the end of ", pid), func() bool { return system.StartToken(pid) == "" })
				}
			}
		})
	}
}

func TestOutputIsBoundedMaskedAndKeptAfterAFailure(t *testing.T) {
	server := startServer(t, gittest.NewRepository(t, gittest.Scratch(t), "shop"),
		`yes 'GET /cart 200' | head -n 200000; printf '10%%\r100%%\r\n'; echo key ghp_`+strings.Repeat("s", 36)+` >&2; exit 3`)
	<-server.Ended()
	out := server.Output()
	if end := out[len(out)-60:]; len(out) > 2*keptOutput || !strings.HasPrefix(out, "GET") || !strings.Contains(end, "200\n100%\nkey ") || strings.Contains(end, "sssss") {
		t.Errorf("%d bytes, ending %q; want a bounded output of whole lines, with the key masked", len(out), end)
	}
	if server.Exit() != "exit status 3" {
		t.Errorf("got %q, want exit status 3", server.Exit())
	}
}

func TestPackageManagerOfAVersionManagerIsFoundThroughTheUsersShell(t *testing.T) {
	if _, err := programs.LookPath("bun"); err == nil {
		t.Skip("bun is installed, so no shell is needed to find it")
	}
	home := gittest.Scratch(t)
	t.Setenv("SHELL", "/bin/bash")
	gittest.Write(t, home, ".bash_profile", `case $- in *i*) PATH=$HOME/versions:$PATH ;; esac`)
	gittest.Write(t, home, "versions/bun", "#!/bin/sh\nsleep 600 &\necho \"$! ran $*\"\nwait\n")
	gittest.Write(t, home, "shop/bun.lock", "")
	server := startServer(t, filepath.Dir(gittest.Write(t, home, "shop/package.json", devManifest)), "")
	gittest.Eventually(t, "bun to run", func() bool { return strings.HasSuffix(server.Output(), " ran run dev\n") })
	fields := strings.Fields(server.Output())
	child, err := strconv.Atoi(fields[len(fields)-4])
	gittest.Must(t, err)
	gittest.Must(t, server.Stop(t.Context()))
	gittest.Eventually(t, "its child to end", func() bool { return system.StartToken(child) == "" })
}
