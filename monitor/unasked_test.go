package monitor

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/system"
)

// noticesWithin moves the clock that far, and waits for a Snapshot that holds. It has the Monitor take
// steps, but asks for no Refresh, so only the sources' own Jobs can bring the change.
func (p *pit) noticesWithin(d time.Duration, what string, holds func(*state.Snapshot) bool) {
	p.t.Helper()
	ctx, cancel := context.WithCancel(p.t.Context())
	var nudging sync.WaitGroup
	defer nudging.Wait()
	defer cancel()
	nudging.Go(func() {
		for left := d; ctx.Err() == nil; left -= time.Second {
			if left > 0 {
				p.mu.Lock()
				p.now = p.now.Add(time.Second)
				p.mu.Unlock()
			}
			_, _ = state.Recent.Call(ctx, p, 0) // It ends with the wait.
			time.Sleep(10 * time.Millisecond)
		}
	})
	p.until(what, holds)
}

func TestAKilledSessionGoesBeforeTheRegistryIsReadAgain(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs sleep")
	}
	p := newPit(t)
	child := exec.CommandContext(t.Context(), "sleep", "300")
	p.must(child.Start())
	shop := p.racer("shop")
	shop.Say("done")
	shop.Register(child.Process.Pid, system.StartToken(child.Process.Pid), "idle")
	p.must(shop.Flush())
	p.want("live sessions", len(p.status().Sessions), "1")
	time.Sleep(100 * time.Millisecond) // The events of those writes would have the registry read again.

	p.must(child.Process.Kill())
	_ = child.Wait() // It was killed.
	p.noticesWithin(20*time.Second, "the session to go", func(snap *state.Snapshot) bool { return len(snap.Sessions) == 0 })
}

func TestTheEndOfASessionHasTheHistoryRead(t *testing.T) {
	p := newPit(t)
	shop := p.racer("shop")
	before := *shop.turn().Today.CostUSD
	p.past(p.account, "short", p.clock(), 3)
	shop.leave()
	p.noticesWithin(20*time.Second, "the other session's cost", func(snap *state.Snapshot) bool { return *snap.Today.CostUSD > before })
}

func TestADeletedBackupIsWrittenAgainAtOnce(t *testing.T) {
	p := newPit(t)
	p.racer("shop").turn()
	p.must(os.Remove(p.backupPath()))
	deadline := time.Now().Add(20 * time.Second)
	for start := p.clock(); !ledger.New(p.Paths.Ledger()).HasBackup(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("there is still no backup, want one before the next sweep by the clock")
		}
		if p.clock().Sub(start) < 5*time.Minute {
			p.noticesWithin(time.Second, "a step", func(*state.Snapshot) bool { return true })
		}
	}
}

func TestTodaysCostIsUnknownUntilAllOfTodayHasBeenRead(t *testing.T) {
	p := newPit(t)
	p.Close()
	for n := range 10 {
		p.past(p.account, fmt.Sprint("project", n), p.clock().Add(-time.Hour), 300)
	}
	p.start()
	var first float64
	p.until("a cost", func(snap *state.Snapshot) bool {
		if snap.Today.CostUSD == nil {
			return false
		}
		first = *snap.Today.CostUSD
		return true
	})
	p.want("the first cost shown", dollars(&first), dollars(p.status().Today.CostUSD))
}

func TestOfTwoProcessesOnOneSessionTheNewerSpeaks(t *testing.T) {
	p := newPit(t)
	for n, status := range []string{"idle", "busy", "waiting"} {
		startedAt := time.Now().Add([]time.Duration{time.Second, time.Hour, time.Minute}[n])
		entry := fmt.Sprintf(`{"pid":%d,"sessionId":"s","cwd":"/shop","status":%q,"startedAt":%d}`, os.Getpid(), status, startedAt.UnixMilli())
		p.must(os.WriteFile(filepath.Join(p.account, "sessions", fmt.Sprint(n, ".json")), []byte(entry), 0o600))
	}
	p.want("the state", p.status().Sessions[0].State, "busy")
}

func TestAHalfWrittenEntryKeepsItsSession(t *testing.T) {
	p := newPit(t)
	shop := p.racer("shop")
	shop.turn()
	p.must(os.WriteFile(shop.entry, []byte(`{"pid":`), 0o600))
	p.want("live sessions", len(p.status().Sessions), "1")
}

func TestAPrefixOfTwoSessionsNamesNeither(t *testing.T) {
	p := newPit(t)
	for _, id := range []string{"abc1", "abc2"} {
		p.must(config.WriteFile(claude.MainPath(p.account, "/shop", id), []byte("{}\n")))
	}
	_, err := state.Detail.Call(t.Context(), p, state.SessionRef{Name: "abc"})
	if want := "starts 2 session ids"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestTheSettingsRevisionChangesWithTheSettingsAlone(t *testing.T) {
	p := newPit(t)
	p.set("general.theme", "dark")
	first := p.status().SettingsRevision
	p.set("general.theme", "dark")
	same := p.status().SettingsRevision
	p.set("general.theme", "light")
	if changed := p.status().SettingsRevision; same != first || changed == first {
		t.Errorf("got the revisions %d, %d and %d; want only the last to differ", first, same, changed)
	}
}
