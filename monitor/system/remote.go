package system

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// findTerminal is the far half of going to a session on another machine.
func (s *Source) findTerminal(ctx context.Context, ref state.SessionRef) (terminal state.Terminal, err error) {
	found, _, err := s.needs.Sessions.Open(ctx, ref)
	switch {
	case err != nil:
		return terminal, err
	case found.State == state.Ended:
		return terminal, errors.New(sessionEndedText(found))
	}
	terminal.Session = *found
	inside, runs := lookup(pidOf(found))
	if !runs || s.needs.Demo {
		return terminal, nil
	}
	pid := inside.PID
	if found.Tmux != "" { // Its own variables are those of whichever login first started tmux.
		terminal.TmuxSocket = inside.marked().tmuxSocket
		pid, _ = selectPane(ctx, terminal.TmuxSocket, found.Tmux)
	}
	const variable = "SSH_CONNECTION" // It has the client's address and port, and then the server's.
	if ends := strings.Fields(Variables(pid, variable)[variable]); len(ends) == 4 {
		terminal.SSHPort, _ = strconv.Atoi(ends[1])
	}
	return terminal, nil
}

// RaiseSSH brings forward the terminal of the ssh that has connected from a port, and reports whether
// it could. A router or a jump host in between changes the port, and then none is found. The owner may not call it.
func (s *Source) RaiseSSH(ctx context.Context, port int, session *state.Session) bool {
	scan, err := s.scan(ctx)
	if err != nil {
		return false
	}
	for _, one := range scan.network().sockets {
		if one.listening || !one.isTCP() || int(one.local.Port()) != port {
			continue
		}
		at := slices.IndexFunc(one.pids, func(pid int) bool { return scan.byPID[pid] != nil && strings.EqualFold(scan.byPID[pid].name, "ssh") })
		if at >= 0 {
			whereabouts, err := Show(ctx, &state.Session{PID: &one.pids[at], Title: session.Title, Project: session.Project})
			return whereabouts == "" && err == nil
		}
	}
	return false
}
