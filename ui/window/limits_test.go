package window

import (
	"context"
	"slices"
	"testing"
	"time"

	"fyne.io/fyne/v2/test"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// withPastWindows has a forecast, a burner and 30 earlier 5-hour windows, of which the last reached its limit.
func withPastWindows(t *testing.T) *rig {
	r, snap, reports := furnished(t, state.TabOverview), sampleSnapshot(), sampleWindows()
	five, week := &snap.Limits[0], &snap.Limits[1]
	five.Pace, five.BurnPerHour, five.ReadAt = new(state.UnderPace), new(26.0), noon
	five.Burner, five.BurnerPercent = snap.Sessions[0].ID, 70
	week.BurnPerHour = new(0.5)
	reports[0].Limit = *five
	reports[0].Forecast = []state.Expected{{At: noon, UsedPercent: 62}, {At: five.LimitAt, UsedPercent: 100}}
	for hour, used := 0, week.UsedPercent; !noon.Add(time.Duration(hour) * time.Hour).After(week.ResetsAt); hour++ {
		at := noon.Add(time.Duration(hour) * time.Hour)
		reports[1].Forecast = append(reports[1].Forecast, state.Expected{At: at, UsedPercent: used})
		if at.Hour() >= 9 && at.Hour() < 18 {
			used += 1.2
		}
	}
	var rounds []state.Round
	for back := 30; back > 0; back-- {
		start := noon.Add(-time.Duration(back) * 24 * time.Hour)
		rounds = append(rounds, state.Round{Account: five.Account, Window: state.FiveHour, StartsAt: start, ResetsAt: start.Add(5 * time.Hour), PeakPercent: float64(back * 37 % 90)})
	}
	rounds[29].PeakPercent, rounds[29].ReachedAt = 100, rounds[29].StartsAt.Add(3*time.Hour)
	reply(r, state.PlanWindows, reports)
	reply(r, state.PastRounds, rounds)
	answer(r, state.PastWindow, func(_ context.Context, round state.Round) (state.PlanWindowReport, error) {
		peak := round.PeakPercent
		return state.PlanWindowReport{
			Limit: state.Limit{Window: round.Window, UsedPercent: peak, ResetsAt: round.ResetsAt}, StartsAt: round.StartsAt, Ended: true,
			Readings: []state.Reading{{At: round.StartsAt}, {At: round.StartsAt.Add(time.Hour), UsedPercent: peak / 5}, {At: round.StartsAt.Add(3 * time.Hour), UsedPercent: peak}},
			Shares:   []state.Share{{ID: "old", Label: round.StartsAt.Format("blog · post of 2 Jan"), Percent: peak, CostUSD: 12}},
		}, nil
	})
	r.show(snap)
	r.open(state.View{Tab: state.TabUsage})
	return r
}

func TestALimitCardIsNeverCalmBesideAForecast(t *testing.T) {
	r := withPastWindows(t)
	r.sees("62% Full at 13:28", "Resets in 2h 36m", "26% an hour", "12% a day", "is using the most (70%)", "Forecast: full 1h 8m before the reset")
	r.lacks("Under pace")
	if got := outlookTone(r.w.snap.Limits[0]); got != kit.Warn {
		t.Errorf("got the tone %v, want the one that warns", got)
	}
	r.shoot("limits")
}

func TestPastWindowsCanBeBrowsed(t *testing.T) {
	r := withPastWindows(t)
	r.press("Earlier")
	r.sees("Mon 9 Mar, 12:00 to 17:00", "Limit reached Mon 15:00", "blog · post of 9 Mar $12.00 100%")
	r.shoot("limits-past")
	r.press("Earlier")
	r.sees("blog · post of 8 Mar $12.00 74%")

	snap := sampleSnapshot()
	snap.Limits = nil
	r.show(snap)
	r.sees("blog · post of 8 Mar")

	r.show(sampleSnapshot())
	r.press("Later")
	r.press("Later")
	r.sees("The current window", "api · rate limits")

	// The strip shows 24 windows, so its first bar is the 23rd before this one.
	firstBar := r.find("Each bar is a window, from 15 Feb").AddXY(-70, -25)
	test.MoveMouse(r.w.native.Canvas(), firstBar)
	test.TapCanvas(r.w.native.Canvas(), firstBar)
	r.settle()
	r.sees("blog · post of 15 Feb")
}

func TestRecentAlertsCanBeReadAndActedOn(t *testing.T) {
	r := furnished(t, state.TabOverview)
	reply(r, state.Show, "")
	reply(r, state.RecentAlerts, []state.RecentAlert{
		{
			Key: "a", At: minutesAgo(2), Title: "shop · release needs you", Body: "Allow this? Bash: git push --force origin release/2.4",
			Pressing: true, Buttons: []state.Button{state.Show.Button("Terminal", "release")},
		},
		{Key: "b", At: minutesAgo(20), Title: "CI failed on shop #42", Body: "lint, unit tests", Paused: true},
		{
			Key: "c", At: minutesAgo(95), Title: "5-hour window: full at 11:05", View: state.View{Tab: state.TabUsage},
			Body: "api · limiter is using the most (70%)\n76% used · 36% an hour · resets in 2h 41m",
		},
	})
	r.w.showRecentAlerts()
	r.settle()
	r.sees("shop · release needs you 11:58", "git push --force", "Not sent: alerts were paused · 11:40")
	r.shoot("recent-alerts")
	r.press("Terminal")
	if got := asked(r, state.Show); !slices.Equal(got, []string{"release"}) {
		t.Errorf("got %q shown, want release", got)
	}
	r.press("5-hour window: full at 11:05")
	r.lacks("Not sent")
	if r.w.current != state.TabUsage {
		t.Errorf("got the tab %s, want Usage", r.w.current)
	}
}
