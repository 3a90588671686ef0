//go:build e2e

package e2e

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/system"
)

// A lap is a whole process to time. before, if set, runs ahead of each run and is not timed.
type lap struct {
	args   []string
	input  string
	before func()
}

func pitwallLap(line string) lap { return lap{args: strings.Fields("pitwall " + line)} }

// race runs the laps in turn, so that they share the machine's moods, and gives each one's median in ms.
func (w *world) race(runs int, laps ...lap) (medians []float64) {
	times := make([][]time.Duration, len(laps))
	for run := range runs + 1 {
		for i, l := range laps {
			if l.before != nil {
				l.before()
			}
			cmd := w.command(l.args[0], l.args[1:]...)
			if l.input != "" {
				input, err := os.Open(l.input)
				must(w.t, err)
				defer input.Close()
				cmd.Stdin = input
			}
			start := time.Now()
			if err := cmd.Run(); err != nil {
				w.t.Fatalf("%q: %v", l.args, err)
			}
			if run > 0 { // The first fills the page cache.
				times[i] = append(times[i], time.Since(start))
			}
		}
	}
	for _, laps := range times {
		medians = append(medians, percentile(laps, 50))
	}
	return medians
}

func percentile(times []time.Duration, p int) (ms float64) {
	slices.Sort(times)
	return times[len(times)*p/100].Seconds() * 1000
}

// peak is a lap's largest resident size in MB. A child of this process would be charged for its parent's.
func (w *world) peak(l lap) float64 {
	if l.before != nil {
		l.before()
	}
	_, report, err := w.try("/usr/bin/time", append([]string{"-f", "%M"}, l.args...)...)
	must(w.t, err)
	fields := strings.Fields(report)
	kB, err := strconv.ParseFloat(fields[len(fields)-1], 64)
	must(w.t, err)
	return kB / 1024
}

func (w *world) watching(configDir string) *world {
	syscall.Sync() // A fresh history would still be going to disk during the runs.
	w.env = append(w.env, "CLAUDE_CONFIG_DIR="+configDir)
	return w
}

func BenchmarkUsage(b *testing.B) {
	peers, _ := filepath.Glob(os.Getenv("E2E_CCUSAGE") + "/@ccusage/*/bin/ccusage")
	if len(peers) != 1 {
		b.Fatal("run `make bench`, which installs ccusage")
	}
	must(b, os.Chmod(peers[0], 0o755))
	measure := func(b *testing.B, dir string, runs int) {
		w := newWorld(b).watching(dir)
		peer := lap{args: []string{peers[0], "claude", "daily", "--json", "--offline"}}
		warm, cold := pitwallLap("usage --json"), pitwallLap("usage --json")
		cold.before = func() { must(b, os.RemoveAll(w.paths.Data)) }
		ours, theirs := w.json("usage").Get("total"), gjson.Get(w.run(peer.args[0], peer.args[1:]...), "totals")
		if ours.Get("output").Int() != theirs.Get("outputTokens").Int() || ours.Get("cache_read").Int() != theirs.Get("cacheReadTokens").Int() {
			b.Logf("the totals differ:\n%s\n%s", ours, theirs)
		}
		ms := w.race(runs, peer, cold, warm)
		for unit, value := range map[string]float64{
			"responses": ours.Get("requests").Num, "peer-ms": ms[0], "cold-ms": ms[1], "warm-ms": ms[2], "cold-x": ms[0] / ms[1], "warm-x": ms[0] / ms[2],
			"peer-MB": w.peak(peer), "cold-MB": w.peak(cold), "warm-MB": w.peak(warm), "ns/op": 0,
		} {
			b.ReportMetric(value, unit)
		}
	}
	if dir := os.Getenv("E2E_HISTORY"); dir != "" {
		b.Run("given", func(b *testing.B) { measure(b, dir, 9) })
		return
	}
	b.Run("1GB", func(b *testing.B) { measure(b, gigabyteHistory(b), 9) })
	for _, c := range []struct {
		name  string
		size  int64
		write shape
	}{
		{"small", 10 * megabyte, ordinary},
		{"dense", gigabyte, dense},
		{"tiny-sessions", 200 * megabyte, tiny},
		{"one-session", 1, lasting(3000)},
		{"long-lines", gigabyte, longLines},
		{"10GB", 10 * gigabyte, ordinary},
	} {
		b.Run(c.name, func(b *testing.B) {
			dir := history(b, c.size, c.write)
			defer os.RemoveAll(dir)
			measure(b, dir, 5)
		})
	}
}

