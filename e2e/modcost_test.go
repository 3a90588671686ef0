//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// What the mod costs a session: memory and processor time at rest, and time for each tool call.
// Run it with -test.benchtime 1x.
func BenchmarkModCost(b *testing.B) {
	const calls, settle, rest = 60, 30 * time.Second, time.Minute
	setups := []string{"unconnected", "empty-mod", "mod", "all-guards"}
	terms := make([]*terminal, len(setups))
	for i, setup := range setups {
		w := newWorld(b)
		if setup == "empty-mod" {
			w.write("~/.claude/skills/empty/.claude-plugin/plugin.json", `{"name": "empty", "version": "1.0.0"}`)
			w.write("~/.claude/skills/empty/hooks/hooks.json", `{"modules": ["./register.ts"]}`)
			w.write("~/.claude/skills/empty/hooks/register.ts", "export const register = () => {}\n")
		} else if setup != "unconnected" {
			w.pitwall("connect")
		}
		if setup == "all-guards" {
			for _, guard := range state.Guards {
				w.pitwall("guard", guard, "on")
			}
		}
		w.tray()
		terms[i] = w.terminal()
		terms[i].turn("hello")
	}

	time.Sleep(settle)
	var before []time.Duration
	for _, term := range terms {
		before = append(before, term.cpuTime())
	}
	time.Sleep(rest)
	for i, term := range terms {
		b.ReportMetric(100*float64(term.cpuTime()-before[i])/float64(rest), setups[i]+"-idle-%")
		pages, _ := strconv.ParseFloat(strings.Fields(term.w.read(fmt.Sprintf("/proc/%d/statm", term.pid)))[1], 64)
		b.ReportMetric(pages/256, setups[i]+"-MB")
	}

	for i, term := range terms {
		var steps []fakeapi.Reply
		for n := range calls {
			steps = append(steps, fakeapi.Use(fakeapi.Read(term.w.write(fmt.Sprint(n, ".txt"), strings.Repeat("some text\n", 100)))))
		}
		term.w.api.On("read them", steps...)
		began := term.cpuTime()
		term.turn("read them")
		b.ReportMetric((term.cpuTime()-began).Seconds()*1000/calls, setups[i]+"-cpu-ms/call")
		var gaps []time.Duration
		requests := term.w.api.Requests()
		for n := len(requests) - calls; n < len(requests); n++ {
			gaps = append(gaps, requests[n].At.Sub(requests[n-1].At))
		}
		slices.Sort(gaps)
		b.ReportMetric(gaps[calls/2].Seconds()*1000, setups[i]+"-ms/call")
	}
}

// cpuTime is how long the session's process has run on a processor.
func (term *terminal) cpuTime() time.Duration {
	const schedulerClock = 2
	var ran unix.Timespec
	must(term.w.t, unix.ClockGettime(int32(^term.pid<<3|schedulerClock), &ran))
	return time.Duration(ran.Nano())
}
