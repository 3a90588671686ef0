//go:build e2e

package e2e

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// effort is what a process has used so far, over all its threads and the children that have ended.
type effort struct {
	at      time.Time
	cpu     time.Duration
	wakeUps float64
	// resident and anonymous are the most kB that weigh has seen.
	resident, anonymous float64
}

func effortSoFar(pid int) effort {
	e := effort{at: time.Now()}
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*", pid))
	for _, thread := range threads {
		e.cpu += time.Duration(procField(thread+"/schedstat", ""))
		e.wakeUps += procField(thread+"/status", "\nvoluntary_ctxt_switches:")
	}
	const (
		tick = 10 * time.Millisecond
		// These count from the field after the name.
		childrenUser, childrenSystem = 13, 14
	)
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	_, rest, _ := strings.Cut(string(stat), ") ")
	for _, field := range strings.Fields(rest)[childrenUser : childrenSystem+1] {
		ticks, _ := strconv.Atoi(field)
		e.cpu += time.Duration(ticks) * tick
	}
	return e
}

// procField is the number after a label in a file of /proc.
func procField(path, label string) (n float64) {
	text, _ := os.ReadFile(path)
	_, rest, _ := strings.Cut(string(text), label)
	if fields := strings.Fields(rest); len(fields) > 0 {
		n, _ = strconv.ParseFloat(fields[0], 64)
	}
	return n
}

func (e *effort) weigh(pid int) {
	status := fmt.Sprintf("/proc/%d/status", pid)
	e.resident, e.anonymous = max(e.resident, procField(status, "VmRSS:")), max(e.anonymous, procField(status, "RssAnon:"))
}

func (e *effort) report(b *testing.B, pid int) {
	now := effortSoFar(pid)
	seconds := now.at.Sub(e.at).Seconds()
	b.ReportMetric(100*(now.cpu-e.cpu).Seconds()/seconds, "%core")
	b.ReportMetric((now.wakeUps-e.wakeUps)/seconds, "wake-ups/s")
	b.ReportMetric(e.resident/1024, "RSS-MB")
	b.ReportMetric(e.anonymous/1024, "anon-MB")
	b.ReportMetric(0, "ns/op")
}

// writtenSince counts the files under the home that have changed.
func (w *world) writtenSince(since time.Time) (files float64) {
	for _, dir := range []string{w.paths.Data, filepath.Dir(w.paths.Config)} {
		_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
			if info, err := os.Stat(path); err == nil && entry != nil && info.ModTime().After(since) {
				w.t.Logf("written: %s", path)
				files++
			}
			return nil
		})
	}
	return files
}

// BenchmarkTray watches a tray on a real panel that has just indexed a gigabyte, with ten live
// sessions of 2 MB, each in a git repository.
func BenchmarkTray(b *testing.B) {
	w := newWorld(b)
	dir := gigabyteHistory(b)
	live := w.liveSessions(dir, 10, 2*megabyte)
	w.watching(dir).screen()
	pid := w.tray().Pid
	w.pitwall("usage")
	time.Sleep(20 * time.Second)

	b.Run("idle", func(b *testing.B) {
		before := effortSoFar(pid)
		for range 120 { // Ten minutes hold one of everything that the tray does by the clock.
			time.Sleep(5 * time.Second)
			before.weigh(pid)
		}
		before.report(b, pid)
		b.ReportMetric(w.writtenSince(before.at), "files-written")
	})

	// Each session makes a request and a tool call every five seconds, and ends a turn every 30.
	b.Run("busy", func(b *testing.B) {
		dice, before := rand.New(rand.NewPCG(3, 3)), effortSoFar(pid)
		for tick := range 120 {
			t, step := live[tick%len(live)], tick/len(live)%6
			t.At = time.Now()
			if step == 0 {
				t.Prompt("Tighten the checks")
			}
			if step == 5 {
				t.Say("Done.")
			} else {
				t.Bash("go vet ./...", excerpt(dice.IntN(8000)), 0)
			}
			must(b, t.Flush())
			time.Sleep(500 * time.Millisecond)
			before.weigh(pid)
		}
		before.report(b, pid)
	})

	b.Run("append-to-snapshot", func(b *testing.B) {
		snaps := make(chan *state.Snapshot, 1000)
		go w.backend().Watch(b.Context(), func(snap *state.Snapshot) { snaps <- snap }) //nolint:errcheck // It ends with the benchmark.
		var waits []time.Duration
		for n := range 200 {
			t := live[n%len(live)]
			t.At = time.Now()
			context := t.Context
			t.Respond("end_turn", scribe.Object{"type": "text", "text": "Done."})
			start := time.Now()
			must(b, t.Flush())
			for snap := range snaps {
				if *snap.Session(t.Session).ContextTokens == context {
					break
				}
			}
			waits = append(waits, time.Since(start))
			time.Sleep(time.Duration(n%7) * 20 * time.Millisecond)
		}
		b.ReportMetric(percentile(waits, 50), "p50-ms")
		b.ReportMetric(percentile(waits, 95), "p95-ms")
		b.ReportMetric(0, "ns/op")
	})
}

// BenchmarkLiveSessions starts a tray beside sessions that are large or many, with their history already indexed.
func BenchmarkLiveSessions(b *testing.B) {
	started := func(b *testing.B, count, size int) (w *world, pid int) {
		w = newWorld(b)
		w.dir = w.liveSessions(w.path("~/.claude"), count, size)[0].Cwd
		w.pitwall("usage")
		pid = w.tray().Pid
		if live := w.json("status").Get("sessions.#").Int(); live != int64(count) {
			b.Fatalf("got %d live sessions, want %d", live, count)
		}
		time.Sleep(2 * time.Second)
		b.ReportMetric(0, "ns/op")
		return w, pid
	}
	reportStart := func(b *testing.B, pid int) {
		b.ReportMetric(effortSoFar(pid).cpu.Seconds(), "cpu-s")
		b.ReportMetric(procField(fmt.Sprintf("/proc/%d/status", pid), "VmHWM:")/1024, "peak-MB")
	}
	b.Run("one-of-430MB", func(b *testing.B) {
		_, pid := started(b, 1, 430*megabyte)
		reportStart(b, pid)
	})
	b.Run("100-of-2MB", func(b *testing.B) {
		_, pid := started(b, 100, 2*megabyte)
		reportStart(b, pid)
	})
	b.Run("commands-on-200MB", func(b *testing.B) {
		w, _ := started(b, 1, 200*megabyte)
		lines := []string{"handoff --no-summary", "review", "session"}
		for _, line := range lines {
			b.ReportMetric(w.race(9, pitwallLap(line))[0], strings.Fields(line)[0]+"-ms")
		}
	})
}
