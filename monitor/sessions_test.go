package monitor

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/e2e/wine/winetest"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// until follows the published Snapshots, with nobody asking for a fresh one, until one holds.
func (p *pit) until(what string, holds func(*state.Snapshot) bool) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), time.Minute)
	defer cancel()
	held := false
	_ = p.Watch(ctx, func(snap *state.Snapshot) {
		if holds(snap) {
			held = true
			cancel()
		}
	})
	if !held {
		p.t.Fatalf("timed out waiting for %s", what)
	}
}

func TestFileEventsAloneBringASessionInAndOut(t *testing.T) {
	p := newPit(t) // Its clock stands still, so no sweep can help.
	p.status()
	shop := p.racer("shop")
	shop.is("idle")
	p.until("the session", func(snap *state.Snapshot) bool { return len(snap.Sessions) == 1 })
	shop.Prompt("go")
	agent := shop.Agent("Explore", "look", shop.Model)
	p.must(shop.Flush())
	p.until("its agent", func(snap *state.Snapshot) bool { return len(snap.Sessions[0].Agents) == 1 })
	agent.Say("seen")
	p.must(agent.Flush())
	p.until("the agent's step", func(snap *state.Snapshot) bool { return snap.Sessions[0].Agents[0].Steps == 1 })
	shop.leave()
	p.until("its end", func(snap *state.Snapshot) bool { return len(snap.Sessions) == 0 })
}

func TestFirstCostsDoNotWaitForTheClock(t *testing.T) {
	p := newPit(t)
	p.racer("shop").turn()
	p.restart()
	p.until("both costs", func(snap *state.Snapshot) bool {
		return len(snap.Sessions) == 1 && snap.Sessions[0].CostUSD != nil && snap.Today.CostUSD != nil && *snap.Today.CostUSD > 0
	})
}

func TestRestartForgetsNoRunningAgentAndNoCost(t *testing.T) {
	p := newPit(t)
	shop := p.racer("shop")
	shop.Prompt("go")
	shop.Agent("Explore", "look", "claude-sonnet-5-5").Say("thinking aloud")
	shop.is("busy")
	for range 2 {
		snap := p.status()
		s := snap.Sessions[0]
		if a := s.Agents[0]; a.State != state.AgentRunning || math.Abs(*a.CostUSD-0.0175085) > 1e-9 || a.TokensRead != 7000 ||
			math.Abs(*s.CostUSD-0.8895165) > 1e-9 || *snap.Today.CostUSD != *s.CostUSD {
			t.Errorf("agent %+v at $%v, session at $%v, today %v", a, *a.CostUSD, *s.CostUSD, snap.Today)
		}
		p.restart()
	}
	if snap := p.pass(15 * time.Hour); *snap.Today.CostUSD != 0 {
		t.Errorf("yesterday's $%v shows as today's", *snap.Today.CostUSD)
	}
}

func TestEntryOfAKilledSessionIsNotLive(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("procStart is compared on Linux")
	}
	p := newPit(t)
	shop := p.racer("shop")
	shop.Say("done")
	shop.Register(os.Getpid(), "1", "busy") // Its pid now belongs to another process.
	p.must(shop.Flush())
	if snap := p.status(); len(snap.Sessions) != 0 {
		t.Errorf("got %+v, want no session", snap.Sessions)
	}
}

