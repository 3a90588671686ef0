package monitor

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/codex/scribe"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// TestBusyDayStaysQuiet replays ten hours of five sessions. Each takes turns of a few minutes
// with pauses between them, all rest for a 70-minute lunch and a 30-minute meeting, and both
// five-hour windows run out. A further hour away would add an alert for each session's cache.
func TestBusyDayStaysQuiet(t *testing.T) {
	p := newPit(t)
	dice := rand.New(rand.NewPCG(1, 1))
	var racers []*racer
	for _, project := range []string{"shop", "api", "blog", "infra", "app"} {
		r := p.racer(project)
		r.Context, r.Growth = 20_000, 2500
		racers = append(racers, r)
	}
	next := make([]int, len(racers))
	used, resets := 0.0, p.clock().Add(5*time.Hour)
	for minute := range 600 {
		if p.pass(time.Minute); !p.clock().Before(resets) {
			used, resets = 0, resets.Add(5*time.Hour)
		}
		if minute >= 200 && minute < 270 || minute >= 400 && minute < 430 {
			continue
		}
		for i, r := range racers {
			if minute < next[i] {
				continue
			}
			next[i] = minute + 2 + int(dice.ExpFloat64()*12)
			r.At = p.clock()
			r.Prompt("carry on")
			for range dice.IntN(8) {
				r.Bash("make", "ok", 0)
			}
			if r.Say("done"); r.Context > 400_000 {
				r.Compact(15_000)
			}
			r.is("idle")
			used = min(used+dice.Float64()*2.2, 100)
			r.read(used, resets)
		}
	}
	var titles []string
	for _, n := range p.told {
		titles = append(titles, n.Title)
	}
	t.Logf("%d alerts", len(titles))
	if len(titles) > 15 || len(titles) < 4 {
		t.Errorf("%d alerts:\n%s", len(titles), strings.Join(titles, "\n"))
	}
}

// footprint is what must stay flat.
type footprint struct{ heap, goroutines, descriptors, files, watches int }

func (p *pit) footprint() (f footprint) {
	p.pass(time.Hour)
	p.status()
	runtime.GC()
	runtime.GC() // The second empties the pools.
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	descriptors, _ := os.ReadDir("/dev/fd")
	f = footprint{heap: int(memory.HeapAlloc), goroutines: runtime.NumGoroutine(), descriptors: len(descriptors), watches: countWatches(descriptors)}
	p.must(filepath.WalkDir(p.Paths.Data, func(string, fs.DirEntry, error) error { f.files++; return nil }))
	return f
}

// countWatches counts the paths that Linux watches for this process. Elsewhere each takes a descriptor.
func countWatches(descriptors []os.DirEntry) (count int) {
	for _, descriptor := range descriptors {
		info, _ := os.ReadFile("/proc/self/fdinfo/" + descriptor.Name())
		count += strings.Count(string(info), "inotify wd:")
	}
	return count
}

func TestWeekOfSessionsLeavesNothingBehind(t *testing.T) {
	p := newPit(t)
	day := func() footprint {
		for range 20 {
			r := p.racer("shop")
			r.Prompt("go")
			agent := r.Agent("Explore", "look", r.Model)
			agent.Bash("ls", "", 0)
			r.is("waiting")
			p.pass(time.Minute)
			agent.End("completed")
			r.turn()
			r.read(50, p.clock().Truncate(5*time.Hour).Add(5*time.Hour))
			p.pass(56 * time.Minute)
			r.leave()
			p.pass(12 * time.Minute)
		}
		p.mu.Lock()
		p.told = nil
		p.mu.Unlock()
		return p.footprint()
	}
	p.wantFlat(day)
}

// wantFlat compares the first of seven days with the last.
func (p *pit) wantFlat(day func() footprint) {
	p.t.Helper()
	first := day()
	for range 5 {
		day()
	}
	// The slack is for work that happens to be under way; a week's sessions would leave far more.
	last := day()
	if last.heap > first.heap+512<<10 || last.goroutines > first.goroutines+8 || last.descriptors > first.descriptors+8 ||
		last.files > first.files+1 || last.watches > first.watches || p.shown() > 0 {
		p.t.Errorf("got %+v after a day and %+v after a week, want about the same", first, last)
	}
}

func TestWeekOfALinkThatDropsLeavesNothingBehind(t *testing.T) {
	near, far := newPit(t), newPit(t)
	link := far.serve()
	near.link("box", link)
	near.wantFlat(func() footprint {
		for range 10 {
			r := far.elsewhere("shop")
			r.turn()
			near.awaitSession(r.Session, "the session", hasFinished)
			link.cut(true)
			near.awaitSession(r.Session, "it out of reach", func(s *state.Session) bool { return s.OutOfReach })
			r.leave()
			far.status()
			link.cut(false)
			_, err := state.TryMachines.Call(t.Context(), near, state.None{})
			near.must(err)
			near.await("no session", func(snap *state.Snapshot) bool { return len(snap.Sessions) == 0 })
		}
		near.awaitUsage(far)
		far.pass(24 * time.Hour)
		near.pass(23 * time.Hour)
		return near.footprint()
	})
}

func TestWeekOfCodexAndOfSearchesLeavesNothingBehind(t *testing.T) {
	p := newPit(t)
	account := p.codexThread("first", scribe.Legacy).Account
	threads := 0
	p.wantFlat(func() footprint {
		for range 20 {
			threads++
			thread := scribe.New(account, filepath.Join(p.home, "shop"), fmt.Sprint(threads), p.clock())
			thread.Version = scribe.Legacy // With no lock, it is live for a while after it writes.
			thread.Prompt(fmt.Sprintf("Deploy build%dx with DB_PASSWORD=swordfish%d", threads, threads))
			thread.Agent(fmt.Sprint("reader", threads), "gpt-6-luna").Say("It is ready.")
			thread.Say("Done.")
			p.must(thread.Flush())
			p.must(os.Chtimes(thread.Path, p.clock(), p.clock()))
			if p.pass(time.Minute).Session(thread.ID) == nil {
				t.Fatalf("got no session %d, want it live", threads)
			}
			p.pass(71 * time.Minute)
		}
		found, err := state.Sessions.Call(t.Context(), p, state.SessionsQuery{Text: fmt.Sprintf("build%dx", threads)})
		if err != nil || len(found.Rows) != 1 || strings.Contains(found.Rows[0].Match.Line, "swordfish") {
			t.Fatalf("got %+v (%v), want the day's last session, with its secret masked", found.Rows, err)
		}
		return p.footprint()
	})
}
