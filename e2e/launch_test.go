//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func needWindow(t *testing.T) {
	if os.Getenv("E2E_NO_WINDOW") != "" {
		t.Skip("E2E_NO_WINDOW is set")
	}
}

// launch runs `pitwall` as a user would, and has the tray that it starts end with the test.
func (w *world) launch(args ...string) string {
	w.t.Helper()
	w.t.Cleanup(func() { _, _, _ = w.try("pitwall", "quit") })
	return w.pitwall(args...)
}

func (s *screen) noWindow() {
	s.w.t.Helper()
	eventually(s.w.t, "the window to close", func() bool { return len(s.pitwallWindows()) == 0 })
}

func (s *screen) pid(window box) int {
	s.w.t.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(s.w.run("xdotool", "getwindowpid", window.id)))
	must(s.w.t, err)
	return pid
}

func (w *world) problems() string { return w.json("status").Get("problems.#.text").Raw }

func TestTheFirstStartOpensTheWindowAndALaterOneRaisesIt(t *testing.T) {
	needWindow(t)
	w := newWorld(t)
	s := w.screen()
	w.launch()
	first := s.window()
	s.shoot("first-start")
	w.launch()
	w.launch("open", "usage")
	if open := s.pitwallWindows(); len(open) != 1 || open[0].id != first.id {
		t.Errorf("the first window was %v, and now there are %v", first, open)
	}
	if _, stderr, err := w.try("pitwall", "tray"); err == nil || !strings.Contains(stderr, "already running") {
		t.Errorf("a second tray gave %v: %s", err, stderr)
	}

	w.pitwall("quit")
	s.noWindow()
	if said := w.launch(); !strings.Contains(said, "in your tray") {
		t.Errorf("the second start said %q", said)
	}
	s.row("Quit")
	eventually(t, "a click on the icon to open the window", func() bool {
		s.click(iconX, iconY, 1)
		return len(s.pitwallWindows()) > 0
	})
	eventually(t, "the window manager to close it", func() bool {
		s.keys("alt+F4")
		return len(s.pitwallWindows()) == 0
	})
	if s.row("Quit"); len(s.notifications("")) > 0 {
		t.Errorf("closing the window sent %+v", s.notifications(""))
	}
}

// On stock GNOME there is no tray, and at login the panel may come after us.
func TestWithNoTrayHostTheWindowSaysWhyAndALatePanelGetsTheIcon(t *testing.T) {
	needWindow(t)
	w := newWorld(t)
	s := w.bareScreen()
	s.startNotifier()
	w.launch()
	w.pitwall("quit")
	s.noWindow()
	w.launch()
	s.window()
	s.shoot("no-tray-host")
	if stdout, _, err := w.try("pitwall", "doctor"); err == nil || !strings.Contains(stdout, "AppIndicator") || !strings.Contains(w.problems(), "no system tray") {
		t.Errorf("the problems are %s, and the doctor gave %v:\n%s", w.problems(), err, stdout)
	}
	s.startPanel()
	s.row("Quit")
	eventually(t, "the problem to clear", func() bool { return w.problems() == "[]" })
}

func TestThePanelAndTheNotificationDaemonCanRestart(t *testing.T) {
	w := newWorld(t)
	w.warnOfColdAfter(time.Second)
	s := w.screen()
	w.tray()
	term := w.terminal()
	term.turn("read it all")
	s.notified("cold")

	s.stop(s.panel, watcherName)
	s.stop(s.dunst, notifierName)
	eventually(t, "both to be missed", func() bool {
		return strings.Contains(w.problems(), "no system tray") && strings.Contains(w.problems(), "notifications")
	})
	term.turn("read it all")
	eventually(t, "an alert with nowhere to go", func() bool { return strings.Contains(w.read(w.paths.File("pitwall.log")), "cannot show") })

	s.startPanel()
	s.startNotifier()
	eventually(t, "the held alert", func() bool { return len(s.notifications("cold")) == 2 })
	if held := s.notifications("cold")[1]; held.Replaces != 0 {
		t.Errorf("it used a number of the old daemon's: %+v", held)
	}
	s.press("Compact")
	s.notified("pitwall connect")
	s.pick("shop", "Mute")
	s.row("muted")
	if w.problems() != "[]" {
		t.Errorf("the problems are %s", w.problems())
	}
}

func TestTheTrayEndsCleanlyWithItsSession(t *testing.T) {
	w := newWorld(t)
	s := w.screen()
	w.tray()
	s.row("Quit")
	must(t, s.busDaemon.Kill())
	eventually(t, "the tray to stop", func() bool { return strings.Contains(w.read(w.paths.File("pitwall.log")), "msg=stopped") })
	if crash := w.read(w.paths.File("crash.log")); crash != "" {
		t.Error(crash)
	}
}