func TestWithoutALocalEntryTheTranscriptSaysWhatIsLive(t *testing.T) {
	p := newPit(t)
	old, boxed, ended := p.racer("old"), p.racer("boxed"), p.racer("ended")
	old.Version = "1.0.98"
	for _, r := range []*racer{old, boxed, ended} {
		r.Prompt("go")
		r.Say("done")
		p.must(r.Flush())
	}
	want := 1
	if runtime.GOOS == "linux" {
		want++
		p.must(os.WriteFile(boxed.entry, fmt.Appendf(nil, `{"pid":1,"sessionId":%q,"cwd":%q,"status":"idle","pidDomain":"linux:0:pid:[1]"}`, boxed.Session, boxed.Cwd), 0o600))
	}
	p.status()
	snap := p.pass(time.Hour)
	for _, s := range snap.Sessions {
		if s.PID != nil || s.State != state.Idle || (s.Elsewhere == "container") != (s.ID == boxed.Session) {
			t.Errorf("got %+v, want it idle with no pid, and only the boxed one elsewhere", s)
		}
	}
	if len(snap.Sessions) != want || snap.Session(ended.Session) != nil || len(p.pass(11*time.Minute).Sessions) != 0 {
		t.Errorf("got %+v, want %d live for an hour and none after that", snap.Sessions, want)
	}
}

func TestConfigFolderThatAppearsLateAsASymlink(t *testing.T) {
	winetest.Skip(t, "making a link succeeds, and makes none")
	p := newPit(t)
	p.status()
	p.account = filepath.Join(p.home, "dotfiles", "claude")
	p.must(os.MkdirAll(filepath.Join(p.account, "sessions"), 0o700))
	p.racer("shop").turn()
	if err := os.Symlink(p.account, filepath.Join(p.home, ".claude-work")); err != nil {
		t.Skip(err)
	}
	p.pass(settings.Rediscover)
	p.until("its session", func(snap *state.Snapshot) bool {
		return len(snap.Sessions) == 1 && snap.Sessions[0].Account == p.account
	})
}

func TestClockSetBackStopsNothing(t *testing.T) {
	p := newPit(t)
	shop := p.racer("shop")
	first := *shop.turn().Sessions[0].CostUSD
	p.pass(-3 * time.Hour)
	shop.Say("more")
	p.must(shop.Flush())
	p.until("the new cost", func(snap *state.Snapshot) bool { return *snap.Sessions[0].CostUSD > first })
}

func TestSettingsApplyWithoutARestart(t *testing.T) {
	p := newPit(t)
	shop := p.racer("shop")
	shop.Model = "claude-new-9"
	if s := shop.turn().Sessions[0]; s.CostUSD != nil || s.Cache.RewriteUSD != nil || s.ContextWindow != nil || s.Unpriced[0] != shop.Model {
		t.Errorf("got %+v, want no price and no window", s)
	}
	p.must(os.WriteFile(p.Paths.Config, []byte("[prices.claude-new-9]\ninput = 1\noutput = 0\n"), 0o600))
	p.until("the price", func(snap *state.Snapshot) bool { return snap.Sessions[0].CostUSD != nil })
	p.must(config.WriteFile(p.Paths.Config, []byte("\n[prices.claude-new-9\n")))
	p.until("the mistake", func(snap *state.Snapshot) bool {
		return len(snap.Problems) == 1 && strings.Contains(snap.Problems[0].Text, "line 2") && snap.Sessions[0].CostUSD != nil
	})
}

func TestNamingASession(t *testing.T) {
	p := newPit(t)
	older, newer := p.racer("shop"), p.racer("shop")
	older.Name("Cart tax")
	older.turn()
	older.leave()
	p.pass(time.Minute)
	newer.turn()
	for ref, want := range map[state.SessionRef]string{
		{Name: older.Session[:6]}: older.Session, {Name: "cart tax"}: older.Session,
		{Dir: filepath.Join(newer.Cwd, "src")}: newer.Session, {Dir: p.home}: "", {Name: "nothing"}: "",
	} {
		detail, err := state.Detail.Call(t.Context(), p, ref)
		if detail.Session.ID != want || (err == nil) != (want != "") || strings.HasSuffix(detail.Resume, "claude --resume "+want) != (want == older.Session) && runtime.GOOS != "windows" {
			t.Errorf("%+v: got %q, %q, %v", ref, detail.Session.ID, detail.Resume, err)
		}
	}
}
