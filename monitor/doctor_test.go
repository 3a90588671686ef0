package monitor

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// diagnosed runs the doctor as a command does, and checks that it finds each text with that health.
func (p *pit) diagnosed(want map[string]state.Health) {
	p.t.Helper()
	options := p.Options
	options.Shell, options.Demo = nil, true // A demo does not ask GitHub.
	m := Start(options)
	defer m.Close()
	found, err := state.Doctor.Call(p.t.Context(), m, state.None{})
	p.must(err)
	for text, health := range want {
		if !slices.ContainsFunc(found, func(d state.Diagnosis) bool {
			return d.Health == health && strings.Contains(d.Check+": "+d.Text+" "+d.Remedy, text)
		}) {
			p.t.Errorf("no %s with %q in %+v", health, text, found)
		}
	}
	for _, d := range found {
		if (d.Remedy == "") != (d.Health == state.Healthy) {
			p.t.Errorf("a remedy belongs to all that is not ok: %+v", d)
		}
	}
}

func TestTheDoctorFindsEachFaultWithItsRemedy(t *testing.T) {
	for _, name := range []string{"DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_CONFIG_HOME"} {
		t.Setenv(name, "")
	}
	p := newPit(t)
	r := p.racer("shop")
	r.turn()
	p.diagnosed(map[string]state.Health{
		"ledger: 1 response": state.Healthy, "skipped lines: none": state.Healthy, "every model is priced": state.Healthy,
		"pitwall connect": state.HealthNote, "no tray running": state.HealthNote,
	})

	r.Model = "claude-unheard-of-9"
	r.turn()
	p.must(config.WriteFile(filepath.Join(p.account, "projects", "torn", "torn.jsonl"), []byte(`{"type":"assistant","message":{"usage":{"input_tokens":`+"\n")))
	p.must(config.WriteFile(p.Paths.Config, []byte("[cache]\nlead_1h = soon\n")))
	p.must(config.WriteFile(p.Paths.File("crash.log"), []byte("panic")))
	p.diagnosed(map[string]state.Health{
		"claude-unheard-of-9": state.HealthNote, "skipped lines: 1 line": state.HealthNote, "last crashed": state.HealthNote,
		"line 2": state.HealthFault,
	})

	p.must(os.RemoveAll(p.account))
	p.diagnosed(map[string]state.Health{"config folders: none found": state.HealthFault})
}

func TestTheDoctorComparesVersionsAsNumbers(t *testing.T) {
	for version, want := range map[string]state.Health{"2.1.99": state.Healthy, "2.1.328": state.Healthy, "2.1.1000": state.HealthNote, "": state.HealthNote} {
		var f findings
		if f.claudeVersion(ledgerHealth{NewestClaude: version, NewestKnownGood: "2.1.328"}); f[0].Health != want {
			t.Errorf("%q: %+v", version, f)
		}
	}
}

func TestTheDoctorPassesOnWhyAConnectionIsBroken(t *testing.T) {
	var f findings
	f.connections(&state.Snapshot{Accounts: []state.Account{{Connection: state.Connection{Level: state.ConnectLight, Trouble: "Another tool took the status line."}}}})
	if len(f) != 1 || f[0].Health != state.HealthFault || !strings.Contains(f[0].Remedy, "Another tool") {
		t.Errorf("%+v", f)
	}
}