// liveSessions adds idle sessions of that size each to a config folder, with a sleeping process for each.
func (w *world) liveSessions(configDir string, count, size int) (live []*scribe.Thread) {
	dice := rand.New(rand.NewPCG(2, 2))
	for n := range count {
		dir := w.path(fmt.Sprint("~/project-", n))
		w.run("sh", "-c", `git init -q --bare "$0.git" && git clone -q "$0.git" "$0" && cd "$0" && git commit -q --allow-empty -m First && git push -q`, dir)
		t := scribe.New(configDir, dir, w.home+dir, time.Now().Add(-20*time.Minute))
		t.Step = 100 * time.Millisecond
		for written := 0; written < size; {
			work(t, dice, 12)
			must(w.t, t.Flush())
			info, err := os.Stat(t.Path())
			must(w.t, err)
			written = int(info.Size())
		}
		pid := w.start("sleep", "infinity").Pid
		t.Register(pid, system.StartToken(pid), "idle")
		must(w.t, t.Flush())
		w.t.Cleanup(func() {
			_ = os.RemoveAll(filepath.Dir(t.Path()))
			_ = os.Remove(fmt.Sprintf("%s/sessions/%d.json", configDir, pid))
		})
		live = append(live, t)
	}
	return live
}

// BenchmarkCommands times each command that only looks, with 20 MB of live transcripts.
func BenchmarkCommands(b *testing.B) {
	for _, size := range []string{"small", "1GB"} {
		b.Run(size, func(b *testing.B) {
			dir := gigabyteHistory
			if size == "small" {
				dir = func(b testing.TB) string { return history(b, 10*megabyte, ordinary) }
			}
			configDir := dir(b)
			w := newWorld(b)
			w.dir = w.liveSessions(configDir, 10, 2*megabyte)[0].Cwd
			w.watching(configDir).pitwall("usage")
			lines := []string{"statusline", "status", "status --line", "status --waybar", "session", "sessions", "usage", "usage --by session", "where", "review", "audit", "memory", "ci", "ports", "system"}
			var laps []lap
			for _, line := range lines {
				laps = append(laps, pitwallLap(line))
			}
			laps[0].input = "../testdata/statusline.json"
			laps[0].before = func() { time.Sleep(20 * time.Millisecond) }

			alone := w.race(15, laps...)
			w.tray()
			var table bytes.Buffer
			for i, served := range w.race(15, laps...) {
				fmt.Fprintf(&table, "%-20s %7.1f ms alone %7.1f ms with the tray\n", lines[i], alone[i], served)
			}
			fmt.Print(&table)
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkAudit reads thirty sessions of 25 MB.
func BenchmarkAudit(b *testing.B) {
	dir := history(b, 800*megabyte, lasting(100))
	defer os.RemoveAll(dir)
	w, audit := newWorld(b).watching(dir), pitwallLap("audit")
	if sessions := w.json("audit").Get("sessions").Int(); sessions != 30 {
		b.Fatalf("%d sessions were read", sessions)
	}
	for unit, value := range map[string]float64{"ms": w.race(5, audit)[0], "MB": w.peak(audit), "ns/op": 0} {
		b.ReportMetric(value, unit)
	}
}

func BenchmarkPorts(b *testing.B) {
	w := newWorld(b)
	for n := range 500 {
		cmd := w.command("sleep", "infinity")
		cmd.ExtraFiles = slices.Repeat([]*os.File{os.Stdin}, 17)
		if n%10 == 0 {
			listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
			must(b, err)
			cmd.ExtraFiles[16], err = listener.File()
			must(b, cmp.Or(err, listener.Close()))
		}
		must(b, cmd.Start())
		if n%10 == 0 {
			must(b, cmd.ExtraFiles[16].Close())
		}
		b.Cleanup(func() {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		})
	}
	ms := w.race(15, lap{args: strings.Fields("lsof -nP -iTCP -sTCP:LISTEN")}, pitwallLap("ports"))
	for unit, value := range map[string]float64{"lsof-ms": ms[0], "ports-ms": ms[1], "x": ms[0] / ms[1], "ns/op": 0} {
		b.ReportMetric(value, unit)
	}
}
