//go:build e2e

package e2e

import (
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v3/process"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// lightDesktop starts a desktop and a tray whose window is light.
func lightDesktop(t *testing.T) (*world, eye) {
	w := newWorld(t)
	e := w.screen().eye()
	w.write(w.paths.Config, "[general]\ntheme = 'light'\n")
	w.tray()
	return w, e
}

func (b box) bounds() image.Rectangle { return image.Rect(b.x, b.y, b.x+b.width, b.y+b.height) }

// awaitWindow waits until Pitwall's window is as wanted.
func (s *screen) awaitWindow(what string, holds func(box) bool) (b box) {
	s.w.t.Helper()
	eventually(s.w.t, "the window to be "+what, func() bool {
		b = s.window()
		return holds(b)
	})
	return b
}

func (s *screen) awaitBounds(want image.Rectangle) box {
	s.w.t.Helper()
	return s.awaitWindow(fmt.Sprint("at ", want), func(b box) bool { return b.bounds() == want })
}

// place resizes and moves the window as its user would, and gives where its content then is.
func (s *screen) place(b box, x, y, width, height int) image.Rectangle {
	s.resize(b, width, height)
	s.w.run("xdotool", "windowmove", "--sync", b.id, strconv.Itoa(x), strconv.Itoa(y))
	return s.window().bounds()
}

// closeWindow closes the window and waits for its process to end.
func (s *screen) closeWindow() {
	s.w.t.Helper()
	pid := s.process(s.window()).Pid
	s.keys("ctrl+w")
	eventually(s.w.t, "the window's process to end", func() bool {
		exists, _ := process.PidExists(pid)
		return !exists
	})
}

func (s *screen) hasState(b box, name string) bool {
	return strings.Contains(s.w.run("xprop", "-id", b.id, "_NET_WM_STATE"), "_NET_WM_STATE_"+name)
}

func TestWindowRemembersItsSizePlaceModeAndTab(t *testing.T) {
	w, e := lightDesktop(t)
	memory := slices.Index(state.Tabs, state.TabMemory)
	w.pitwall("open", "memory")
	b := e.window()
	e.awaitTab(b, memory, "light")
	full := e.place(b, 60, 90, 900, 560)
	e.keys("c")
	b = e.awaitWindow("compact", func(b box) bool { return b.width == 360 })
	compact := e.place(b, 500, 200, 340, 300)
	e.closeWindow()

	w.pitwall("open")
	e.awaitBounds(compact)
	e.shoot("compact-again")
	w.pitwall("open", "full")
	e.awaitTab(e.awaitBounds(full), memory, "light")
	e.closeWindow()

	w.pitwall("open", "overview")
	e.awaitTab(e.awaitBounds(full), 0, "light")
	e.closeWindow()

	for _, note := range []string{`{"full":{"x":9000,"y":-500,"width":4000,"height":600}}`, `{"mode":"compact","fu`} {
		w.write(w.paths.File("window.json"), note)
		w.pitwall("open")
		e.awaitWindow("full and on the screen", func(b box) bool {
			return b.width >= 1040 && b.bounds().In(image.Rect(0, 0, screenWidth, screenHeight))
		})
		e.awaitTab(e.window(), 0, "light")
		e.closeWindow()
	}
}

func TestTheCompactWindowStaysOnTopAndCanQuit(t *testing.T) {
	w, e := lightDesktop(t)
	w.pitwall("open", "compact")
	b := e.awaitWindow("on top", func(b box) bool { return b.width == 360 && e.hasState(b, "ABOVE") })
	const header = 0xefede7
	e.await(b, 2, 2, header)
	w.start("xterm", "-bg", "red", "-geometry", "300x80+0+0")
	e.await(box{}, 100, 400, 0xff0000)
	e.shoot("compact-on-top")
	if got := e.pixel(b, 2, 2); got != header {
		t.Errorf("the compact window's corner: got %06x, want %06x, above the terminal", got, header)
	}

	w.pitwall("open", "usage")
	e.awaitWindow("among the others", func(b box) bool { return b.width == 1040 && !e.hasState(b, "ABOVE") })
	w.pitwall("open", "compact")
	b = e.awaitBounds(b.bounds())
	e.await(b, 200, 2, header)
	e.click(b.x+b.width-128, b.y+17, 1)
	eventually(t, "the window and the tray to end", func() bool {
		_, err := state.Status.Call(t.Context(), w.backend(), state.None{})
		return err != nil && len(e.pitwallWindows()) == 0
	})
}

func TestAMinimisedWindowRests(t *testing.T) {
	w, e := lightDesktop(t)
	surveying := func() bool {
		snap, err := state.Status.Call(t.Context(), w.backend(), state.None{})
		must(t, err)
		return snap.System.Machine != nil
	}
	minimise := func(b box) {
		w.run("xdotool", "windowminimize", "--sync", b.id)
		eventually(t, "the window to let go of the System topic", func() bool { return !surveying() })
	}
	w.pitwall("open", "system")
	b := e.window()
	eventually(t, "the survey", surveying)
	minimise(b)
	w.run("xdotool", "windowactivate", "--sync", b.id)
	eventually(t, "the survey, once the user restores the window", surveying)
	minimise(b)
	w.pitwall("open")
	eventually(t, "the survey, once the tray restores the window", surveying)

	minimise(b)
	pid := e.process(b).Pid
	w.pitwall("quit")
	if exists, _ := process.PidExists(pid); exists {
		t.Error("got a window that outlived `pitwall quit`, want none")
	}
}

func TestSelectedTextCanBePastedAfterTheWindowHasClosed(t *testing.T) {
	w, e := lightDesktop(t)
	paste := func() string {
		text, _, _ := w.try("xclip", "-selection", "clipboard", "-o")
		return text
	}
	// With no memory, the Memory tab has one sentence, in the middle of the page.
	w.pitwall("open", "memory")
	b := e.window()
	e.awaitTab(b, slices.Index(state.Tabs, state.TabMemory), "light")
	const sentenceY = 198
	eventually(t, "a drag to select the sentence", func() bool {
		e.point(b.x+b.width/2+92, b.y+sentenceY)
		w.run("xdotool", "mousedown", "1", "sleep", "0.1", "mousemove_relative", "--", "-20", "0", "sleep", "0.1",
			"mousemove_relative", "--", "-300", "0", "sleep", "0.1", "mouseup", "1", "key", "ctrl+c", "sleep", "0.2")
		return strings.HasPrefix(paste(), "When Claude saves")
	})
	e.shoot("selection")
	dragged := paste()
	e.keys("ctrl+a", "ctrl+c")
	eventually(t, "all of the sentence", func() bool { return len(paste()) > len(dragged) })
	whole := paste()
	e.closeWindow()
	if got := paste(); got != whole {
		t.Errorf("after the window has closed: pasted %q, want %q", got, whole)
	}

	// More than one request to the X server can carry.
	long := strings.Repeat("é宽 and more\n", 40_000)
	_, err := state.KeepCopy.Call(t.Context(), w.backend(), long)
	must(t, err)
	if got := paste(); got != long {
		t.Errorf("pasted %d bytes, want the %d that were copied", len(got), len(long))
	}
	w.start("sh", "-c", "printf theirs | xclip -selection clipboard -quiet")
	eventually(t, "another program to take the clipboard", func() bool { return paste() == "theirs" })
}

// BenchmarkWindowMinimised is the window's share of a core on the demo's Agents tab, once it is minimised.
func BenchmarkWindowMinimised(b *testing.B) {
	s := newWorld(b).screen()
	at, demo := s.demo()
	_, err := state.Open.Call(b.Context(), demo, state.View{Tab: state.TabAgents})
	must(b, err)
	time.Sleep(2 * time.Second) // As a person would, let the tab's answers come.
	s.w.run("xdotool", "windowminimize", "--sync", at.id)
	reportCPU(b, s, at)
}
