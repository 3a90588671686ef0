package system

import (
	"math"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestASessionsCPUCountsEachSecondOnce(t *testing.T) {
	type uses = map[state.ProcessID]cpuUse
	claude := state.ProcessID{PID: 10, Start: 1}
	shell := state.ProcessID{PID: 11, Start: 2}
	compiler := state.ProcessID{PID: 12, Start: 3}
	newcomer := state.ProcessID{PID: 12, Start: 200}
	used := func(seconds int, parent state.ProcessID) cpuUse {
		return cpuUse{time.Duration(seconds) * time.Second, parent}
	}
	own := func(seconds int) cpuUse { return used(seconds, state.ProcessID{}) }
	// The shell and the compiler end, having used 62 s in all. Only some systems hand that on.
	afterBuild, buildShare := own(100), 0.0
	if countsReapedChildren {
		afterBuild, buildShare = own(162), 0.1
	}
	for name, c := range map[string]struct {
		was, is uses
		want    float64
	}{
		"idle":                          {uses{claude: own(100)}, uses{claude: own(100)}, 0},
		"two and a half cores":          {uses{claude: own(100), shell: used(1, claude)}, uses{claude: own(105), shell: used(21, claude)}, 2.5},
		"a child that has started":      {uses{claude: own(100)}, uses{claude: own(100), newcomer: used(4, claude)}, 0.4},
		"an old process that joins":     {uses{claude: own(100)}, uses{claude: own(101), shell: own(900)}, 0.1},
		"an orphan that has ended":      {uses{claude: own(100), shell: own(900)}, uses{claude: own(103)}, 0.3},
		"a pid that is used again":      {uses{claude: own(100), compiler: own(60)}, uses{claude: own(100), newcomer: own(2)}, 0.2},
		"children that were waited for": {uses{claude: own(100), shell: used(1, claude), compiler: used(60, shell)}, uses{claude: afterBuild}, buildShare},
	} {
		before := &cpuReading{at: time.Unix(0, 0), youngest: 100, sessions: map[string]uses{"shop": c.was}}
		now := &cpuReading{at: time.Unix(10, 0), sessions: map[string]uses{"shop": c.is, "new": c.is}}
		if got := *now.shareSince(before, "shop"); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s: got %v of a core, want %v", name, got, c.want)
		}
		if got := now.shareSince(before, "new"); got != nil {
			t.Errorf("%s: a session that was read once: got %v, want unknown", name, *got)
		}
	}
}
