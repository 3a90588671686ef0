package tray

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/ipc"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// rig is a scratch home with a display that has no bus, and a shell script for a window.
type rig struct {
	t       *testing.T
	options monitor.Options
	client  ipc.Client
}

func newRig(t *testing.T, window string) *rig {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("PATH", home+":/usr/bin:/bin")
	t.Setenv("DISPLAY", ":none")
	t.Setenv("WAYLAND_DISPLAY", "")
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(home, "no-bus"))
	if err := os.WriteFile(filepath.Join(home, "pitwall-window"), []byte("#!/bin/sh\ncd\n"+window), 0o700); err != nil {
		t.Fatal(err)
	}
	paths := config.PathsUnder(home)
	return &rig{t: t, options: monitor.Options{Home: home, Paths: paths}, client: ipc.Client(ipc.Address(paths.Data))}
}

// run starts the tray, and returns a function that waits for its end.
func (r *rig) run(view *state.View) (wait func() error) {
	var err error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		err = Run(r.t.Context(), r.options, view)
	}()
	r.t.Cleanup(func() { <-ended })
	if view == nil {
		r.eventually("the tray to answer", func() bool {
			_, err := r.client.Hello(r.t.Context())
			return err == nil
		})
	}
	return func() error {
		<-ended
		return err
	}
}

func (r *rig) open(tab state.Tab) error {
	_, err := state.Open.Call(r.t.Context(), r.client, state.View{Tab: tab})
	return err
}

// log is what the window has written.
func (r *rig) log() string {
	text, _ := os.ReadFile(filepath.Join(r.options.Home, "log"))
	return string(text)
}

func (r *rig) problem(text string) bool {
	snap, err := state.Status.Call(r.t.Context(), r.client, state.None{})
	return err == nil && slices.ContainsFunc(snap.Problems, func(p state.Problem) bool { return strings.Contains(p.Text, text) })
}

func (r *rig) eventually(what string, holds func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("timed out waiting for %s", what)
		}
	}
}

func TestWithNoDisplayOneTrayServesUntilItIsToldToQuit(t *testing.T) {
	r := newRig(t, "")
	t.Setenv("DISPLAY", "")
	wait := r.run(nil)
	if err := Run(t.Context(), r.options, nil); !errors.Is(err, ipc.ErrRunning) {
		t.Errorf("a second tray gave %v, want %v", err, ipc.ErrRunning)
	}
	if err := r.open(""); err == nil || !strings.Contains(err.Error(), "no desktop") {
		t.Errorf("opening the window gave %v, want an error about no desktop", err)
	}
	if _, err := state.Quit.Call(t.Context(), r.client, state.None{}); errors.Join(err, wait()) != nil {
		t.Fatal(err, wait())
	}
	r.run(nil)
}

func TestOneWindowGetsEveryViewAndEndsWithTheTray(t *testing.T) {
	t.Setenv("CLAUDE_CODE_SESSION_ID", "the-session-that-started-us")
	r := newRig(t, `echo "start $1 [$CLAUDE_CODE_SESSION_ID]" >>log; cat >>log; echo end >>log`)
	wait := r.run(nil)
	if err := errors.Join(r.open(state.TabCI), r.open(state.TabUsage)); err != nil || r.open("nonsense") == nil {
		t.Fatal(err)
	}
	r.eventually("both views", func() bool { return strings.Contains(r.log(), "usage") })
	_, _ = state.Quit.Call(t.Context(), r.client, state.None{})
	err := wait()
	lines := strings.Split(strings.TrimSpace(r.log()), "\n")
	if err != nil || len(lines) != 4 || lines[0] != "start "+r.options.Places()[1].Socket+" []" || !strings.Contains(lines[1], `"ci"`) || lines[3] != "end" {
		t.Errorf("%v: the window saw %q, want one start with a clean environment, both views and its end", err, lines)
	}
}

func TestAWindowThatCrashesIsReportedAndOpensAgain(t *testing.T) {
	r := newRig(t, `echo start >>log; read first; read second || exit; printf 'noise\npanic: out of paint\ngoroutine 1\n' >&2; exit 2`)
	r.run(nil)
	if err := errors.Join(r.open(""), r.open("")); err != nil {
		t.Fatal(err)
	}
	// With no notification daemon either, it stands as a problem.
	r.eventually("word of the crash", func() bool { return r.problem("out of paint") })
	if err := r.open(""); err != nil {
		t.Fatal(err)
	}
	r.eventually("a second window", func() bool { return r.log() == "start\nstart\n" })
}

func TestAWindowThatCannotStartSaysWhy(t *testing.T) {
	r := newRig(t, `echo 'libGL.so.1: cannot open shared object file' >&2; exit 127`)
	r.run(nil)
	err := r.open("")
	r.eventually("the cause", func() bool { return err != nil && strings.Contains(err.Error(), "libGL") || r.problem("libGL") })
}

func TestAFrozenWindowDoesNotHoldTheTrayUp(t *testing.T) {
	r := newRig(t, "exec sleep 3600")
	wait := r.run(nil)
	if err := r.open(""); err != nil {
		t.Fatal(err)
	}
	if _, err := state.Quit.Call(t.Context(), r.client, state.None{}); errors.Join(err, wait()) != nil {
		t.Error(err, wait())
	}
}

func TestADemoEndsWithItsWindow(t *testing.T) {
	r := newRig(t, "read view; echo $view >log")
	r.options.Demo = true
	if err := r.run(&state.View{Tab: state.TabAgents})(); err != nil || !strings.Contains(r.log(), "agents") {
		t.Errorf("got the error %v after showing %q, want none after the agents tab", err, r.log())
	}
}

// On stock GNOME a program that hides in the tray can never be found again.
func TestWithNoTrayHostEveryStartOpensTheWindowAndSaysWhy(t *testing.T) {
	r := newRig(t, "cat >/dev/null")
	r.run(nil)
	for range 2 {
		if opened, err := state.Welcome.Call(t.Context(), r.client, state.None{}); !opened || err != nil {
			t.Fatalf("got opened %v and the error %v, want the window to open", opened, err)
		}
	}
	r.eventually("the reason", func() bool { return r.problem("no system tray") })
}
