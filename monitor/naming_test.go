package monitor

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestAWorktreesShareOfAWindowNamesItsRepository(t *testing.T) {
	p := newPit(t)
	p.Close()
	s := scribe.New(p.account, "/gone/shop/.claude/worktrees/brave-otter", "one", p.clock().Add(-time.Hour))
	s.Prompt("fix the cart")
	s.Say("done")
	p.must(s.Flush())
	history := ledger.New(p.Paths.Ledger())
	reading := state.Reading{Account: p.account, Window: state.FiveHour, UsedPercent: 5, ResetsAt: p.clock().Add(time.Hour), At: s.At}
	p.must(history.AddReadings(t.Context(), []state.Reading{reading}))
	history.Close()

	p.command("", func(m *Monitor) {
		reports, err := state.PlanWindows.Call(t.Context(), m, state.None{})
		p.must(err)
		const want = "shop · fix the cart"
		if len(reports) != 1 || len(reports[0].Shares) != 1 || reports[0].Shares[0].Label != want {
			t.Errorf("got %+v, want one share, called %q", reports, want)
		}
	})
}

func TestTheLatestSessionIsTheOneWithTheLatestMessage(t *testing.T) {
	p := newPit(t)
	dir := filepath.Join(p.home, "shop")
	write := func(name string, said, touched time.Duration) *scribe.Thread {
		s := scribe.New(p.account, dir, name, p.clock().Add(-said))
		s.Prompt("fix the cart")
		s.Say("done")
		p.must(s.Flush())
		p.must(os.Chtimes(s.Path(), time.Time{}, p.clock().Add(-touched)))
		return s
	}
	write("copied", 90*time.Hour, 20*time.Hour)
	want := write("latest", 40*time.Hour, 39*time.Hour)
	write("older", 60*time.Hour, 59*time.Hour)
	for _, ref := range []state.SessionRef{{Dir: dir}, {Name: "shop"}, {Name: "fix the cart"}} {
		detail, err := state.Detail.Call(t.Context(), p, ref)
		if err != nil || detail.Session.ID != want.Session {
			t.Errorf("%+v: got %s (%v), want %s", ref, detail.Session.ID, err, want.Session)
		}
	}
}
