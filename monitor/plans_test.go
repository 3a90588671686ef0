package monitor

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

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
	use := func(on *pit, project string, used float64, resets time.Time) *racer {
		r := on.elsewhere(project)
		r.turn()
		r.read(used, resets)
		for _, one := range []*pit{p, box, work} {
			one.pass(10 * time.Minute)
		}
		return r
	}
	use(p, "shop", 10, resets)
	api := use(box, "api", 20, resets)
	use(work, "blog", 70, resets.Add(-time.Hour))
	p.link("box", box.serve())
	p.link("work", work.serve())
	const both = "claude · 20%, work · claude · 70%"
	snap := p.await("the limits "+both, func(snap *state.Snapshot) bool { return planLines(snap) == both })
	if got := snap.PlanOf(state.OnMachine("box", box.account)); got != p.account {
		t.Errorf("got box's plan as %s, want %s", got, p.account)
	}
	expectShares := func(report state.PlanWindowReport, want string) {
		t.Helper()
		shares := map[string]string{}
		for _, share := range report.Shares {
			name, _, _ := strings.Cut(share.Label, " · ")
			shares[name] = words.Percent(share.Percent)
		}
		if got := fmt.Sprint(shares, report.UnassignedPercent); got != want {
			t.Errorf("got the shares %s, want %s", got, want)
		}
	}
	current, err := state.PlanWindows.Call(t.Context(), p, state.None{})
	p.must(err)
	expectShares(current[0], "map[api on box:10% shop:10%] 0")

	api.turn()
	api.read(21, resets)
	p.await("box's session as the one that uses the window", func(snap *state.Snapshot) bool {
		return snap.Limits[0].UsedPercent == 21 && snap.Limits[0].Burner == api.Session
	})

	_, err = state.RemoveMachine.Call(t.Context(), p, "work")
	p.must(err)
	p.await("no limits of the removed machine", func(snap *state.Snapshot) bool { return planLines(snap) == "claude · 21%" })
	p.pass(5 * time.Hour)
	p.Close()
	command := Start(p.forCommand())
	defer command.Close()
	usage, err := state.Usage.Call(t.Context(), command, state.UsageQuery{By: state.ByWindow})
	p.must(err)
	if len(usage.Rows) != 2 || usage.Rows[1].Requests != 3 {
		t.Errorf("got the windows %+v, want work's and then one with all three requests of the shared plan", usage.Rows)
	}
	rounds, err := state.PastRounds.Call(t.Context(), command, time.Time{})
	if err != nil || len(rounds) != 1 {
		t.Fatalf("got the rounds %+v (%v), want the shared plan's", rounds, err)
	}
	past, err := state.PastWindow.Call(t.Context(), command, rounds[0])
	p.must(err)
	expectShares(past, "map[api on box:11% shop:10%] 0")
}
