package monitor

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/bridge"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func (p *pit) connect() string {
	p.t.Helper()
	said, err := state.Connect.Call(p.t.Context(), p, state.ConnectOrder{Level: state.ConnectMod})
	p.must(err)
	return said
}

func (p *pit) guardOn(name string) string {
	p.t.Helper()
	said, err := state.Guard.Call(p.t.Context(), p, state.GuardChange{Name: name, On: true})
	p.must(err)
	return said
}

// wantGuards checks which guards the installed mod has.
func (p *pit) wantGuards(when, want string) {
	p.t.Helper()
	if got := strings.Join(bridge.GuardsOn([]string{p.account}), " "); got != want {
		p.t.Errorf("%s the mod has the guards %q, want %q", when, got, want)
	}
}

// commandStatus is `pitwall status` with no tray, on those paths.
func (p *pit) commandStatus(paths config.Paths) *state.Snapshot {
	p.t.Helper()
	command := Start(Options{Paths: paths, Home: p.home, Now: p.clock})
	defer command.Close()
	snap, err := state.Status.Call(p.t.Context(), command, state.None{})
	p.must(err)
	return snap
}

func TestOnlyTheUsersOwnSwitchTurnsAGuardOff(t *testing.T) {
	p := newPit(t)
	p.connect()
	p.guardOn("secrets")
	p.guardOn("dashes")
	save := func(text string) func() {
		return func() { p.must(os.WriteFile(p.Paths.Config, []byte(text), 0o600)) }
	}
	for _, step := range []struct {
		name   string
		happen func()
	}{
		{"emptied", save("")},
		{"written with a typo", save("[guards]\nsecrets = ture\n")},
		{"written with a typo beside a false", save("[guards]\nsecrets = false\nbnad = true\n")},
		{"cut short", save("[general]\ntheme = 'dark'\n[guards]\n")},
		{"deleted", func() { p.must(os.Remove(p.Paths.Config)) }},
		{"deleted with Pitwall's folder", func() {
			p.Close()
			p.must(os.RemoveAll(filepath.Dir(p.Paths.Config)))
			p.start()
		}},
	} {
		step.happen()
		p.pass(2 * settings.Rediscover)
		p.commandStatus(p.Paths)
		p.wantGuards("with config.toml "+step.name, "secrets dashes")
		if p.setting("guards.secrets") != "true" {
			t.Errorf("with config.toml %s, Settings shows the guard as off", step.name)
		}
	}

	save("guards = { secrets = false }\n")()
	p.commandStatus(p.Paths)
	p.wantGuards("after an edit to false", "dashes")
}

func TestTheModFollowsTheSettingsThatConnectedIt(t *testing.T) {
	p := newPit(t)
	p.connect()
	p.guardOn("secrets")
	other := config.Paths{Config: filepath.Join(p.home, "elsewhere", "config.toml"), Data: p.Paths.Data}
	p.commandStatus(other)
	p.wantGuards("after a command with other, missing settings", "secrets")

	p.must(config.WriteFile(other.Config, []byte("[guards]\nsecrets = false\nband = true\n")))
	trouble := p.commandStatus(other).Accounts[0].Connection.Trouble
	p.wantGuards("after a command with other settings", "secrets")
	if want := "takes its settings from"; !strings.Contains(trouble, want) {
		t.Errorf("the command's trouble is %q, want %q", trouble, want)
	}
	if trouble := p.status().Accounts[0].Connection.Trouble; trouble != "" {
		t.Errorf("the tray's trouble is %q, want none", trouble)
	}
}

func TestSessionsThatCannotTakeAGuardAreNamed(t *testing.T) {
	p := newPit(t)
	p.connect()
	for project, status := range map[string]string{"current": "busy", "older": "busy", "resting": "idle", "bare": "busy"} {
		r := p.racer(project)
		r.Prompt("carry on")
		r.is(status)
		if project != "bare" {
			p.must(bridge.In(p.Paths).Tell(bridge.Report{Session: r.Session, Transcript: r.Path(), FollowsGuards: project == "current"}))
			p.must(os.Chtimes(p.Paths.File("bridge/reports/"+r.Session+".json"), p.clock(), p.clock()))
		}
	}
	for _, s := range p.pass(time.Minute).Sessions {
		if s.Link.Unprotected != "" {
			t.Errorf("with no guard on, %s is unprotected (%s)", s.Project, s.Link.Unprotected)
		}
	}

	said := p.guardOn("secrets")
	want := map[string]state.Unprotected{"older": state.UntilTurnEnds, "bare": state.ModNotLoaded}
	for _, s := range p.status().Sessions {
		if s.Link.Unprotected != want[s.Project] || strings.Contains(said, s.ID[:8]) != (want[s.Project] != "") {
			t.Errorf("%s is unprotected: %q, want %q; the command said:\n%s", s.Project, s.Link.Unprotected, want[s.Project], said)
		}
	}
	if !strings.Contains(said, "unprotected until its turn ends") {
		t.Errorf("the command said %q, want the reason", said)
	}
}

func TestReportsStayBoundedWithNoTray(t *testing.T) {
	p := newPit(t)
	p.Close()
	p.now = time.Now()
	reports := p.Paths.File("bridge/reports")
	p.must(os.MkdirAll(reports, 0o700))
	const sessions = 600
	for i := range sessions {
		at := p.now.Add(time.Duration(i-sessions) * time.Second).UTC().Format(time.RFC3339)
		report := fmt.Sprintf(`{"session": "s%d", "transcript": %q, "responded_at": %q, "limits": [{"window": "five_hour", "used_percent": %d}]}`,
			i, filepath.Join(p.account, "projects", "p", "s.jsonl"), at, i/10)
		p.must(os.WriteFile(filepath.Join(reports, fmt.Sprintf("s%d.json", i)), []byte(report), 0o600))
	}
	p.commandStatus(p.Paths)
	if left, _ := os.ReadDir(reports); len(left) > sessions/2 {
		t.Errorf("a command leaves %d of %d reports, want a bounded number", len(left), sessions)
	}

	p.must(os.RemoveAll(reports))
	if limits := p.commandStatus(p.Paths).Limits; len(limits) != 1 || limits[0].UsedPercent != 59 {
		t.Errorf("without the reports the limits are %+v, want the ledger's 59%%", limits)
	}
}

func TestAReadingDatedAheadNeverHidesALaterOne(t *testing.T) {
	p := newPit(t)
	r := p.racer("shop")
	r.turn()
	resets := p.clock().Add(3 * time.Hour)
	r.read(10, resets)
	wantUsed := func(when string, snap *state.Snapshot, want float64) {
		t.Helper()
		if len(snap.Limits) != 1 || snap.Limits[0].UsedPercent != want {
			t.Errorf("%s the limits are %+v, want %v%%", when, snap.Limits, want)
		}
	}
	wantUsed("with the clock set back", p.pass(-time.Hour), 10)
	p.pass(time.Minute)
	r.read(92, resets)
	wantUsed("after the next reading", p.status(), 92)
	wantUsed("once the clock has caught up", p.pass(90*time.Minute), 92)
	wantUsed("for a command", p.commandStatus(p.Paths), 92)
}
