//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/monitor/client/codex/scribe"
)

// codexWork adds a turn. As in real rollouts, each output is there twice, beside reasoning that nobody can read.
func codexWork(t *scribe.Thread, dice *rand.Rand, steps int) {
	t.Prompt("Tighten the checks")
	for step := range steps {
		t.Line("response_item", scribe.Fields{"type", "reasoning", "encrypted_content", strings.Repeat("gAAAAB", 150+dice.IntN(400))})
		size := 200 + dice.IntN(2000)
		if step%12 == 7 {
			size = dice.IntN(40_000)
		}
		t.Run("go vet ./...", excerpt(size), 0)
		if dice.IntN(8) == 0 {
			t.Limits[0].Used = min(t.Limits[0].Used+1, 99)
		}
	}
	t.Say("Done.")
}

// codexHome writes a year of threads into a new folder until it holds that many bytes. A quarter have the
// older format, and a quarter a subagent.
func codexHome(b testing.TB, size int64) (dir string, last *scribe.Thread) {
	dir = b.TempDir()
	dice, end := rand.New(rand.NewPCG(1, 1)), time.Now().AddDate(0, 0, -2)
	for n := 0; size > 0; n++ {
		last = scribe.New(dir, fmt.Sprint("/home/dev/project-", dice.IntN(40)), fmt.Sprint(n), end.Add(-time.Duration(dice.IntN(365*24*60))*time.Minute))
		last.Step = 5 * time.Second
		last.Limits = []scribe.Window{
			{Minutes: 300, ResetsAt: last.At.Add(5 * time.Hour)},
			{Minutes: 10080, Used: float64(dice.IntN(90)), ResetsAt: last.At.Add(72 * time.Hour)},
		}
		if n%4 == 1 {
			last.Version = scribe.Legacy
		}
		last.Line("response_item", scribe.Fields{"type", "message", "role", "developer", "content", excerpt(70_000)})
		for range 1 + dice.IntN(7) {
			codexWork(last, dice, 4+dice.IntN(16))
		}
		threads := []*scribe.Thread{last}
		if n%4 == 3 {
			threads = append(threads, last.Agent(fmt.Sprint("look_", n), "gpt-6-luna"))
			codexWork(threads[1], dice, 2+dice.IntN(8))
		}
		must(b, last.Flush())
		for _, t := range threads {
			info, err := os.Stat(t.Path)
			must(b, err)
			size -= info.Size()
		}
	}
	return dir, last
}

// addLongLine appends a compaction of a gigabyte, and a turn after it.
func addLongLine(b testing.TB, t *scribe.Thread) {
	file, err := os.OpenFile(t.Path, os.O_WRONLY|os.O_APPEND, 0)
	must(b, err)
	defer file.Close()
	write := func(text string) {
		_, err := file.WriteString(text)
		must(b, err)
	}
	write(`{"timestamp":"` + t.At.UTC().Format(time.RFC3339) + `","type":"compacted","payload":{"message":"`)
	filler := strings.Repeat("a", megabyte)
	for range gigabyte / megabyte {
		write(filler)
	}
	write("\"}}\n")
	t.Prompt("Go on")
	t.Say("Done.")
	must(b, t.Flush())
}

// cpu is the median processor time of a lap in ms, which a busy machine changes less than the time on the clock.
func (w *world) cpu(runs int, l lap) float64 {
	var times []time.Duration
	for range runs {
		if l.before != nil {
			l.before()
		}
		cmd := w.command(l.args[0], l.args[1:]...)
		must(w.t, cmd.Run())
		times = append(times, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	}
	return percentile(times, 50)
}

func BenchmarkCodex(b *testing.B) {
	peers, _ := filepath.Glob(os.Getenv("E2E_CCUSAGE") + "/@ccusage/*/bin/ccusage")
	if len(peers) != 1 {
		b.Fatal("run `make bench`, which installs ccusage")
	}
	must(b, os.Chmod(peers[0], 0o755))
	measure := func(b *testing.B, dir string) {
		const runs = 3
		syscall.Sync()
		w := newWorld(b)
		w.env = append(w.env, "CODEX_HOME="+dir)
		peer := lap{args: []string{peers[0], "codex", "daily", "--json", "--offline"}}
		warm, cold := pitwallLap("usage --json"), pitwallLap("usage --json")
		cold.before = func() { must(b, os.RemoveAll(w.paths.Data)) }
		ours, theirs := w.json("usage").Get("total"), gjson.Get(w.run(peer.args[0], peer.args[1:]...), "totals")
		if ours.Get("output").Int() != theirs.Get("outputTokens").Int() {
			b.Logf("the output tokens differ: %s, and by ccusage %s", ours.Get("output"), theirs.Get("outputTokens"))
		}
		ms := w.race(runs, peer, cold, warm)
		for unit, value := range map[string]float64{
			"responses": ours.Get("requests").Num, "peer-ms": ms[0], "cold-ms": ms[1], "warm-ms": ms[2], "cold-x": ms[0] / ms[1], "warm-x": ms[0] / ms[2],
			"peer-cpu-ms": w.cpu(runs, peer), "cold-cpu-ms": w.cpu(runs, cold), "warm-cpu-ms": w.cpu(runs, warm),
			"peer-MB": w.peak(peer), "cold-MB": w.peak(cold), "warm-MB": w.peak(warm), "ns/op": 0,
		} {
			b.ReportMetric(value, unit)
		}
	}
	b.Run("1GB", func(b *testing.B) {
		dir, _ := codexHome(b, gigabyte)
		measure(b, dir)
	})
	b.Run("1GB-line", func(b *testing.B) {
		dir, last := codexHome(b, 1)
		addLongLine(b, last)
		measure(b, dir)
	})
}
