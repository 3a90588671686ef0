package limits

import (
	"fmt"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const box = "box:/b"

func on(account string, r state.Reading) state.Reading {
	r.Account = account
	return r
}

func resetting(at float64, r state.Reading) state.Reading {
	r.ResetsAt = minute(at)
	return r
}

func weekly(reset float64, r state.Reading) state.Reading {
	r.Window = state.SevenDay
	return resetting(reset, r)
}

// shown gives each limit's account and figure once the readings have come, one by one.
func shown(boxClient state.ClientName, readings ...state.Reading) (text []string) {
	var book Book
	var plans ledger.Plans
	var now time.Time
	for _, r := range readings {
		now = r.At
		book.Add(r, now)
		plans = book.Regroup([]Member{{"a", state.ClaudeCode}, {"b", state.ClaudeCode}, {box, boxClient}}, plans)
	}
	leaders := []string{"a", "b"}
	if plans.Leader(box) == box {
		leaders = append(leaders, box)
	}
	limits, _ := book.Limits(leaders, nil, now)
	for _, limit := range limits {
		text = append(text, fmt.Sprint(limit.Account, "=", limit.UsedPercent))
	}
	return text
}

func TestMachinesShareLimitsOnlyOnEvidence(t *testing.T) {
	login := state.Reading{Account: box, Window: state.SignedIn, At: minute(305)}
	for name, c := range map[string]struct {
		readings []state.Reading
		want     string
	}{
		"the same reset and a rising figure": {[]state.Reading{read(10, 5), on(box, read(20, 9))}, "[a=9]"},
		"a slow response's older figure":     {[]state.Reading{read(10, 9), on(box, read(11, 6))}, "[a=6]"},
		"a plan used only there":             {[]state.Reading{on(box, read(20, 9))}, "[box:/b=9]"},
		"other resets":                       {[]state.Reading{read(10, 5), on(box, resetting(240, read(20, 9)))}, "[a=5 box:/b=9]"},
		"a falling figure":                   {[]state.Reading{read(10, 5), on(box, read(20, 60)), read(30, 6)}, "[a=6 box:/b=60]"},
		"a fall that a later rise follows":   {[]state.Reading{on(box, read(20, 60)), read(30, 6), on(box, read(40, 61))}, "[a=6 box:/b=61]"},
		"weeks that reset apart":             {[]state.Reading{read(10, 5), weekly(900, read(10, 1)), on(box, read(20, 9)), on(box, weekly(990, read(20, 2)))}, "[a=5 a=1 box:/b=9 box:/b=2]"},
		"a window that only the other has":   {[]state.Reading{weekly(900, read(10, 1)), on(box, weekly(900, read(20, 2))), on(box, read(20, 9))}, "[a=9 a=2]"},
		"a new round on the other alone":     {[]state.Reading{read(10, 5), on(box, read(20, 9)), on(box, resetting(600, read(310, 1)))}, "[a=1]"},
		"a login there":                      {[]state.Reading{read(10, 5), on(box, read(20, 9)), login, on(box, resetting(600, read(310, 1)))}, "[box:/b=1]"},
		"the second folder's plan":           {[]state.Reading{resetting(200, read(10, 5)), on("b", read(10, 7)), on(box, read(20, 9))}, "[a=5 b=9]"},
		"two folders here, however alike":    {[]state.Reading{read(10, 5), on("b", read(20, 9))}, "[a=5 b=9]"},
	} {
		if got := fmt.Sprint(shown(state.ClaudeCode, c.readings...)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
	if got, want := fmt.Sprint(shown(state.Codex, read(10, 5), on(box, read(20, 9)))), "[a=5 box:/b=9]"; got != want {
		t.Errorf("another client: got %s, want %s", got, want)
	}
}
