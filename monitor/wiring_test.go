package monitor

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/bridge"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/project"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/system"
)

// faultyObserver panics on a reply that says "boom", as a reader might on a format that has changed.
type faultyObserver struct{}

func (faultyObserver) Reset() {}

func (faultyObserver) Observe(e *session.Event) {
	if e.Text == "boom" {
		var missing map[string]int
		missing["it"]++ //nolint:staticcheck // The fault is the point.
	}
}

// counter is a whole source: with the one line that adds it, it runs.
type counter struct{ sessions *session.Source }

func (c counter) Step(_ time.Time, snap *state.Snapshot) {
	if c.sessions.Ready() {
		snap.Searched = []string{fmt.Sprint(len(snap.Sessions), " counted")}
	}
}

func TestALineThatPanicsIsSkippedAndSaidAlsoAfterARestart(t *testing.T) {
	p := newPit(t)
	p.Close()
	shop := p.racer("shop")
	shop.Prompt("go")
	shop.Say("boom")
	shop.Prompt("carry on")
	shop.Context = 120_000
	shop.Say("done")
	shop.is("idle")

	for _, when := range []string{"at first", "after a restart"} {
		e := engine.New(engine.Options{Watching: true, Now: p.clock})
		set := engine.Add(e, "settings", settings.NewSource, settings.Needs{
			Paths: p.Paths, Home: p.home, Clients: []client.Client{&claude.Client{Home: p.home}}, GuardsOn: bridge.GuardsOn,
		})
		sessions := engine.Add(e, "sessions", session.NewSource, session.Needs{
			Projects: project.NewFinder(p.home),
			Settings: set, Alive: system.Alive, Elsewhere: system.Elsewhere, Variables: system.Variables,
			Reported:  func(string, time.Time) client.Reported { return client.Reported{} },
			Observers: []func() session.Observer{func() session.Observer { return faultyObserver{} }},
		})
		engine.Add(e, "counter", func(_ *engine.Host, needs counter) counter { return needs }, counter{sessions})
		e.Start()
		snap, err := state.Status.Call(t.Context(), e, state.None{})
		e.Close()
		p.must(err)

		if len(snap.Sessions) != 1 || snap.Sessions[0].Turn.Number != 2 || *snap.Sessions[0].ContextTokens != 120_000 {
			t.Errorf("%s: got %+v, want the session with all that follows the line", when, snap.Sessions)
		}
		if len(snap.Problems) != 1 || snap.Problems[0].Source != "sessions" || !strings.Contains(snap.Problems[0].Text, "nil map") {
			t.Errorf("%s: got the problems %+v, want one of the sessions that names the fault", when, snap.Problems)
		}
		if want := []string{"1 counted"}; !slices.Equal(snap.Searched, want) {
			t.Errorf("%s: the later source gave %q, want %q", when, snap.Searched, want)
		}
	}
}

func TestTheSessionAndItsReviewCountTurnsAlike(t *testing.T) {
	p := newPit(t)
	samples, err := filepath.Abs("../testdata/claude-home")
	p.must(err)
	p.command(samples, func(m *Monitor) {
		// The fourth is a fork, which begins with replies that it has copied.
		for id, want := range map[string]int{"1111": 2, "2222": 2, "3333": 4, "4444": 3} {
			detail, err := state.Detail.Call(t.Context(), m, state.SessionRef{Name: id})
			p.must(err)
			review, err := state.ReviewTurns.Call(t.Context(), m, state.SessionRef{Name: id})
			p.must(err)
			if shown, reviewed := detail.Session.Turn.Number, len(review.Turns); shown != want || reviewed != want {
				t.Errorf("%s: the session has %d turns and its review %d, want %d", id, shown, reviewed, want)
			}
		}
	})
}

func TestWatchingAndAlertingAreTwoSwitches(t *testing.T) {
	p := newPit(t)
	p.Notifier = nil
	p.restart()
	shop := p.racer("shop")
	shop.Prompt("go")
	shop.is("waiting")
	p.until("the session", func(snap *state.Snapshot) bool { return len(snap.Sessions) == 1 })
	p.pass(10 * time.Minute)
	p.heard()

	p.Notifier = p
	p.restart()
	p.status()
	p.pass(time.Minute)
	p.heard("needs you")
}
