package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/system"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// playSession makes a live session, and a server that an ended one left.
func (t *trial) playSession(ctx context.Context) error {
	live, err := t.startStandIn(ctx, "session")
	if err != nil {
		return err
	}
	thread := scribe.New(t.account, t.home, "smoke", time.Now().Add(-time.Minute))
	thread.Prompt("check the smoke")
	thread.Say("done")
	thread.Register(live.Process.Pid, system.StartToken(live.Process.Pid), "idle")
	t.session = thread.Session
	if err := thread.Flush(); err != nil {
		return err
	}
	const noProcess = "2147483644"
	t.server, err = t.startStandIn(ctx, "server", claude.SessionVariable+"=ended", claude.PIDVariable+"="+noProcess)
	return err
}

func (t *trial) startInTerminal(ctx context.Context) (err error) {
	cmd := t.command(ctx, t.program, "tray")
	cmd.Stderr = os.Stderr
	t.tray, err = t.start(cmd)
	return err
}

func (t *trial) startApart(ctx context.Context) error {
	t.paths.Remember("welcomed", true) // A first start opens the window, and a runner may have no OpenGL.
	_, err := t.pitwall(ctx)
	return err
}

// startAsApp leaves the folders to the shell's start-up file. Commands find the tray only if it has read that.
func (t *trial) startAsApp(ctx context.Context, app string) error {
	exports := "export '" + strings.Join(t.folders, "' '") + "'\n"
	if err := os.WriteFile(filepath.Join(t.home, ".zshrc"), []byte(exports), 0o600); err != nil {
		return err
	}
	app, err := filepath.Abs(app)
	if err != nil {
		return err
	}
	cmd := t.command(ctx, "/usr/bin/open", "--env", "HOME="+t.home, "--env", "SHELL=/bin/zsh", app)
	cmd.Env = []string{} // open passes its own variables on.
	cmd.Stderr = os.Stderr
	return cmd.Run()
}

// trayRuns finds the doctor's line about a tray of this version with these folders.
const trayRuns = `checks.#(text%"*with the tray running*")`

func (t *trial) checkDoctor(ctx context.Context) error {
	if _, err := t.await(ctx, "doctor", trayRuns); err != nil {
		return err
	}
	report, err := t.pitwall(ctx, "doctor", "--report")
	if err != nil {
		return err
	}
	log.Print(report)
	if strings.Contains(report, filepath.Base(t.home)) {
		return fmt.Errorf("the report names %s, want no path in it", t.home)
	}
	checks, err := t.await(ctx, "doctor", "checks")
	if err != nil {
		return err
	}
	for _, check := range checks.Array() {
		name := check.Get("check").Str
		runnerMayLackIt := name == words.NoTrayHost.Source || name == words.NoNotifier.Source
		if check.Get("status").Str == "fault" && !runnerMayLackIt {
			return fmt.Errorf("got %s, want no fault", check.Raw)
		}
	}
	return nil
}

func (t *trial) checkStatus(ctx context.Context) error {
	_, err := t.await(ctx, "status", fmt.Sprintf(`sessions.#(id==%q)#|#(context_tokens>0)`, t.session))
	return err
}

func (t *trial) checkPorts(ctx context.Context) error {
	port, err := t.await(ctx, "ports", fmt.Sprintf("#(port==%d)", t.server.port))
	if err != nil {
		return err
	}
	if port.Get("pid").Int() != int64(t.server.Process.Pid) || !port.Get("leaked").Bool() {
		return fmt.Errorf("got %s, want a leak with the pid %d", port.Raw, t.server.Process.Pid)
	}
	return nil
}

func (t *trial) checkKill(ctx context.Context) error {
	if _, err := t.pitwall(ctx, "kill", fmt.Sprint(":", t.server.port), "--yes", "--force"); err != nil {
		return err
	}
	return t.server.awaitEnd(ctx)
}

func (t *trial) checkQuit(ctx context.Context) error {
	if _, err := t.pitwall(ctx, "quit"); err != nil {
		return err
	}
	if t.tray != nil {
		if err := t.tray.awaitEnd(ctx); err != nil {
			return err
		}
		if t.tray.err != nil {
			return fmt.Errorf("the tray ended with %w, want status 0", t.tray.err)
		}
	}
	checks, _ := t.pitwall(ctx, "doctor", "--json") // It fails on a runner that lacks a tray host.
	if !gjson.Get(checks, `checks.#(text%"*no tray running*")`).Exists() {
		return fmt.Errorf("got %s, want no tray running", checks)
	}
	return nil
}