func TestTheTrayAndTheWindowSurviveEachOthersCrash(t *testing.T) {
	needWindow(t)
	w := newWorld(t)
	s := w.screen()
	tray := w.tray()
	s.pick("Open Pitwall")
	must(t, syscall.Kill(s.pid(s.window()), syscall.SIGKILL))
	s.notified("closed unexpectedly")
	s.noWindow()

	s.pick("Open Pitwall")
	s.window()
	must(t, tray.Kill())
	s.noWindow()
	w.launch("open")
	s.window()
}

// olderCopy is the real program with another version in it.
func (w *world) olderCopy() (program, version string) {
	w.t.Helper()
	path, err := exec.LookPath("pitwall")
	must(w.t, err)
	version = strings.Repeat("0", len(pitwall.App().Version))
	line := func(version string) string { return fmt.Sprintf("Version = %q", version) }
	program = w.write("~/older/pitwall", strings.ReplaceAll(w.read(path), line(pitwall.App().Version), line(version)))
	must(w.t, os.Chmod(program, 0o700))
	return program, version
}

func TestAnUpgradeUnderARunningTray(t *testing.T) {
	needWindow(t)
	w := newWorld(t)
	s := w.screen()
	older, version := w.olderCopy()
	w.start(older, "tray")

	// The old tray starts the new window, which it cannot serve. That stays up to say so.
	s.pick("Open Pitwall")
	refused := s.window()
	s.shoot("other-version")
	if _, err := state.Status.Call(t.Context(), w.backend(), state.None{}); err == nil || !strings.Contains(err.Error(), version) {
		t.Errorf("the window's request gives %v", err)
	}
	if stdout, _, err := w.try("pitwall", "doctor"); err == nil || !strings.Contains(stdout, "the running tray is "+version) || !w.json("status").Get("sessions").IsArray() {
		t.Errorf("the doctor gave %v:\n%s", err, stdout)
	}
	old := s.pid(refused)

	w.launch()
	if hello, err := w.backend().Hello(t.Context()); err != nil || hello.Version != pitwall.App().Version || s.pid(s.window()) == old {
		t.Errorf("after a new start the tray is %+v: %v", hello, err)
	}
}

func TestWithNoDesktop(t *testing.T) {
	w := newWorld(t)
	w.print("hello there")
	if stdout, stderr, err := w.try("pitwall"); err != nil || stdout != w.pitwall("status") || !strings.Contains(stderr, "no desktop") {
		t.Errorf("%v:\n%s%s", err, stdout, stderr)
	}
	if _, stderr, err := w.try("pitwall", "open"); err == nil || !strings.Contains(stderr, "no desktop") {
		t.Errorf("open gave %v: %s", err, stderr)
	}
	report := w.json("doctor")
	for check, want := range map[string]string{"config folders": "ok", "Claude Code": "ok", "connection": "note", "tray host": "note", "GitHub": "note", "ledger": "ok"} {
		if got := report.Get(fmt.Sprintf("checks.#(check==%q)", check)); got.Get("status").Str != want || (got.Get("remedy").Str == "") != (want == "ok") {
			t.Errorf("%s: %s", check, got)
		}
	}
}

func TestAFrozenTrayIsNamedAndNotDoubled(t *testing.T) {
	w := newWorld(t)
	w.bareScreen()
	must(t, w.tray().Signal(syscall.SIGSTOP))
	began := time.Now()
	if _, stderr, err := w.try("pitwall"); err == nil || !strings.Contains(stderr, "does not answer") {
		t.Errorf("after %v: %v: %s", time.Since(began), err, stderr)
	}
}

func TestTheDemoFillsTheTray(t *testing.T) {
	needWindow(t)
	w := newWorld(t)
	s := w.screen()
	w.start("pitwall", "demo")
	for _, text := range []string{"5h 62%", "● shop", "● infra", "✗ handbook", "◔ billing", "△ shop", "5 more sessions", "PR #", "devbox:jupyter", "Open Pitwall demo"} {
		s.row(text)
	}
	s.notified("needs you")
	w.run("xdotool", "windowminimize", "--sync", s.window().id)
	s.hover("● shop", "Go to its terminal")
	if menu := s.menu(); len(menu.rows) > 14 || len(menu.rows[menu.find("Leaked")].rows) != 6 {
		t.Errorf("got the menu below, want at most 14 rows, and Kill and Keep for the three leaks:\n%s", menu)
	}
	// display paints the background, and always exits with 1.
	_, _, _ = w.try("display", "-window", "root", "-size", "8x8", "xc:#5b6472")
	s.shoot("tray")
}
