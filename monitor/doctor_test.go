package monitor

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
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

func TestABugReportHoldsNothingOfTheUsers(t *testing.T) {
	for _, name := range []string{"DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS"} {
		t.Setenv(name, "")
	}
	t.Setenv("XDG_DATA_HOME", "/home/zebra/data")
	token := "ghp_" + strings.Repeat("Zq7x", 9)
	p := newPit(t)
	r := p.racer("zebra-shop")
	r.Model = "zebra-gateway-model"
	r.Prompt("merge zebra with " + token)
	r.Say("zebra is merged")
	r.is("idle")
	p.set("alerts.ntfy_url", "http://127.0.0.1:1/zebra-topic")
	p.set("alerts.command", "/opt/zebra/tell --token "+token)
	p.set("general.folders", filepath.Join(p.home, "zebra-missing"))
	p.set("cache.when_idle", "compact")
	p.must(os.MkdirAll(filepath.Join(p.home, ".claude-zebra", "projects", "zebra", "zebra.jsonl"), 0o700))
	p.must(config.WriteFile(p.Paths.File("pitwall.log"), []byte(
		`time=2027-01-04T08:00:00.000Z level=INFO msg="a library says zebra"`+"\n"+
			`time=2027-01-04T08:01:00.000Z level=WARN msg="cannot save a note" name=zebra error="open `+p.home+`: `+syscall.Errno(2).Error()+`"`+"\n")))
	p.must(config.WriteFile(p.Paths.File("crash.log"), []byte("panic: zebra "+token+"\n\ngoroutine 1 [running]:\nmain.run(0x1)\n\t/home/zebra/src/main.go:12 +0x1d\n")))
	p.status()
	settings, err := os.ReadFile(p.Paths.Config)
	p.must(err)
	p.must(config.WriteFile(p.Paths.Config, append(settings, "zebra = "+token+"\n"...)))

	options := p.forCommand()
	options.Demo = true // A demo does not ask GitHub.
	m := Start(options)
	defer m.Close()
	report, err := state.BugReport.Call(t.Context(), m, state.None{})
	p.must(err)
	for _, private := range []string{"zebra", "Zq7x", "ghp_", p.home, t.Name(), "~", ".claude"} {
		if strings.Contains(report, private) {
			t.Errorf("got %q in the report, want nothing of the user's:\n%s", private, report)
		}
	}
	for _, want := range []string{
		runtime.GOOS, "XDG_DATA_HOME", "1 request of history", "costs leave out 1 model", "fault settings", "cache.when_idle compact",
		"alerts.ntfy_url …", "cannot save a note (" + syscall.Errno(2).Error(), "main.run main.go:12",
	} {
		if !strings.Contains(strings.Join(strings.Fields(report), " "), want) {
			t.Errorf("want %q in the report, got:\n%s", want, report)
		}
	}
	t.Log(report)
}
