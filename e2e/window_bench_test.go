//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v3/process"

	"github.com/pitwall-tray/pitwall/monitor/ipc"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// BenchmarkWindowOpen runs from the tray's Open to the Overview's first card on the screen.
func BenchmarkWindowOpen(b *testing.B) {
	w := newWorld(b)
	e := w.screen().eye()
	w.write("~/.claude/projects/empty", "")
	w.write(w.paths.Config, "[general]\ntheme = \"light\"\n")
	w.tray()
	w.pitwall("open")
	at := e.window()
	for b.Loop() {
		b.StopTimer()
		e.await(at, 212, 80, paper["light"])
		window := e.process(e.window())
		e.keys("ctrl+w")
		eventually(b, "the window to end", func() bool {
			exists, _ := process.PidExists(window.Pid)
			return !exists
		})
		b.StartTimer()
		_, err := state.Open.Call(b.Context(), w.backend(), state.View{Tab: state.TabOverview})
		must(b, err)
		e.await(at, 212, 80, paper["light"])
	}
}

// BenchmarkWindowSwitch runs from the tray's Open to the tab on the screen, over all the demo's tabs.
func BenchmarkWindowSwitch(b *testing.B) {
	e := newWorld(b).screen().eye()
	at, demo := e.demo()
	_, err := state.Set.Call(b.Context(), demo, state.Change{Key: "general.theme", Value: "light"})
	must(b, err)
	e.awaitTab(at, 0, "light")
	var slowest time.Duration
	for i := 1; b.Loop(); i++ {
		start := time.Now()
		_, err := state.Open.Call(b.Context(), demo, state.View{Tab: state.Tabs[i%len(state.Tabs)]})
		must(b, err)
		e.awaitTab(at, i%len(state.Tabs), "light")
		slowest = max(slowest, time.Since(start))
		b.StopTimer()
		time.Sleep(300 * time.Millisecond) // As a person would, let the tab's answers come.
		b.StartTimer()
	}
	b.ReportMetric(float64(slowest.Milliseconds()), "slowest-ms")
}

// BenchmarkWindowCPU is the open window's share of a core while the demo plays.
func BenchmarkWindowCPU(b *testing.B) {
	for _, tab := range []state.Tab{state.TabAgents, state.TabOverview, state.TabSettings} {
		b.Run(string(tab), func(b *testing.B) {
			s := newWorld(b).screen()
			at, demo := s.demo()
			_, err := state.Open.Call(b.Context(), demo, state.View{Tab: tab})
			must(b, err)
			reportCPU(b, s, at)
		})
	}
	b.Run("crowd", func(b *testing.B) {
		s := newWorld(b).screen()
		address := ipc.Address(s.w.paths.Data)
		listener, err := ipc.Listen(b.Context(), address)
		must(b, err)
		go ipc.Serve(b.Context(), listener, crowd{}, "")
		s.w.start("sh", "-c", `(echo '{"Tab":"agents"}'; sleep 600) | pitwall-window "$0"`, address)
		reportCPU(b, s, s.window())
		s.shoot("crowd")
	})
}

func (s *screen) process(b box) *process.Process {
	pid, err := strconv.ParseInt(strings.TrimSpace(s.w.run("xdotool", "getwindowpid", b.id)), 10, 32)
	must(s.w.t, err)
	return &process.Process{Pid: int32(pid)}
}

func reportCPU(b *testing.B, s *screen, at box) {
	window := s.process(at)
	time.Sleep(3 * time.Second)
	for b.Loop() {
		percent, err := window.Percent(15 * time.Second)
		must(b, err)
		b.ReportMetric(percent, "%core")
	}
	memory, err := window.MemoryInfo()
	must(b, err)
	b.ReportMetric(float64(memory.RSS>>20), "MB")
}

// crowd stands in for a tray with 50 sessions and 500 running agents, whose costs change each second.
type crowd struct{}

func (crowd) Call(context.Context, string, json.RawMessage) (json.RawMessage, error) {
	return json.RawMessage("null"), nil
}

func (crowd) Watch(ctx context.Context, show func(*state.Snapshot)) error {
	start := time.Now()
	for ; ctx.Err() == nil; time.Sleep(time.Second) {
		snap := &state.Snapshot{Sessions: make([]state.Session, 50)}
		for n := range 500 {
			s := &snap.Sessions[n/10]
			s.ID, s.Project, s.State = strconv.Itoa(n/10), "shop", state.Busy
			s.Agents = append(s.Agents, state.Agent{
				ID: strconv.Itoa(n), Role: state.Builder, Task: "Build part " + strconv.Itoa(n), State: state.AgentRunning,
				Model: new(sonnet), CostUSD: new(time.Since(start).Seconds() / 100), StartedAt: start,
			})
		}
		show(snap)
	}
	return ctx.Err()
}
