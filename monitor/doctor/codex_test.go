package doctor

import (
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/client/codex"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestTheDoctorJudgesCodexsVersionAndLimits(t *testing.T) {
	snap := &state.Snapshot{Limits: []state.Limit{{Account: "/codex"}}}
	for number, want := range map[string]state.Health{codex.Newest: state.Healthy, "0.1000.0": state.HealthNote, "0.145.0": state.HealthNote} {
		var f findings
		f.codex(snap, "/codex", number)
		if f[0].health != want || f[len(f)-1].health != state.Healthy {
			t.Errorf("%s: got %+v, want %s and its limits read", number, f, want)
		}
	}
	var f findings
	f.codex(snap, "/other", codex.Newest)
	if got := f[len(f)-1]; got.health != state.HealthNote {
		t.Errorf("with no limits got %+v, want a note", got)
	}
}

func TestTheDoctorAsksForNoConnectionToCodex(t *testing.T) {
	var f findings
	checkConnections(t.Context(), &state.Snapshot{Accounts: []state.Account{{Traits: new(codex.Client).Traits()}}}, &f)
	if len(f) != 0 {
		t.Errorf("got %+v, want nothing", f)
	}
}
