package monitor

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/system"
)

// childOf starts a process that carries a session's id, as an MCP server does.
func (p *pit) childOf(session string, files ...*os.File) *exec.Cmd {
	cmd := exec.CommandContext(p.t.Context(), "sleep", "300")
	cmd.Env = []string{system.DemoMark(), claude.SessionVariable + "=" + session}
	cmd.ExtraFiles = files
	p.must(cmd.Start())
	go func() { _ = cmd.Wait() }()
	return cmd
}

// demoPit sees only the test's own processes.
func demoPit(t *testing.T) *pit {
	p := newPit(t)
	p.Close()
	p.Demo = true
	p.start()
	return p
}

func TestTheTrayFindsLeaksByItself(t *testing.T) {
	p := demoPit(t)
	leaks := func(count int) func(*state.Snapshot) bool {
		return func(snap *state.Snapshot) bool { return snap.System.Scanned && len(snap.System.Leaks) == count }
	}
	shop, old := p.racer("shop"), p.racer("old")
	old.Prompt("long ago")
	p.must(old.Flush())
	shop.turn()
	p.reach("the first scan", leaks(0))

	// The tray never saw this session live.
	unnoticed := p.childOf(old.Session)
	p.childOf(shop.Session)
	p.childOf("of a folder that is not watched")
	p.reach("the leak of a session that it never saw", leaks(1))
	if machine := p.status().System.Machine; machine != nil {
		t.Errorf("with no tab showing it read %+v, want nothing", machine)
	}
	shop.leave()
	p.reach("both leaks", leaks(2))
	p.must(unnoticed.Process.Kill())
	p.reach("a leak that ended to go", leaks(1))
	shop.is("idle")
	p.reach("a resumed session to take its child back", leaks(0))
}

func TestTheMachineIsReadOnlyWhileItsTabShows(t *testing.T) {
	p := demoPit(t)
	p.racer("shop").turn()
	ctx, release := context.WithCancel(t.Context())
	go func() { _, _ = state.Hold.Call(ctx, p, state.TopicSystem) }()
	snap := p.reach("the machine", func(snap *state.Snapshot) bool { return snap.System.Machine != nil })
	if bytes := snap.Sessions[0].Process.Bytes; bytes == nil || *bytes == 0 || snap.System.RAM.Total == 0 {
		t.Errorf("got %+v and %+v, want the session's size and the RAM", snap.Sessions[0].Process, snap.System)
	}
	p.childOf(snap.Sessions[0].ID)
	p.reach("the next reading", func(snap *state.Snapshot) bool { return snap.System.Machine.Sessions[0].Children == 1 })
	release()
	p.reach("it to stop", func(snap *state.Snapshot) bool {
		return snap.System.Machine == nil && snap.Sessions[0].Process.Bytes == nil
	})
}

// The clock stands still here, so the tray has no cause to scan by itself.
func TestTheTrayAndStatusAgreeWithPorts(t *testing.T) {
	p := demoPit(t)
	old := p.racer("old")
	old.Prompt("long ago")
	p.must(old.Flush())
	p.reach("the first scan", func(snap *state.Snapshot) bool { return snap.System.Scanned })
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	p.must(err)
	file, err := listener.File()
	p.must(err)
	p.childOf(old.Session, file)
	p.must(errors.Join(file.Close(), listener.Close()))

	check := func(when string, want int) {
		t.Helper()
		rows, err := state.Ports.Call(t.Context(), p, "")
		p.must(err)
		if got := len(slices.DeleteFunc(rows, func(row state.Listener) bool { return !row.Leaked })); got != want {
			t.Errorf("%s, ports has %d leaks, want %d", when, got, want)
		}
		alone := Start(p.forCommand())
		defer alone.Close()
		for name, backend := range map[string]state.Backend{"the tray": p, "status with no tray": alone} {
			snap, err := state.Status.Call(t.Context(), backend, state.None{})
			p.must(err)
			if leaks := snap.System.Leaks; len(leaks) != want || !snap.System.Scanned {
				t.Errorf("%s, %s has the leaks %+v, want %d", when, name, leaks, want)
			}
		}
	}
	check("with no client", 1)
	client, err := net.Dial("tcp", listener.Addr().String())
	p.must(err)
	defer client.Close()
	check("with a client", 0)
}

func TestAKeptLeakStaysKeptAfterARestart(t *testing.T) {
	p := demoPit(t)
	old := p.racer("old")
	old.Prompt("long ago")
	p.must(old.Flush())
	p.childOf(old.Session)
	leaked := p.reach("the leak", func(snap *state.Snapshot) bool { return len(snap.System.Leaks) == 1 })
	_, err := state.Keep.Call(t.Context(), p, leaked.System.Leaks[0].Processes)
	p.must(err)
	p.restart()
	scanned := p.reach("a scan", func(snap *state.Snapshot) bool { return snap.System.Scanned })
	p.want("leaks", scanned.System.Leaks, "[]")
}

func TestAMinuteAfterTERMAKillStartsAgainWithTERM(t *testing.T) {
	p := demoPit(t)
	stubborn := exec.CommandContext(t.Context(), "sh", "-c", "trap '' TERM; echo; exec sleep 300")
	ready, err := stubborn.StdoutPipe()
	p.must(err)
	p.must(stubborn.Start())
	t.Cleanup(func() { _ = stubborn.Wait() })
	_, err = ready.Read(make([]byte, 1))
	p.must(err)
	target := state.KillTarget{PID: stubborn.Process.Pid}
	ask := func() state.KillOrder {
		question, err := state.AskKill.Call(t.Context(), p, target)
		p.must(err)
		target = state.KillTarget{Processes: question.Order.Processes} // As the window asks.
		return question.Order
	}

	_, err = state.Kill.Call(t.Context(), p, ask())
	p.must(err)
	p.want("forced, just after TERM", ask().Force, "true")
	p.pass(time.Minute)
	p.want("forced, a minute later", ask().Force, "false")
}
