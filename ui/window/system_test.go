package window

import (
	"context"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func systemSnapshot() *state.Snapshot {
	const mb, gb = 1 << 20, 1 << 30
	process := func(pid int, name, cwd string, size uint64) state.Process {
		return state.Process{ProcessID: state.ProcessID{PID: pid, Start: 7}, Name: name, Cwd: cwd, Bytes: size, StartedAt: noon.Add(-125 * time.Minute)}
	}
	leaked, vite, claude, proxy := process(4312, "node", "/work/blog", 310*mb), process(5120, "vite", "/work/shop", 420*mb), process(5001, "claude", "/work/shop", 226*mb), process(880, "docker-proxy", "", 0)
	leaked.Leaked, leaked.Session, vite.SessionName, claude.SessionName = true, "3f2a91c0-1111", "shop · cart tax fix", "shop · cart tax fix"
	proxy.Refusal = "forwards for the container shop-db; run `docker stop shop-db`"
	shell, degrees, local := process(1200, "gnome-shell", "/", 640*mb), 54.0, []string{"127.0.0.1"}
	shell.Refusal = words.RefusedDesktop
	postgres, redis, ownPort := process(3900, "postgres", "/work/shop/db", 96*mb), process(4120, "redis-server", "/work/blog", 12*mb), claude
	postgres.Session, ownPort.Refusal = leaked.Session, words.RefusedSessionPort
	redis.Session = leaked.Session
	redis.Leaked, redis.Likely = true, true
	clients := []state.Client{{PID: 5300, Name: "psql", SessionName: claude.SessionName}, {Address: "192.168.1.20"}}
	idle := process(5400, "claude", "/work/api", 190*mb)
	idle.SessionName = "api · rate limits"
	leaked.EndedName = "blog · dark mode"
	machine := &state.Machine{
		Memory: state.MachineRAM{RAM: state.RAM{Total: 16 * gb, Used: 13400 * mb}, Swap: state.RAM{Total: 4 * gb, Used: 1200 * mb}, Pressure: state.Caution, Parts: []state.RAMPart{
			{Name: "Programs", Bytes: 11900 * mb, InUse: true}, {Name: "Shared", Bytes: 1000 * mb, InUse: true}, {Name: "Kernel", Bytes: 500 * mb, InUse: true},
			{Name: "Cache", Bytes: 2000 * mb}, {Name: "Free", Bytes: 984 * mb},
		}},
		Celsius:  &degrees,
		Sessions: []state.SessionTree{{Process: claude, Children: 3, TotalBytes: 900 * mb, CPU: new(0.634)}, {Process: idle, TotalBytes: idle.Bytes, CPU: new(0.004)}},
		Leaks: []state.Leak{{
			Processes: []state.ProcessID{leaked.ProcessID, {PID: 4300}}, Name: "node", Cwd: leaked.Cwd, Ports: []int{4321},
			Session: leaked.Session, SessionName: leaked.EndedName, StartedAt: leaked.StartedAt, Bytes: 370 * mb,
		}, {
			Processes: []state.ProcessID{redis.ProcessID}, Name: redis.Name, Cwd: redis.Cwd, Ports: []int{6379},
			Session: redis.Session, StartedAt: redis.StartedAt, Bytes: redis.Bytes, Likely: true,
			Doubt: "It started in an ended session's folder during one of its commands, but may be your own.",
		}},
		InUse: []state.Leak{{
			Processes: []state.ProcessID{postgres.ProcessID, {PID: 3901}}, Name: postgres.Name, Cwd: postgres.Cwd, Ports: []int{5433},
			Session: postgres.Session, StartedAt: postgres.StartedAt, Bytes: 140 * mb, Clients: clients,
		}},
		Listeners: []state.Listener{
			{Port: 631, Addresses: local, Process: state.Process{Refusal: words.RefusedHidden}}, {Port: 4321, Process: leaked, Addresses: local},
			{Port: 5173, Process: vite, Addresses: []string{"::"}}, {Port: 5432, Process: proxy, Container: "shop-db", Addresses: []string{"0.0.0.0"}},
			{Port: 5433, Process: postgres, Addresses: []string{"0.0.0.0"}, Clients: clients}, {Port: 6379, Process: redis, Addresses: local},
			{Port: 38151, Process: ownPort, Addresses: local},
		},
		Biggest: []state.Process{process(2210, "firefox", "/", 2400*mb), shell, vite, leaked},
	}
	return &state.Snapshot{System: state.System{RAM: machine.Memory.RAM, Leaks: machine.Leaks, Machine: machine}}
}

func TestSystemTabShowsTheMachineAndScansOnlyWhileOpen(t *testing.T) {
	r := newRig(t)
	snap := systemSnapshot()
	reply(r, state.Keep, state.None{})
	r.show(snap)
	r.open(state.View{Tab: state.TabSystem})
	r.sees("13.1 GB", "Swap 1.2 GB of 4 GB", "54 °C", "Programs 11.6 GB", "2 leaks", "node on :4321 in /work/blog", "left by blog · dark mode · running 2h 5m · 2 processes",
		"Container shop-db", "Unknown process", "226 MB itself, and 674 MB in 3 processes that it started 63% 900 MB", "firefox")
	r.sees("likely left by session 3f2a91c0", "likely leaked", "Left running, and in use",
		"in use by psql (shop · cart tax fix) and a client at 192.168.1.20 · pid 3900", "Claude Code in /work/shop", "the session's own port", "run docker stop shop-db")
	r.shoot("system")
	snap = systemSnapshot()
	snap.System.Machine.Leaks = snap.System.Leaks[:1]
	r.show(snap)
	r.press("Keep")
	if diff := cmp.Diff([][]state.ProcessID{snap.System.Leaks[0].Processes}, asked(r, state.Keep)); diff != "" {
		t.Error(diff)
	}
	r.until("the topic to be held", func() bool { return r.holds(state.TopicSystem) })
	r.open(state.View{Tab: state.TabOverview})
	r.until("the topic to be let go", func() bool { return !r.holds(state.TopicSystem) })

	r.show(&state.Snapshot{Problems: []state.Problem{{Source: state.SystemSource, Text: "Cannot list the processes"}}})
	r.open(state.View{Tab: state.TabSystem})
	r.sees("Cannot list the processes")
}

func TestKillAsksBeforeEachSignal(t *testing.T) {
	r := newRig(t)
	server := state.ProcessID{PID: 4312, Start: 7}
	lines := []string{"node (pid 4312) · :4321 · node server.js"}
	term := state.KillQuestion{
		Text: "Kill node on :4321 in ~/blog?", Label: "Kill", Lines: lines,
		Order: state.KillOrder{Processes: []state.ProcessID{server}},
	}
	force := state.KillQuestion{
		Reason: "node is still running 3 s after TERM.", Text: "Force it with KILL?", Label: "Force kill", Lines: lines,
		Order: state.KillOrder{Processes: []state.ProcessID{server}, Force: true},
	}
	supervisor := state.KillQuestion{
		Reason: "Ended node, but nodemon started it again.", Text: "Kill nodemon and 1 more process?", Label: "Kill",
		Lines:   []string{"nodemon (pid 4000) · nodemon server.js", "node (pid 4400) · :4321 · node server.js"},
		Warning: "The live session “shop” started it and may still need it.",
		Order: state.KillOrder{
			Processes: []state.ProcessID{{PID: 4000, Start: 1}, {PID: 4400, Start: 9}}, Supervisor: true,
			Accepted: []state.Concern{{Kind: state.ConcernSession}},
		},
	}
	results := []state.KillResult{{Next: &force}, {Next: &supervisor}, {Text: "Ended nodemon. :4321 is free.", Done: true}}
	answer(r, state.AskKill, func(context.Context, state.KillTarget) (state.KillQuestion, error) { return term, nil })
	answer(r, state.Kill, func(context.Context, state.KillOrder) (state.KillResult, error) {
		return results[len(asked(r, state.Kill))-1], nil
	})
	r.show(systemSnapshot())
	r.open(state.View{Kill: []state.ProcessID{server}})
	r.sees("Kill node on :4321 in ~/blog?", "pid 4312")
	r.press("Cancel")
	if orders := asked(r, state.Kill); len(orders) > 0 {
		t.Fatalf("Cancel sent %v, want no order", orders)
	}
	r.open(state.View{Kill: []state.ProcessID{server}})
	r.press("Kill")
	r.sees("still running 3 s after TERM", "Force it with KILL?")
	r.press("Force kill")
	r.sees("nodemon started it again", "Kill nodemon and 1 more process?", "may still need it")
	r.shoot("system-kill")
	r.press("Kill")
	r.sees(":4321 is free")
	want := []state.KillOrder{term.Order, force.Order, supervisor.Order}
	if diff := cmp.Diff(want, asked(r, state.Kill)); diff != "" {
		t.Errorf("orders (-want +got):\n%s", diff)
	}
}

func TestKillAsksAgainWhenAClientHasConnectedSinceTheQuestion(t *testing.T) {
	r := newRig(t)
	server := []state.ProcessID{{PID: 3900, Start: 7}}
	concerns := []state.Concern{{Kind: state.ConcernClients, Text: "It is in use by psql (shop · cart tax fix)."}}
	quiet := state.KillQuestion{
		Text: "Kill postgres on :5433 in ~/shop/db?", Label: "Kill", Lines: []string{"postgres (pid 3900) · :5433 · postgres -D db"},
		Order: state.KillOrder{Processes: server},
	}
	busy := quiet
	busy.Reason = "Nothing was killed, because something has changed since you were asked."
	busy.Warning = concerns[0].Text
	busy.Order.Accepted = concerns
	answer(r, state.AskKill, func(context.Context, state.KillTarget) (state.KillQuestion, error) { return quiet, nil })
	answer(r, state.Kill, func(_ context.Context, order state.KillOrder) (state.KillResult, error) {
		if !order.Accepts(concerns[0]) {
			return state.KillResult{Next: &busy}, nil
		}
		return state.KillResult{Text: "Ended postgres. :5433 is free.", Done: true}, nil
	})
	r.show(systemSnapshot())
	r.open(state.View{Kill: server})
	r.sees(quiet.Text)
	r.press("Kill")
	r.sees("Nothing was killed", "in use by psql (shop · cart tax fix).")
	r.shoot("system-kill-in-use")
	r.press("Kill")
	r.sees(":5433 is free")
	if diff := cmp.Diff([]state.KillOrder{{Processes: server}, {Processes: server, Accepted: concerns}}, asked(r, state.Kill)); diff != "" {
		t.Errorf("orders (-want +got):\n%s", diff)
	}
}

func TestWhatIsKeptIsListedWithAWayBack(t *testing.T) {
	r := newRig(t)
	snap := systemSnapshot()
	machine := snap.System.Machine
	machine.Kept = machine.Leaks[:1]
	machine.Leaks = nil
	machine.InUse = nil
	reply(r, state.StopKeeping, state.None{})
	r.show(snap)
	r.open(state.View{Tab: state.TabSystem})
	r.sees("Kept", "node on :4321 in /work/blog")
	r.lacks("No ended session has left anything running")
	r.shoot("system-kept")
	r.press("Stop keeping")
	askedOnly(r, state.StopKeeping, machine.Kept[0].Processes)
}
