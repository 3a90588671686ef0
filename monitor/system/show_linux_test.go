package system

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// commands puts scripts in place of the desktop's programs. Each logs its arguments, and the result gives that log.
func (b *bench) commands(scripts map[string]string) (log func() string) {
	bin := b.TempDir()
	for name, script := range scripts {
		b.must(os.WriteFile(filepath.Join(bin, name), fmt.Appendf(nil, "#!/bin/sh\necho %s \"$@\" >>%q\n%s\n", name, bin+"/log", script), 0o700))
	}
	b.Setenv("PATH", bin)
	for _, name := range []string{"DISPLAY", "SWAYSOCK", "HYPRLAND_INSTANCE_SIGNATURE"} {
		b.Setenv(name, "")
	}
	return func() string {
		text, _ := os.ReadFile(bin + "/log")
		return string(text)
	}
}

// inTerminal starts a session under a shell with a terminal's name, and gives that terminal's pid.
func (b *bench) inTerminal(terminal string, variables ...string) (*state.Session, int) {
	// The shell is a copy in a folder of its own, since a real kitty may lie beside /bin/sh.
	pid := b.run("mkdir bin; cp /bin/sh bin; ln -s bin/sh "+terminal+"; exec "+terminal+" -c 'node session; :'", variables...)
	id, _ := b.started("session")
	return &state.Session{PID: &id.PID, Title: "cart tax", Project: "shop"}, pid
}

func TestShowSelectsThePaneOfKittyAndWezTerm(t *testing.T) {
	kitty := []string{"KITTY_WINDOW_ID=7", "KITTY_LISTEN_ON=unix:/tmp/k"}
	for name, c := range map[string]struct {
		terminal  string
		variables []string
		want      string
	}{
		"kitty":                   {"kitty", kitty, "kitty @ --to unix:/tmp/k focus-window --match id:7\n"},
		"kitty with no socket":    {"kitty", kitty[:1], ""},
		"a pane with no number":   {"kitty", []string{"KITTY_WINDOW_ID=1 or all", kitty[1]}, ""},
		"a terminal kitty opened": {"foot", kitty, ""},
		"WezTerm": {
			"wezterm-gui", []string{"WEZTERM_PANE=0", "WEZTERM_UNIX_SOCKET=/tmp/w"},
			"wezterm cli --no-auto-start activate-pane --pane-id 0\n/tmp/w\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			session, _ := b.inTerminal(c.terminal, c.variables...)
			log := b.commands(map[string]string{"kitty": "", "wezterm": `echo "$WEZTERM_UNIX_SOCKET" >>"${0%/*}/log"`})
			if _, err := Show(t.Context(), session); err != nil || log() != c.want {
				t.Errorf("got the commands %q and the error %v, want %q", log(), err, c.want)
			}
		})
	}
}

func TestShowAndOpenAskSwayAndHyprland(t *testing.T) {
	const (
		tree = `echo '{"id":1,"nodes":[{"id":2,"nodes":[{"id":3,"pid":1,"name":"cart tax"}],
			"floating_nodes":[{"id":4,"pid":%[1]d,"name":"cart tax"},{"id":5,"pid":%[1]d,"name":"mail"}]}]}'`
		clients = `[ "$1" = -j ] && echo '[{"address":"0x1a","mapped":false,"pid":%[1]d,"title":"cart tax"},
			{"address":"0x2b","mapped":true,"pid":%[1]d,"title":"cart tax"}]' && exit; `
		legacy = "hyprctl -j clients\nhyprctl dispatch focuswindow address:0x2b\n"
	)
	for name, c := range map[string]struct{ variable, program, script, want string }{
		"sway":     {"SWAYSOCK", "swaymsg", tree, "swaymsg --raw --type get_tree\nswaymsg [con_id=4] focus\n"},
		"Hyprland": {"HYPRLAND_INSTANCE_SIGNATURE", "hyprctl", clients + "echo ok", legacy},
		"Hyprland in Lua": {
			"HYPRLAND_INSTANCE_SIGNATURE", "hyprctl", clients + `case $2 in hl.*) echo ok ;; *) echo error ;; esac`,
			legacy + `hyprctl dispatch hl.dsp.focus({ window = "address:0x2b" })` + "\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			session, terminal := b.inTerminal("foot")
			log := b.commands(map[string]string{c.program: fmt.Sprintf(c.script, terminal)})
			t.Setenv(c.variable, "set")
			said, err := Show(t.Context(), session)
			RaiseWindowOf(t.Context(), terminal)
			if said != "" || err != nil || log() != c.want+c.want {
				t.Errorf("got %q, the error %v and the commands %q, want only %q twice", said, err, log(), c.want)
			}
		})
	}
}
