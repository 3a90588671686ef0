//go:build e2e

package e2e

import (
	"bytes"
	"image"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/ipc"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// paper is the colour of a card, and of the current tab in the sidebar.
var paper = map[string]uint32{"light": 0xffffff, "dark": 0x262523}

// An eye reads the pixels of a screen.
type eye struct {
	*screen
	conn *xgb.Conn
}

func (s *screen) eye() eye {
	xgb.Logger.SetOutput(io.Discard)
	conn, err := xgb.NewConnDisplay("127.0.0.1:" + strings.TrimSpace(s.w.read("~/run/display")))
	must(s.w.t, err)
	s.w.t.Cleanup(conn.Close)
	return eye{s, conn}
}

func (e eye) pixels(r image.Rectangle) []byte {
	root := xproto.Drawable(xproto.Setup(e.conn).DefaultScreen(e.conn).Root)
	got, err := xproto.GetImage(e.conn, xproto.ImageFormatZPixmap, root, int16(r.Min.X), int16(r.Min.Y), uint16(r.Dx()), uint16(r.Dy()), 0xffffff).Reply()
	must(e.w.t, err)
	return got.Data
}

func (e eye) pixel(b box, x, y int) uint32 {
	return xgb.Get32(e.pixels(image.Rect(b.x+x, b.y+y, b.x+x+1, b.y+y+1))) & 0xffffff
}

// column is a line of pixels down the page, below its title.
func (b box) column(x int) image.Rectangle { return image.Rect(b.x+x, b.y+56, b.x+x+1, b.y+b.height) }

// await waits for a pixel of the window to take a colour, looking often enough to time it.
func (e eye) await(b box, x, y int, color uint32) {
	e.w.t.Helper()
	for start := time.Now(); e.pixel(b, x, y) != color; time.Sleep(time.Millisecond) {
		if time.Since(start) > time.Minute {
			e.w.t.Fatalf("the window's pixel %d,%d never became %06x", x, y, color)
		}
	}
}

// awaitTab waits until the sidebar marks the tab with that index.
func (e eye) awaitTab(b box, index int, theme string) {
	e.w.t.Helper()
	e.await(b, 14, 76+36*index, paper[theme])
}

// demo starts `pitwall demo`, and gives its window and its monitor.
func (s *screen) demo() (box, ipc.Client) {
	s.w.t.Helper()
	s.w.env = append(s.w.env, "TMPDIR="+s.w.path("~/run"))
	s.w.run("dunstctl", "set-paused", "true") // The demo's alerts would cover the window.
	s.w.start("pitwall", "demo")
	b := s.window()
	homes, _ := filepath.Glob(s.w.path("~/run/pitwall-demo-*"))
	if len(homes) != 1 {
		s.w.t.Fatalf("the demo's folders are %q", homes)
	}
	s.point(screenWidth-1, screenHeight-1)
	return b, ipc.Client(ipc.Address(config.PathsUnder(filepath.Join(homes[0], ".pitwall")).Data))
}

func (s *screen) resize(b box, width, height int) box {
	s.w.run("xdotool", "windowsize", "--sync", b.id, strconv.Itoa(width), strconv.Itoa(height))
	return s.window()
}

// TestWindowDrawsEveryTabOfTheDemo also takes the pictures for scripts/screenshots.
func TestWindowDrawsEveryTabOfTheDemo(t *testing.T) {
	e := newWorld(t).screen().eye()
	b, demo := e.demo()
	setTheme := func(theme string) {
		_, err := state.Set.Call(t.Context(), demo, state.Change{Key: "general.theme", Value: theme})
		must(t, err)
	}
	shoot := func(name string) {
		if dir := os.Getenv("E2E_SHOTS"); dir != "" {
			time.Sleep(time.Second) // Nothing says when a tab has all its answers.
			e.w.run("import", "-window", b.id, filepath.Join(dir, name+".png"))
		}
	}
	tour := func(theme, name string) {
		setTheme(theme)
		for i, tab := range state.Tabs {
			e.keys(tab.Key())
			e.awaitTab(b, i, theme)
			// Every tab of the demo begins with a card.
			eventually(t, "a card in "+string(tab), func() bool {
				card := []byte{byte(paper[theme]), byte(paper[theme] >> 8), byte(paper[theme] >> 16), 0}
				return bytes.Contains(e.pixels(b.column(212)), card)
			})
			shoot(string(tab) + "-" + name)
		}
	}
	e.point(b.x+90, b.y+b.height-90) // There it is over no row.
	tour("light", "light")
	tour("dark", "dark")
	b = e.resize(b, 760, 480)
	tour("light", "small")
	b = e.resize(b, 1200, 730)
	tour("dark", "large")

	_, err := state.Open.Call(t.Context(), demo, state.View{Mode: state.ModeCompact})
	must(t, err)
	eventually(t, "the compact window", func() bool { return e.window().width < 400 })
	for _, theme := range []string{"dark", "light"} {
		setTheme(theme)
		shoot("compact-" + theme)
	}

	e.keys("ctrl+w")
	eventually(t, "the window to close", func() bool { return len(e.pitwallWindows()) == 0 })
}

// TestWindowAlwaysEndsCleanly guards against a process that outlives its window, which the tray
// would go on trying to raise. A race shows only over many rounds.
func TestWindowAlwaysEndsCleanly(t *testing.T) {
	w := newWorld(t)
	w.bareScreen()
	w.tray()
	for range 30 {
		w.run("sh", "-c", `echo {} | timeout -s KILL 60 pitwall-window "$0"`, string(w.backend()))
	}
}

func TestWindowSaysWhyItCannotOpen(t *testing.T) {
	w := newWorld(t)
	for want, command := range map[string][]string{
		"run `pitwall`":                {"pitwall-window"},
		"DISPLAY is not set":           {"pitwall-window", "socket"},
		"the display cannot be opened": {"DISPLAY=:77", "pitwall-window", "socket"},
	} {
		if _, stderr, err := w.try("env", command...); err == nil || !strings.Contains(stderr, want) || strings.Contains(stderr, "panic") {
			t.Errorf("%q: %v, and it said:\n%s", command, err, stderr)
		}
	}
}
