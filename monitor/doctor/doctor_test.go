package doctor

import (
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestTheDoctorComparesVersionsAsNumbers(t *testing.T) {
	for version, want := range map[string]state.Health{"2.1.99": state.Healthy, claude.Newest: state.Healthy, "2.1.1000": state.HealthNote, "": state.HealthNote} {
		var f findings
		if f.claudeVersion(version); f[0].Health != want {
			t.Errorf("%q: got %+v, want %s", version, f, want)
		}
	}
}

func TestTheDoctorPassesOnWhyAConnectionIsBroken(t *testing.T) {
	var f findings
	f.connections(&state.Snapshot{Accounts: []state.Account{{Connection: state.Connection{Level: state.ConnectLight, Trouble: "Another tool took the status line."}}}})
	if len(f) != 1 || f[0].Health != state.HealthFault || !strings.Contains(f[0].Remedy, "Another tool") {
		t.Errorf("got %+v, want one fault whose remedy is the trouble", f)
	}
}
