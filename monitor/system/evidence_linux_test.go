package system

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// verdict is what Pitwall makes of a process: "no leak", "sure", or the doubt about its leak.
func (b *bench) verdict(id state.ProcessID) string {
	switch leak := b.leakOf(id); {
	case leak == nil:
		return "no leak"
	case leak.Doubt == "":
		return "sure"
	default:
		return leak.Doubt
	}
}

func TestOnlyWhatPitwallIsSureOfIsEndedWithNoQuestion(t *testing.T) {
	for _, c := range []struct{ name, command, want string }{
		{"a dev server", "node it 127.0.0.1:0", "sure"},
		{"a dev server under npm", `npm -c 'node it 127.0.0.1:0; :'`, "sure"},
		{"a headless browser", "chromium it 127.0.0.1:0 single.sock --headless=new", "sure"},
		{"a virtual display", "Xvfb it x.sock", "sure"},
		{"an MCP server that is installed elsewhere", "env -u CLAUDE_PID node $HOME/it", "sure"},
		{"a program that is on no list", "ollama it 127.0.0.1:0", doubtPurpose("ollama")},
		{"the same under npm", `npm -c 'ollama it; :'`, doubtPurpose("ollama")},
		{"a script that is installed elsewhere", "node $HOME/it 127.0.0.1:0", doubtPurpose("node")},
		{"a script that waits on a Unix socket", "node it tool.sock", doubtPurpose("node")},
		{"a script that made itself a daemon", "setsid node it 127.0.0.1:0", doubtPurpose("node")},
		{"a server that opened a browser", `npm -c 'chromium it-too & until [ -s it-too ]; do sleep 0.1; done; node it; :'`, doubtOpened("chromium")},
		{"a helper with its socket in a hidden folder", "ollama it $HOME/.a/s", "no leak"},
		{"a browser that was not told to be headless", "chromium it", "no leak"},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBench(t)
			b.Watched = func(string) bool { return true }
			b.must(os.Mkdir(filepath.Join(b.Home, ".a"), 0o700))
			b.must(os.Symlink(filepath.Join(b.dir, "it"), filepath.Join(b.Home, "it")))
			id, _ := b.leave("it", c.command, of("gone"), byDead)
			if got := b.verdict(id); got != c.want {
				t.Fatalf("got %q, want %q", got, c.want)
			}
			// This is the order that a click in the menu sends.
			order := state.KillOrder{Processes: []state.ProcessID{id}}
			if result := b.order(order); Runs(id) == (c.want == "sure") {
				t.Errorf("an order with no question gave %+v, and it runs: %t; want only a sure leak ended", result, Runs(id))
			}
		})
	}
}

func TestAWindowDecidesBeforeAName(t *testing.T) {
	b := newBench(t)
	b.must(os.Mkdir(filepath.Join(b.dir, ".X11-unix"), 0o700))
	b.leave("desktop", "gnome-shell desktop ./.X11-unix/X0 wayland-0")
	virtual, _ := b.leave("virtual", "Xvfb virtual ./.X11-unix/X9", of("gone"), byDead)
	left := map[string]state.ProcessID{}
	for _, c := range []struct{ note, command, want string }{
		{"x11", "node x11 dial=.X11-unix/X0", "no leak"},
		{"wayland", "ollama wayland dial=wayland-0", "no leak"},
		{"headless", "chromium headless --headless dial=.X11-unix/X0", "sure"},
		{"unseen", "chromium unseen dial=.X11-unix/X9", doubtPurpose("chromium")},
	} {
		left[c.note], _ = b.leave(c.note, c.command, of("gone"), byDead)
		if got := b.verdict(left[c.note]); got != c.want {
			t.Errorf("%s: got %q, want %q", c.command, got, c.want)
		}
	}
	if _, inUse := b.scan().Leftovers(); len(inUse) != 1 || inUse[0].Processes[0] != virtual {
		t.Errorf("in use: %+v, want the virtual display %v", inUse, virtual)
	}
	b.leave("vnc", "x11vnc vnc dial=.X11-unix/X9")
	if got := b.verdict(left["unseen"]); got != "no leak" {
		t.Errorf("on a display that VNC shows: got %q, want no leak", got)
	}
}

func TestWhatATerminalRunsIsNoLeak(t *testing.T) {
	b := newBench(t)
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	b.must(err)
	defer master.Close()
	b.must(unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(master.Fd()), unix.TIOCGPTN)
	b.must(err)
	// A session leader takes the first terminal that it opens for its own.
	b.run(fmt.Sprintf(`exec setsid sh -c 'exec </dev/pts/%d; node it 127.0.0.1:0; :'`, number), of("gone"), byDead)
	id, _ := b.started("it")
	if got := b.verdict(id); got != "no leak" {
		t.Errorf("got %q, want no leak", got)
	}
}

func TestAFlagForTheProgramInATerminalDoesNotMakeTheTerminalHeadless(t *testing.T) {
	b := newBench(t)
	b.leave("it", `xterm -c 'node it; :' --headless`, of("gone"), byDead)
	if leaks := b.leaks(); len(leaks) > 0 {
		t.Errorf("got the leaks %+v, want none", leaks)
	}
}

func TestTheQuestionSaysWhyAProcessIsNoLeak(t *testing.T) {
	b := newBench(t)
	claude, unwatched := b.run("exec node claude-note"), b.run("exec node unwatched")
	b.Live = []Session{{ID: "now", Name: "shop", PID: claude}}
	for i, c := range []struct {
		program   string
		variables []string
		want      string
	}{
		{"node", nil, doubtNoSession},
		{"node", []string{of("now"), by(claude)}, "The live session “shop” started it and may still need it."},
		{"node", []string{of("other"), by(unwatched)}, doubtSessionRuns},
		{"chromium", []string{of("gone"), byDead}, doubtHosted},
	} {
		note := fmt.Sprint("note", i)
		id, _ := b.leave(note, c.program+" "+note, c.variables...)
		result := b.order(state.KillOrder{Processes: []state.ProcessID{id}})
		if result.Next == nil || result.Next.Warning != c.want || !strings.HasSuffix(result.Text, c.want) || !Runs(id) {
			t.Errorf("got %+v, and it runs: %t; want it spared with %q", result, Runs(id), c.want)
		}
	}
}

func TestNothingIsSureWhileTheSocketsCannotBeRead(t *testing.T) {
	b := newBench(t)
	b.orphan("server", of("gone"), byDead)
	scan := b.scan()
	scan.network().err = errNoUnixSockets
	if leaks, _ := scan.Leftovers(); len(leaks) != 1 || leaks[0].Doubt != doubtClients {
		t.Errorf("got %+v, want one leak with %q", leaks, doubtClients)
	}
}
