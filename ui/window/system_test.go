package window

import (
	"context"
	"errors"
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
	proxy.Refusal = words.RefusedContainer("docker", "shop-db")
	shell, degrees, local := process(1200, "gnome-shell", "/", 640*mb), 54.0, []string{"127.0.0.1"}
	shell.Refusal = words.RefusedDesktop
	machine := &state.Machine{
		Memory: state.MachineMemory{RAM: state.RAM{Total: 16 * gb, Used: 13400 * mb}, Swap: state.RAM{Total: 4 * gb, Used: 1200 * mb}, Pressure: state.Caution, Parts: []state.RAMPart{
			{Name: "Programs", Bytes: 11900 * mb, InUse: true}, {Name: "Shared", Bytes: 1000 * mb, InUse: true}, {Name: "Kernel", Bytes: 500 * mb, InUse: true},
			{Name: "Cache", Bytes: 2000 * mb}, {Name: "Free", Bytes: 984 * mb},
		}},
		Celsius:  &degrees,
		Sessions: []state.SessionTree{{Process: claude, Children: 3, TotalBytes: 900 * mb}},
		Leaks: []state.Leak{{
			Processes: []state.ProcessID{leaked.ProcessID, {PID: 4300}}, Name: "node", Cwd: leaked.Cwd, Ports: []int{4321},
			Session: leaked.Session, StartedAt: leaked.StartedAt, Bytes: 370 * mb,
		}},
		Listeners: []state.Listener{
			{Port: 631, Addresses: local, Process: state.Process{Refusal: words.RefusedHidden}}, {Port: 4321, Process: leaked, Addresses: local},
			{Port: 5173, Process: vite, Addresses: []string{"::"}}, {Port: 5432, Process: proxy, Container: "shop-db", Addresses: []string{"0.0.0.0"}},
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
	r.sees("13.1 GB", "Swap of 4 GB 1.2 GB", "54 °C", "Programs 11.6 GB", "1 leak", "node on :4321 in /work/blog", "left by session 3f2a91c0 · running 2h 5m · 2 processes",
		"Container shop-db", "Unknown process", "itself 226 MB · 3 more processes 674 MB", "firefox")
	r.shoot("system")
	r.press("Keep")
	if diff := cmp.Diff([][]state.ProcessID{snap.System.Leaks[0].Processes}, asked(r, state.Keep)); diff != "" {
		t.Error(diff)
	}
	r.until("the topic to be held", func() bool { return r.holds(state.TopicSystem) })
	r.open(state.View{Tab: state.TabOverview})
	r.until("the topic to be let go", func() bool { return !r.holds(state.TopicSystem) })

	r.show(&state.Snapshot{Problems: []state.Problem{words.SystemProblem(errors.New("cannot list the processes"))}})
	r.open(state.View{Tab: state.TabSystem})
	r.sees("Cannot list the processes")
}

func TestKillAsksBeforeEachSignal(t *testing.T) {
	r := newRig(t)
	server, boss, again := state.ProcessID{PID: 4312, Start: 7}, state.ProcessID{PID: 4000, Start: 1}, state.ProcessID{PID: 4400, Start: 9}
	answer(r, state.AskKill, func(_ context.Context, target state.KillTarget) (state.KillQuestion, error) {
		question := state.KillQuestion{Text: "Kill node on :4321 in ~/blog?", Processes: target.Processes, Lines: []string{"node (pid 4312) · :4321 · node server.js"}}
		if target.Processes[0] == boss {
			question.Text, question.Warning = "Kill nodemon and 1 more process?", "The live session “shop” started it and may still need it."
		} else if len(asked(r, state.Kill)) == 1 {
			question.Survived = "node is still running 3 s after TERM."
		}
		return question, nil
	})
	answer(r, state.Kill, func(context.Context, state.KillOrder) (state.KillResult, error) {
		return []state.KillResult{
			{Survivors: []state.ProcessID{server}},
			{Text: "Ended node, but nodemon started it again.", Supervisor: &boss, Restarted: []state.ProcessID{again}},
			{Text: "Ended nodemon. :4321 is free.", Done: true},
		}[len(asked(r, state.Kill))-1], nil
	})
	r.show(systemSnapshot())
	r.open(state.View{Kill: []state.ProcessID{server}})
	r.sees("Kill node on :4321 in ~/blog?", "pid 4312")
	r.press("Cancel")
	if orders := asked(r, state.Kill); len(orders) > 0 {
		t.Fatalf("Cancel sent %v", orders)
	}
	r.open(state.View{Kill: []state.ProcessID{server}})
	r.press("Kill")
	r.sees("still running 3 s after TERM", "Force it with KILL?")
	r.press("Force kill")
	r.sees("nodemon started it again", "Kill nodemon and 1 more process?", "may still need it")
	r.shoot("system-kill")
	r.press("Kill")
	r.sees(":4321 is free")
	want := []state.KillOrder{{Processes: []state.ProcessID{server}}, {Processes: []state.ProcessID{server}, Force: true}, {Processes: []state.ProcessID{boss, again}}}
	if diff := cmp.Diff(want, asked(r, state.Kill)); diff != "" {
		t.Error(diff)
	}
}
