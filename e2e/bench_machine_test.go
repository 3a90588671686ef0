//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// countBytes has the link go through a port that counts all that ssh sends, both ways.
func (h *host) countBytes() *atomic.Int64 {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(h.t, err)
	h.t.Cleanup(func() { _ = listener.Close() })
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	h.reachOn(port)
	var count atomic.Int64
	pass := func(to, from net.Conn) {
		defer to.Close()
		_, _ = io.Copy(to, io.TeeReader(from, counter{&count}))
	}
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			if far, err := net.Dial("tcp", "127.0.0.1:"+h.port); err == nil {
				go pass(far, near)
				go pass(near, far)
			}
		}
	}()
	return &count
}

type counter struct{ total *atomic.Int64 }

func (c counter) Write(p []byte) (int, error) {
	c.total.Add(int64(len(p)))
	return len(p), nil
}

// BenchmarkMachines links a tray to other machines that each have three live sessions. The first is behind a real sshd.
func BenchmarkMachines(b *testing.B) {
	w := newWorld(b)
	box := w.sshHost()
	carried := box.countBytes()
	pid := w.tray().Pid
	settled := func() (e effort) {
		time.Sleep(15 * time.Second)
		e.weigh(pid)
		return e
	}
	alone := settled()
	w.pitwall("machine", "add", "box", "--yes")

	// Sessions that stand-ins play have to be in the namespace of the Pitwall that serves them.
	var live []*scribe.Thread
	for n := range 9 {
		other := newWorld(b)
		live = append(live, other.liveSessions(other.path("~/.claude"), 3, 200_000)...)
		must(b, config.SetMachine(w.paths, fmt.Sprint("other-", n), []string{"env", "HOME=" + other.home}))
	}
	eventually(b, "all the sessions", func() bool { return int(w.json("status").Get("sessions.#").Int()) == len(live) })

	b.Run("ten", func(b *testing.B) {
		linked := settled()
		b.ReportMetric((linked.anonymous-alone.anonymous)/1024, "added-anon-MB")
		b.ReportMetric(0, "ns/op")
	})
	b.Run("idle", func(b *testing.B) {
		box.plan(40)
		box.run(box.path("~/.local/bin/pitwall"), "connect")
		box.connected().turn("hello")
		time.Sleep(15 * time.Second)
		before := carried.Load()
		time.Sleep(2 * time.Minute)
		b.ReportMetric(float64(carried.Load()-before)/2, "bytes/minute")
		b.ReportMetric(0, "ns/op")
	})
	b.Run("append-to-snapshot", func(b *testing.B) {
		thread := scribe.New(box.path("~/.claude"), box.dir, "timed", time.Now())
		thread.Prompt("Time me")
		thread.Say("Done.")
		standIn := box.run("sh", "-c", "setsid sleep 600 >/dev/null 2>&1 & echo $! $(cut -d' ' -f22 /proc/$!/stat)")
		var farPID int
		var start string
		_, err := fmt.Sscan(standIn, &farPID, &start)
		must(b, err)
		thread.Register(farPID, start, "idle")
		must(b, thread.Flush())
		snaps := make(chan *state.Snapshot, 1000)
		go w.backend().Watch(b.Context(), func(snap *state.Snapshot) { snaps <- snap }) //nolint:errcheck // It ends with the benchmark.
		var waits []time.Duration
		for n := range 61 {
			thread.At = time.Now()
			context := thread.Context
			thread.Respond("end_turn", scribe.Object{"type": "text", "text": "Done."})
			began := time.Now()
			must(b, thread.Flush())
			for snap := range snaps {
				if s := snap.Session(thread.Session); s != nil && s.ContextTokens != nil && *s.ContextTokens == context {
					break
				}
			}
			waits = append(waits, time.Since(began))
			time.Sleep(time.Duration(n%7) * 40 * time.Millisecond)
		}
		b.ReportMetric(percentile(waits[1:], 50), "p50-ms") // The first also finds the session.
		b.ReportMetric(percentile(waits[1:], 95), "p95-ms")
		b.ReportMetric(0, "ns/op")
	})
}
