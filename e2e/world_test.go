//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/ipc"
)

// patience is how long a condition may take to hold on a loaded machine.
const patience = 90 * time.Second

// A world is one user: a home, a project folder and a fake API.
type world struct {
	t   testing.TB
	api *fakeapi.API
	// dir is where commands run.
	home, dir string
	// claude is the program that its sessions run.
	claude string
	// env is given to all that starts later; a later entry wins.
	env   []string
	paths config.Paths
	// through is set for another machine, and gives the command that runs a line there.
	through func(line []string) []string
}

func newWorld(t testing.TB) *world {
	t.Helper()
	home, err := os.MkdirTemp("", "") //nolint:usetesting // t.TempDir is too long for a socket's path.
	must(t, err)
	w := &world{t: t, api: fakeapi.Start(), claude: "claude", home: home, dir: filepath.Join(home, "shop")}
	t.Cleanup(w.endLeftovers)
	t.Cleanup(w.api.Close)
	t.Cleanup(w.noteFields)
	w.paths = config.Paths{Config: w.path("~/.config/pitwall/config.toml"), Data: w.path("~/.local/share/pitwall")}
	for _, dir := range []string{".", "~/tmp", "~/run", "~/.claude"} {
		must(t, os.MkdirAll(w.path(dir), 0o700))
	}
	tmp := w.path("~/tmp")
	w.env = append(os.Environ(), "HOME="+home, "XDG_RUNTIME_DIR="+w.path("~/run"),
		"TMPDIR="+tmp, "TMUX_TMPDIR="+tmp, "CLAUDE_CODE_TMPDIR="+tmp,
		"ANTHROPIC_BASE_URL="+w.api.URL, "CLAUDE_CODE_OAUTH_TOKEN=made-up-token",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1",
		"DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1")
	w.write("~/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
	w.write("~/.claude.json", `{"hasCompletedOnboarding":true,"projects":{"`+home+`":{"hasTrustDialogAccepted":true},"`+
		w.dir+`":{"hasTrustDialogAccepted":true}}}`)
	return w
}

// endLeftovers ends what the world's sessions left running, which a later test would find as a leak.
func (w *world) endLeftovers() {
	eventually(w.t, "the daemons to end", func() bool {
		pids := w.daemons()
		for _, pid := range pids {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		return len(pids) == 0
	})
}

// daemons lists the processes that run in the world's home, or that have it as theirs.
func (w *world) daemons() (pids []int) {
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range dirs {
		cwd, _ := os.Readlink(dir + "/cwd")
		if strings.HasPrefix(cwd, w.home) || strings.Contains(w.read(dir+"/environ"), "HOME="+w.home+"\x00") {
			pid, _ := strconv.Atoi(filepath.Base(dir))
			pids = append(pids, pid)
		}
	}
	return pids
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits for a condition.
func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting for %s", what)
		}
	}
}

// path resolves "~/name" in the home, and a relative name in the project.
func (w *world) path(name string) string {
	if rest, found := strings.CutPrefix(name, "~/"); found {
		return filepath.Join(w.home, rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.dir, name)
}

// write makes a file and returns its path.
func (w *world) write(name, content string) string {
	w.t.Helper()
	must(w.t, config.WriteFile(w.path(name), []byte(content)))
	return w.path(name)
}

// read gives a file's content, or "" while there is none.
func (w *world) read(name string) string {
	content, _ := os.ReadFile(w.path(name))
	return string(content)
}

func (w *world) command(name string, args ...string) *exec.Cmd {
	if w.through != nil {
		line := w.through(append([]string{name}, args...))
		name, args = line[0], line[1:]
	}
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = w.dir, w.env, time.Second
	return cmd
}

// try runs a program to its end.
func (w *world) try(name string, args ...string) (stdout, stderr string, err error) {
	var out, errs bytes.Buffer
	cmd := w.command(name, args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err = cmd.Start(); err == nil {
		defer time.AfterFunc(2*patience, func() { _ = cmd.Process.Kill() }).Stop()
		err = cmd.Wait()
	}
	return out.String(), errs.String(), err
}

// run is try for a program that has to succeed.
func (w *world) run(name string, args ...string) string {
	w.t.Helper()
	stdout, stderr, err := w.try(name, args...)
	if err != nil {
		w.t.Fatalf("%s %q: %v\n%s%s", name, args, err, stdout, stderr)
	}
	return stdout
}

// start runs a program until the test ends, and logs its output if the test fails.
func (w *world) start(name string, args ...string) *os.Process {
	w.t.Helper()
	var output bytes.Buffer
	cmd := w.command(name, args...)
	cmd.Stdout, cmd.Stderr = &output, &output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(w.t, cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	w.t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		if err := <-ended; w.t.Failed() {
			w.t.Logf("%s %q: %v\n%s", name, args, err, &output)
		}
	})
	return cmd.Process
}

func (w *world) pitwall(args ...string) string {
	w.t.Helper()
	return w.run("pitwall", args...)
}

// json runs a pitwall command with --json.
func (w *world) json(args ...string) gjson.Result {
	w.t.Helper()
	return gjson.Parse(w.pitwall(append(args, "--json")...))
}

// backend reaches the tray, for state.Op.Call.
func (w *world) backend() ipc.Client { return ipc.Client(ipc.Address(w.paths.Data)) }

// tray starts `pitwall tray` and waits until it answers.
func (w *world) tray() *os.Process {
	w.t.Helper()
	process := w.start("pitwall", "tray")
	eventually(w.t, "the tray to answer", func() bool {
		ctx, cancel := context.WithTimeout(w.t.Context(), time.Second)
		defer cancel()
		_, err := w.backend().Hello(ctx)
		return err == nil
	})
	return process
}
