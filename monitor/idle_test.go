package monitor

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/bridge"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// An idler is a racer with a stand-in for its mod, which carries out every order that it is given.
type idler struct {
	*racer
	folder bridge.Folder
	resets time.Time
	report bridge.Report
	orders []bridge.Kind
	// holds is unset for a server that lets a fork read the cache, and does not renew it.
	holds bool
}

func (p *pit) idler(choice state.IdleChoice) *idler {
	p.set("cache.when_idle", string(choice))
	_, err := state.Connect.Call(p.t.Context(), p, state.ConnectOrder{Level: state.ConnectMod})
	p.must(err)
	r := &idler{racer: p.racer("shop"), folder: bridge.In(p.Paths), resets: p.clock().Add(5 * time.Hour), holds: true}
	r.report = bridge.Report{Session: r.Session, Transcript: r.Path()}
	r.resume()
	return r
}

// tell writes the report as after a response.
func (r *idler) tell() {
	r.report.RespondedAt = r.p.clock()
	r.report.Limits = []bridge.Limit{{Window: state.FiveHour, UsedPercent: 10, ResetsAt: r.resets}}
	r.p.must(r.folder.Tell(r.report))
	r.p.must(os.Chtimes(filepath.Join(string(r.folder), "reports", r.Session+".json"), r.p.clock(), r.p.clock()))
}

func (r *idler) resume() {
	r.report.SideRequests = nil
	r.tell()
	r.turn()
}

func (r *idler) perform(order bridge.Order) bridge.Result {
	r.orders = append(r.orders, order.Kind)
	r.At = r.p.clock()
	request := bridge.SideRequest{Kind: client.SideWarm, Model: r.Model, At: r.At, Tokens: state.Tokens{Input: 40, Output: 4, CacheRead: 108_997}}
	switch {
	case order.Kind == bridge.CompactIdle:
		request.Kind = client.SideIdleCompaction
		request.Tokens.Output = 4000
		r.Compact(9000)
		r.p.must(r.Flush())
	case r.holds:
		request.Tokens = r.Renew()
	}
	r.p.must(r.folder.Spend(&r.report, request))
	r.tell()
	return bridge.Result{}
}

// serve answers orders until the condition holds.
func (r *idler) serve(isOver func() bool) {
	r.p.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !isOver(); time.Sleep(5 * time.Millisecond) {
		r.p.must(r.folder.Answer(r.Session, r.perform))
		if time.Now().After(deadline) {
			r.p.t.Fatalf("the session is still %+v, want Pitwall to have finished with it", r.p.status().Session(r.Session))
		}
	}
}

// away moves the clock, and gives the session once Pitwall has done what is due.
func (r *idler) away(d time.Duration) (s *state.Session) {
	r.p.t.Helper()
	r.p.pass(d)
	r.serve(func() bool {
		s = r.p.status().Session(r.Session)
		return !s.Cache.Renewing
	})
	return s
}

func (r *idler) wantOrders(want ...bridge.Kind) {
	r.p.t.Helper()
	if !slices.Equal(r.orders, want) {
		r.p.t.Fatalf("the mod has had the orders %v, want %v", r.orders, want)
	}
}

func (p *pit) idleReport() state.IdleReport {
	p.t.Helper()
	report, err := state.IdleStatus.Call(p.t.Context(), p, state.None{})
	p.must(err)
	return report
}

func (p *pit) wantOutcome(when string, want state.IdleOutcome) {
	p.t.Helper()
	got := p.idleReport().Outcome
	sameDollars := math.Abs(got.SpentUSD-want.SpentUSD) < 1e-9 && math.Abs(got.SavedUSD-want.SavedUSD) < 1e-9
	if !sameDollars || got.Renewals != want.Renewals || got.Compactions != want.Compactions || got.Resumed != want.Resumed {
		p.t.Errorf("%s: the ledger has %+v, want %+v", when, got, want)
	}
}

var listPrices = sync.OnceValue(func() *price.List { return price.NewList(nil, nil) })

func opusUSD(tokens state.Tokens) float64 {
	return *listPrices().Estimate(price.Class{Model: "claude-opus-5-5"}, tokens)
}

func TestKeepingWarmIsQuietUntilItsTimeIsUp(t *testing.T) {
	p := newPit(t)
	r := p.idler(state.IdleKeepWarm)
	r.away(54 * time.Minute)
	r.wantOrders()
	r.away(time.Minute)
	p.restart()
	if s := r.away(time.Minute); s.Cache.ExpiresAt.Sub(p.clock()) != 59*time.Minute || s.WhenIdle.Renewals != 1 {
		t.Fatalf("after a restart the session has %+v and %+v, want one renewal and 59 minutes left", s.Cache, s.WhenIdle)
	}
	r.away(54 * time.Minute)
	r.away(55 * time.Minute)
	p.heard()

	s := r.away(55 * time.Minute)
	r.wantOrders(bridge.Warm, bridge.Warm, bridge.Warm)
	warning := p.heard("cache goes cold")[0]
	if !strings.Contains(warning.Body, "Kept warm 3 times, $0.07. Stopped: the time") || warning.Buttons[0].Label != "Keep warm ≈ $0.02" {
		t.Errorf("the warning is %+v, want what was done, why it stopped, and Keep warm with its price", warning)
	}
	if s.Attention != state.Finished {
		t.Errorf("the session's attention is %q, want finished", s.Attention)
	}
}

