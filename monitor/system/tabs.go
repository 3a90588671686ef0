package system

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/programs"
)

// A tabbedTerminal is one whose tabs and panes a command can select, on every OS. It gives what runs
// in a pane two variables: the pane's number, and the socket on which it takes that command.
type tabbedTerminal struct {
	processes        names
	program          string
	paneVar, sockVar string
	// arguments gives none for a socket that the command cannot use.
	arguments func(pane, socket string) []string
}

var tabbedTerminals = []tabbedTerminal{
	{
		// kitty has a socket only once its user has set allow_remote_control and listen_on.
		processes: names{"kitty"}, program: "kitty", paneVar: "KITTY_WINDOW_ID", sockVar: "KITTY_LISTEN_ON",
		arguments: func(pane, socket string) []string {
			if !strings.HasPrefix(socket, "unix:") {
				return nil
			}
			return []string{"@", "--to", socket, "focus-window", "--match", "id:" + pane}
		},
	},
	{
		// WezTerm's command takes the socket from the variable.
		processes: names{"wezterm*"}, program: "wezterm", paneVar: "WEZTERM_PANE", sockVar: "WEZTERM_UNIX_SOCKET",
		arguments: func(pane, _ string) []string {
			return []string{"cli", "--no-auto-start", "activate-pane", "--pane-id", pane}
		},
	},
}

// selectTerminalPane has the terminal show the pane that chain begins in, if it is one that can. The
// variables alone prove nothing: an editor that was started from a pane passes them on.
func selectTerminalPane(ctx context.Context, chain []*process) {
	host := hostOf(chain)
	if host == nil {
		return
	}
	at := slices.IndexFunc(tabbedTerminals, func(t tabbedTerminal) bool { return t.processes.has(host) })
	if at < 0 {
		return
	}
	terminal := tabbedTerminals[at]
	variables := Variables(chain[0].PID, terminal.paneVar, terminal.sockVar)
	pane, socket := variables[terminal.paneVar], variables[terminal.sockVar]
	arguments := terminal.arguments(pane, socket)
	if pane == "" || strings.Trim(pane, "0123456789") != "" || socket == "" || arguments == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	cmd := programs.Command(ctx, terminal.programOf(host), arguments...)
	cmd.Env = append(cmd.Env, terminal.sockVar+"="+socket)
	_ = cmd.Run() // If the terminal refuses, its window still comes forward.
}

// programOf prefers the command beside the running terminal, which on a Mac is seldom on PATH.
func (t tabbedTerminal) programOf(running *process) string {
	if executable := running.executable(); filepath.IsAbs(executable) {
		if beside, err := exec.LookPath(filepath.Join(filepath.Dir(executable), t.program)); err == nil {
			return beside
		}
	}
	return t.program
}
