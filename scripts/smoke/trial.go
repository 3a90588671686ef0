package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/desktop"
)

// A trial is one run of the tray in a scratch home.
type trial struct {
	program, home string
	// folders are the variables that put Pitwall's files, and Claude Code's, in that home.
	folders  []string
	paths    config.Paths
	account  string
	children []*child

	session string
	// tray is nil unless the tray is a child of this process.
	tray, server *child
}

// A child is a process that the trial has started.
type child struct {
	*exec.Cmd
	port int
	// ended is closed once it has, and err then says how.
	ended chan struct{}
	err   error
}

func newTrial(program string) (*trial, error) {
	program, err := exec.LookPath(program)
	if err == nil {
		program, err = filepath.Abs(program)
	}
	if err != nil {
		return nil, err
	}
	home, err := os.MkdirTemp("", "smoke")
	if err != nil {
		return nil, err
	}
	t := &trial{program: program, home: home, account: filepath.Join(home, "account")}
	t.folders = []string{
		"XDG_CONFIG_HOME=" + filepath.Join(home, "config"), "XDG_DATA_HOME=" + filepath.Join(home, "data"),
		claude.ConfigDirVariable + "=" + t.account,
	}
	t.paths = config.Paths{Data: filepath.Join(home, "data", "pitwall")}
	return t, nil
}

// command has the scratch home, and nothing by which to log in to GitHub.
func (t *trial) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = t.home
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(name, "GH_") || strings.HasPrefix(name, "GITHUB_") || slices.Contains(claude.InheritedVariables, name)
	})
	cmd.Env = append(cmd.Env, "HOME="+t.home, "USERPROFILE="+t.home, "GH_PATH="+filepath.Join(t.home, "no-gh"))
	cmd.Env = append(cmd.Env, t.folders...)
	cmd.WaitDelay = time.Second
	return cmd
}

// pitwall runs a command. It gives the output even if that fails.
func (t *trial) pitwall(ctx context.Context, args ...string) (string, error) {
	cmd := t.command(ctx, t.program, args...)
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("pitwall %s: %w: %s", strings.Join(args, " "), err, &complaint)
	}
	return string(output), err
}

// await repeats a command until a query finds something in its JSON, and gives that.
func (t *trial) await(ctx context.Context, command, query string) (gjson.Result, error) {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(200 * time.Millisecond) {
		output, err := t.pitwall(ctx, command, "--json")
		if found := gjson.Get(output, query); found.Exists() {
			return found, nil
		}
		if ctx.Err() != nil || time.Now().After(deadline) {
			return gjson.Result{}, fmt.Errorf("want %s, got %s%v", query, output, err) //nolint:errorlint // It may be nil.
		}
	}
}

func (t *trial) start(cmd *exec.Cmd) (*child, error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	c := &child{Cmd: cmd, ended: make(chan struct{})}
	t.children = append(t.children, c)
	go func() {
		defer close(c.ended)
		c.err = cmd.Wait()
	}()
	return c, nil
}

// startStandIn runs this program in a role, and waits until it is ready.
func (t *trial) startStandIn(ctx context.Context, role string, variables ...string) (*child, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := t.command(ctx, self)
	cmd.Env = slices.Concat(cmd.Env, variables, []string{standInVariable + "=" + role})
	var output io.Reader
	if _, err = cmd.StdinPipe(); err == nil {
		output, err = cmd.StdoutPipe()
	}
	if err != nil {
		return nil, err
	}
	c, err := t.start(cmd)
	if err == nil {
		_, err = fmt.Fscan(output, &c.port)
	}
	return c, err
}

func (c *child) awaitEnd(ctx context.Context) error {
	select {
	case <-c.ended:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("process %d still runs, want it ended", c.Process.Pid)
	}
}

// cleanUp ends all that the trial started. After a failure it first prints what may explain that.
func (t *trial) cleanUp(failed bool) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	if failed {
		for _, name := range []string{desktop.LogFile, desktop.CrashFile} {
			text, _ := os.ReadFile(t.paths.File(name)) // The tray may never have started.
			log.Printf("--- %s\n%s", name, text)
		}
	}
	// The trial's result stands whatever becomes of these.
	_, _ = t.pitwall(ctx, "quit")
	for _, c := range t.children {
		_ = c.Process.Kill()
		<-c.ended
	}
	_ = os.RemoveAll(t.home)
}
