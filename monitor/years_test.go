package monitor

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/plan"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// threeYears fills the ledger with eight sessions of two hours and two 5-hour windows on each day, and
// leaves only the last month's transcripts.
func (p *pit) threeYears() {
	const days, sessionsADay, requests = 3 * 365, 8, 24
	var old []string
	var readings []state.Reading
	for day := range days {
		morning := p.clock().Add(time.Duration(day-days+1)*24*time.Hour - 9*time.Hour)
		for i := range sessionsADay {
			s := scribe.New(p.account, fmt.Sprint("/code/project", (day/30+i)%40), fmt.Sprint(day, "-", i), morning.Add(time.Duration(i)*time.Hour))
			s.Step = 5 * time.Minute
			s.Prompt("carry on")
			for range requests {
				s.Say("done")
			}
			p.must(s.Flush())
			if day < days-30 {
				old = append(old, s.Path())
			}
		}
		week := morning.Add(-time.Duration(day%7) * 24 * time.Hour)
		for step := range 108 {
			at := morning.Add(time.Duration(step) * 5 * time.Minute)
			resets := morning.Add(time.Duration(step/60+1) * plan.Length(state.FiveHour))
			readings = append(readings, state.Reading{Account: p.account, Window: state.FiveHour, UsedPercent: float64(step % 60), ResetsAt: resets, At: at})
			if step%5 == 0 {
				used := float64(day%7*10 + step/11)
				readings = append(readings, state.Reading{Account: p.account, Window: state.SevenDay, UsedPercent: used, ResetsAt: week.Add(plan.Longest), At: at})
			}
		}
	}
	p.command("", func(m *Monitor) { p.usageOf(m, state.ByDay) })
	history := ledger.New(p.Paths.Ledger())
	defer history.Close()
	p.must(history.AddReadings(p.t.Context(), readings))
	for _, path := range old {
		p.must(os.Remove(path))
	}
}

// BenchmarkTabs times the tabs' queries on three years of history, as a running tray answers them.
func BenchmarkTabs(b *testing.B) {
	p := newPit(b)
	p.Close()
	p.threeYears()
	p.start()
	p.usageOf(p.Monitor, state.ByDay)
	rounds, err := state.PastRounds.Call(b.Context(), p, time.Time{})
	p.must(err)
	past, err := state.Recent.Call(b.Context(), p, 30)
	p.must(err)

	timeOp(b, p, "ended sessions", state.Recent, 30)
	timeOp(b, p, "one session", state.Detail, state.SessionRef{Name: past[0].ID})
	timeOp(b, p, "its review", state.ReviewTurns, state.SessionRef{Name: past[0].ID})
	timeOp(b, p, "memory", state.MemoryProjects, state.None{})
	timeOp(b, p, "audit", state.Audit, state.AuditQuery{Sessions: state.DefaultAuditSessions})
	timeOp(b, p, "folders", state.HistoryFolders, state.None{})
	timeOp(b, p, "idle savings", state.IdleStatus, state.None{})
	timeOp(b, p, "current windows", state.PlanWindows, state.None{})
	timeOp(b, p, "past windows", state.PastRounds, time.Time{})
	timeOp(b, p, "one past window", state.PastWindow, rounds[len(rounds)/2])
	for name, filter := range map[string]state.Filter{"30 days": {Since: p.clock().AddDate(0, 0, -30)}, "all time": {}} {
		for _, by := range []state.Grouping{state.ByDay, state.ByWindow, state.ByModel, state.ByProject} {
			timeOp(b, p, fmt.Sprint(name, " by ", by), state.Usage, state.UsageQuery{By: by, Filter: filter, Fill: true})
		}
		timeOp(b, p, name+" of sessions", state.Sessions, state.SessionsQuery{Filter: filter})
	}
}

func timeOp[In, Out any](b *testing.B, p *pit, name string, op state.Op[In, Out], in In) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			_, err := op.Call(b.Context(), p, in)
			p.must(err)
		}
	})
}
