package words

import (
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestLimitLine(t *testing.T) {
	saturday := time.Date(2027, 1, 2, 10, 0, 0, 0, time.UTC)
	in := func(hours, minutes int) time.Time {
		return saturday.Add(time.Duration(60*hours+minutes) * time.Minute)
	}
	under := new(state.UnderPace)
	for want, limit := range map[string]state.Limit{
		"26% used": {UsedPercent: 26},
		"26% used · under pace · resets in 2h 41m": {UsedPercent: 26, Pace: under, ResetsAt: in(2, 41), BurnPerHour: new(0.0)},
		"26% used · full at 12:35 · 14% an hour":   {UsedPercent: 26, Pace: under, LimitAt: in(2, 35), BurnPerHour: new(14.2)},
		"41% used · full Monday 15:00 · 9% a day · resets Wednesday 14:40": {
			Window: state.SevenDay, UsedPercent: 41, LimitAt: in(53, 20), BurnPerHour: new(0.375), ResetsAt: in(100, 40),
		},
		"1% used · resets next Saturday 09:00":               {UsedPercent: 1, ResetsAt: in(167, 0)},
		"100% used · limit reached · resets within a minute": {UsedPercent: 100, BurnPerHour: new(30.0), ResetsAt: saturday},
	} {
		if got := LimitLine(limit, saturday); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
