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
	options := p.forCommand()
	options.Demo = true // A demo does not ask GitHub.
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
		"ledger: 1 request": state.Healthy, "skipped lines: none": state.Healthy, "every model is priced": state.Healthy,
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
