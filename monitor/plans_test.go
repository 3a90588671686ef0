package monitor

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// copyFrom brings in another pit's history while this one is not running.
func (p *pit) copyFrom(name string, far *pit) {
	p.t.Helper()
	page, err := state.HistorySince.Call(p.t.Context(), far, "")
	p.must(err)
	p.Close()
	history := ledger.New(p.Paths.Ledger())
	_, err = history.Import(p.t.Context(), name, page, 0, p.clock())
	p.must(err)
	history.Close()
	p.start()
}

func planLines(snap *state.Snapshot) string {
	var lines []string
	for _, l := range snap.Limits {
		lines = append(lines, words.Join(words.PlanName(snap, l.Account), string(l.Client), words.Percent(l.UsedPercent)))
	}
	return strings.Join(lines, ", ")
}

func TestMachinesOnOnePlanShareItsWindow(t *testing.T) {
	p, box, work := newPit(t), newPit(t), newPit(t)
	resets := p.clock().Add(4 * time.Hour)
	use := func(on *pit, project string, used float64, resets time.Time) {
		r := on.racer(project)
		r.turn()
		r.read(used, resets)
		for _, one := range []*pit{p, box, work} {
			one.pass(10 * time.Minute)
		}
	}
	use(p, "shop", 10, resets)
	use(box, "api", 20, resets)
	use(work, "blog", 70, resets.Add(-time.Hour))
	p.copyFrom("box", box)
	p.copyFrom("work", work)

	snap := p.status()
	if got, want := planLines(snap), "claude · 20%, work · claude · 70%"; got != want {
		t.Fatalf("got the limits %s, want %s", got, want)
	}
	if got := snap.PlanOf(state.OnMachine("box", box.account)); got != p.account {
		t.Errorf("got box's plan as %s, want %s", got, p.account)
	}
	expectShares := func(report state.PlanWindowReport) {
		t.Helper()
		shares := map[string]string{}
		for _, share := range report.Shares {
			name, _, _ := strings.Cut(share.Label, " · ")
			shares[name] = words.Percent(share.Percent)
		}
		if got, want := fmt.Sprint(shares, report.UnassignedPercent), "map[api on box:10% shop:10%] 0"; got != want {
			t.Errorf("got the shares %s, want %s", got, want)
		}
	}
	current, err := state.PlanWindows.Call(t.Context(), p, state.None{})
	p.must(err)
	expectShares(current[0])

	p.pass(5 * time.Hour)
	p.Close()
	command := Start(p.forCommand())
	defer command.Close()
	usage, err := state.Usage.Call(t.Context(), command, state.UsageQuery{By: state.ByWindow})
	p.must(err)
	if len(usage.Rows) != 2 || usage.Rows[1].Requests != 2 {
		t.Errorf("got the windows %+v, want work's and then one with both requests of the shared plan", usage.Rows)
	}
	rounds, err := state.PastRounds.Call(t.Context(), command, time.Time{})
	if err != nil || len(rounds) != 2 {
		t.Fatalf("got the rounds %+v (%v), want one for each plan", rounds, err)
	}
	past, err := state.PastWindow.Call(t.Context(), command, rounds[1])
	p.must(err)
	expectShares(past)
}