func TestASavingCountsOnceTheSessionIsResumedAndOutlastsItsTranscript(t *testing.T) {
	p := newPit(t)
	r := p.idler(state.IdleKeepWarm)
	renewal := opusUSD(state.Tokens{Input: 40, Output: 4, CacheRead: 108_997})
	r.away(55 * time.Minute)
	p.wantOutcome("during the pause", state.IdleOutcome{Renewals: 1, SpentUSD: renewal})
	r.away(2 * time.Minute)
	r.resume()
	p.wantOutcome("back before it would have gone cold", state.IdleOutcome{Renewals: 1, SpentUSD: renewal})

	r.away(55 * time.Minute)
	r.away(30 * time.Minute)
	r.Context += 500
	r.resume()
	saved := opusUSD(state.Tokens{CacheWrite1h: 108_997}) - opusUSD(state.Tokens{CacheRead: 108_997})
	want := state.IdleOutcome{Renewals: 2, Resumed: 1, SpentUSD: 2 * renewal, SavedUSD: saved}
	p.wantOutcome("back afterwards", want)
	detail, err := state.Detail.Call(t.Context(), p, state.SessionRef{Name: r.Session})
	if p.must(err); len(detail.Rewrites) > 0 {
		t.Errorf("the session lists the rewrites %+v, want none", detail.Rewrites)
	}

	r.leave()
	p.Close()
	p.must(os.Remove(r.Path()))
	p.must(os.Remove(p.Paths.Ledger()))
	p.start()
	p.wantOutcome("from the backup alone", want)
}

func TestACompactionPaysForItsSummaryAndItsRewrite(t *testing.T) {
	for pause, savesRewrite := range map[time.Duration]bool{time.Minute: false, time.Hour: true} {
		p := newPit(t)
		r := p.idler(state.IdleCompact)
		r.away(55 * time.Minute)
		p.heard("was compacted")
		r.away(pause)
		r.wantOrders(bridge.CompactIdle)
		before := r.Billed
		r.resume()
		want := state.IdleOutcome{Compactions: 1}
		want.SpentUSD = opusUSD(state.Tokens{Input: 40, Output: 4000, CacheRead: 108_997, CacheWrite1h: r.Billed.Written() - before.Written()})
		if savesRewrite {
			want.Resumed = 1
			want.SavedUSD = opusUSD(state.Tokens{CacheWrite1h: 109_037})
		}
		p.wantOutcome("after "+pause.String(), want)
	}
}

func TestARenewalThatDoesNotHoldStopsTheAccount(t *testing.T) {
	p := newPit(t)
	r := p.idler(state.IdleKeepWarm)
	r.holds = false
	r.away(55 * time.Minute)
	r.away(30 * time.Minute)
	r.resume()
	r.serve(func() bool { return p.status().Session(r.Session).WhenIdle.Miss != nil })
	tryAgain := p.heard("Keeping warm has stopped")[0].Buttons[0]
	if outcome := p.idleReport().Outcome; outcome.SavedUSD != 0 {
		t.Errorf("the ledger has %+v, want no saving", outcome)
	}

	p.restart()
	if s := r.away(55 * time.Minute); s.WhenIdle.Hindrance != state.HindranceMissed || s.WhenIdle.CanWarm {
		t.Errorf("the session has %+v, want it stopped by the miss", s.WhenIdle)
	}
	p.heard("cache goes cold")
	r.wantOrders(bridge.Warm)

	_, err := tryAgain.Action().Call(t.Context(), p, tryAgain.Args)
	p.must(err)
	r.away(time.Second)
	r.wantOrders(bridge.Warm, bridge.Warm)
}

func TestNothingIsSpentInDoubt(t *testing.T) {
	for name, c := range map[string]struct {
		before func(*idler)
		away   time.Duration
		reason string
	}{
		"asleep past the deadline": {func(*idler) {}, 61 * time.Minute, ""},
		"the window has reset": {func(r *idler) {
			r.resets = r.p.clock().Add(30 * time.Minute)
			r.p.pass(time.Second)
			r.tell()
		}, 55 * time.Minute, "new 5-hour window"},
		"claimed by an earlier run": {func(r *idler) {
			r.p.must(r.folder.Claim(r.Session, r.p.clock().Add(time.Hour)))
		}, 55 * time.Minute, "tried once already"},
		"the claim cannot be written": {func(r *idler) {
			r.p.must(os.WriteFile(filepath.Join(string(r.folder), "inbox"), nil, 0o600))
		}, 55 * time.Minute, "could not be noted"},
		"the choices are damaged": {func(r *idler) {
			r.p.must(os.WriteFile(r.p.Paths.File("when-idle.json"), []byte("{"), 0o600))
			r.p.restart()
		}, 55 * time.Minute, "settings could not be read"},
		"the session has its own choice": {func(r *idler) {
			_, err := state.SetWhenIdle.Call(r.p.t.Context(), r.p, state.IdleOrder{Session: &state.SessionRef{Name: r.Session}, Choice: state.IdleWarn})
			r.p.must(err)
			r.p.restart()
		}, 55 * time.Minute, "written again"},
		"no tray": {func(r *idler) {
			r.p.Tray = nil
			r.p.restart()
		}, 55 * time.Minute, "tray is not running"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPit(t)
			r := p.idler(state.IdleKeepWarm)
			c.before(r)
			r.away(c.away)
			r.wantOrders()
			if c.reason == "" {
				p.heard()
			} else if body := p.heard("cache goes cold")[0].Body; !strings.Contains(body, c.reason) {
				t.Errorf("the warning says %q, want %q in it", body, c.reason)
			}
		})
	}
}
