//go:build e2e && windows

// Package wine drives the programs for Windows beside the real Claude Code for Windows. Start it with
// e2e/wine/run, which puts them all in this test program's folder.
package wine

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sys/windows"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/ipc"
)

// patience is how long a condition may take to hold on a loaded machine.
const patience = 2 * time.Minute

func TestMain(m *testing.M) {
	notWine := windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find()
	if notWine != nil || os.Getenv("E2E_OUTSIDE") == "" {
		fmt.Fprintln(os.Stderr, "these tests kill processes and take the taskbar away, so they run only through e2e/wine/run")
		os.Exit(2)
	}
	if len(os.Args) > 1 && standIns[os.Args[1]] != nil {
		standIns[os.Args[1]]()
		return
	}
	os.Exit(m.Run())
}

// A world is one user: a home, a project folder and a fake API.
type world struct {
	t         *testing.T
	api       *fakeapi.API
	home, dir string
	// env is given to all that starts later; a later entry wins.
	env   []string
	paths config.Paths
}

func newWorld(t *testing.T) *world {
	home, err := os.MkdirTemp("", "Zoë ") //nolint:usetesting // Claude Code's children may still hold files as the test ends.
	must(t, err)
	w := &world{t: t, api: fakeapi.Start(), home: home, dir: filepath.Join(home, "Shop")}
	t.Cleanup(w.api.Close)
	local := filepath.Join(home, "AppData", "Local")
	w.paths = config.Paths{Config: filepath.Join(local, "pitwall", "config.toml"), Data: filepath.Join(local, "pitwall")}
	for _, dir := range []string{w.dir, local, filepath.Join(home, ".claude")} {
		must(t, os.MkdirAll(dir, 0o700))
	}
	w.env = append(os.Environ(), "USERPROFILE="+home, "HOME="+home, "LOCALAPPDATA="+local, "XDG_CONFIG_HOME="+local, "XDG_DATA_HOME="+local,
		"ANTHROPIC_BASE_URL="+w.api.URL, "CLAUDE_CODE_OAUTH_TOKEN=made-up-token",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1",
		"DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1")
	must(t, config.WriteFile(filepath.Join(home, ".claude.json"), []byte(`{"hasCompletedOnboarding":true}`)))
	return w
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits for a condition.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting for %s", what)
		}
	}
}

// program gives the path of one that e2e/wine/run has built or fetched.
func program(name string) string { return filepath.Join(filepath.Dir(os.Args[0]), name+".exe") }

func toJSON(value any) string {
	text, _ := json.Marshal(value) // Maps of strings always encode.
	return string(text)
}

// A process is a program that a test has started, and that ends with the test at the latest.
type process struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr bytes.Buffer
	ended          chan struct{}
}

func (w *world) start(name string, args ...string) *process {
	w.t.Helper()
	p := &process{t: w.t, cmd: exec.CommandContext(w.t.Context(), program(name), args...), ended: make(chan struct{})}
	p.cmd.Dir = w.dir
	p.cmd.Env = w.env
	p.cmd.Stdout = &p.stdout
	p.cmd.Stderr = &p.stderr
	p.cmd.WaitDelay = time.Second
	must(w.t, p.cmd.Start())
	go func() {
		defer close(p.ended)
		_ = p.cmd.Wait() // The process's state says how it ended.
	}()
	w.t.Cleanup(func() {
		<-p.ended
		if w.t.Failed() && p.stderr.Len() > 0 {
			w.t.Logf("%q said: %s", p.cmd.Args, &p.stderr)
		}
	})
	return p
}

// wait reports whether the process ended well.
func (p *process) wait() bool {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.t.Fatalf("timed out waiting for the end of %q", p.cmd.Args)
	}
	return p.cmd.ProcessState.Success()
}

// output waits for a process that has to end well.
func (p *process) output() string {
	p.t.Helper()
	if !p.wait() {
		p.t.Fatalf("%q: got %v, want success\n%s%s", p.cmd.Args, p.cmd.ProcessState, &p.stdout, &p.stderr)
	}
	return p.stdout.String()
}

func (w *world) pitwall(args ...string) string {
	w.t.Helper()
	return w.start("pitwall", args...).output()
}

// json runs a pitwall command with --json.
func (w *world) json(args ...string) gjson.Result {
	w.t.Helper()
	return gjson.Parse(w.pitwall(append(args, "--json")...))
}

func (w *world) backend() ipc.Client { return ipc.Client(ipc.Address(w.paths.Data)) }

func (w *world) log() string {
	text, _ := os.ReadFile(w.paths.File(desktop.LogFile)) // There may be none yet.
	return string(text)
}

// tray starts the tray as a login does, and waits until it answers.
func (w *world) tray() *process {
	w.t.Helper()
	tray := w.start("pitwallw", "tray")
	w.t.Cleanup(func() {
		if w.t.Failed() {
			w.t.Logf("the tray's log:\n%s", w.log())
		}
	})
	eventually(w.t, "the tray to answer", func() bool {
		ctx, cancel := context.WithTimeout(w.t.Context(), time.Second)
		defer cancel()
		_, err := w.backend().Hello(ctx)
		return err == nil
	})
	return tray
}

// claude starts one turn of `claude -p`, whose output is its result as JSON.
func (w *world) claude(prompt string, flags ...string) *process {
	w.t.Helper()
	args := []string{"-p", prompt, "--output-format", "json", "--permission-mode", "manual", "--allowedTools", "PowerShell"}
	return w.start("claude", append(args, flags...)...)
}

// turn runs one turn, and gives the session's id.
func (w *world) turn(prompt string) string {
	w.t.Helper()
	return gjson.Get(w.claude(prompt).output(), "session_id").Str
}

// inLowerCase is the same user in the same folder, which is spelt as some editors and shells spell it.
func (w *world) inLowerCase() *world {
	other := *w
	other.dir = strings.ToLower(w.dir)
	return &other
}
