package machine

import (
	"context"
	"fmt"
	"path"
	"regexp"

	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func (s *Source) handleVisits() {
	engine.Intercept(s.host, state.Show, func(ctx context.Context, id string, here func(string) (string, error)) (string, error) {
		return s.show(ctx, id, func() (string, error) { return here(id) })
	})
	engine.Intercept(s.host, state.ShowNamed, func(ctx context.Context, ref state.SessionRef, here func(state.SessionRef) (string, error)) (string, error) {
		return s.show(ctx, ref.Name, func() (string, error) { return here(ref) })
	})
}

// show goes to a session. For one on another machine it raises the terminal here that is logged in
// there, or else gives the command that attaches to it.
func (s *Source) show(ctx context.Context, name string, here func() (string, error)) (whereabouts string, err error) {
	machine, err := s.machineOfSession(ctx, &name)
	if err != nil {
		return "", err
	}
	if machine == "" {
		return here()
	}
	terminal, err := callThere(ctx, s, machine, state.FindTerminal, state.SessionRef{Name: name})
	if err != nil {
		return "", err
	}
	found := &terminal.Session
	if found.Attention == state.Finished {
		if _, err := callThere(ctx, s, machine, state.Dismiss, state.SessionRef{Name: found.ID}); err != nil {
			return "", err
		}
	}
	if terminal.SSHPort != 0 && s.needs.RaiseSSH(ctx, terminal.SSHPort, found) {
		return "", nil
	}

	whereabouts = fmt.Sprintf("The session runs on %s, in %s.", machine, words.Path(bare(found.Cwd)))
	args, _ := s.machines()[machine].Args() // The settings have been checked.
	line := attachLine(terminal)
	if line == "" || len(args) == 0 {
		return whereabouts, nil
	}
	attach := prefix(args).inTerminal(line)
	if s.needs.Copy != nil && s.needs.Copy(attach) == nil {
		return whereabouts + " The command that attaches to it is on the clipboard: `" + attach + "`", nil
	}
	return whereabouts + " This attaches to it: `" + attach + "`", nil
}

func bare(marked string) string {
	_, unmarked := state.SplitMachine(marked)
	return unmarked
}

// attachLine is made here, of nothing from the far end but a pane's number and a plain path.
func attachLine(terminal state.Terminal) string {
	pane := regexp.MustCompile(`%\d+$`).FindString(terminal.Session.Tmux)
	switch {
	case pane == "" || !regexp.MustCompile(`^/[\w./-]+$`).MatchString(terminal.TmuxSocket):
		return ""
	case path.Base(terminal.TmuxSocket) == "default":
		return "tmux attach -t " + pane
	default:
		return "tmux -S " + terminal.TmuxSocket + " attach -t " + pane
	}
}
