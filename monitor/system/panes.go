package system

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/programs"
)

// detachedPane gives the origin of p if it is a pane that a session opened in a multiplexer and
// that no terminal shows, as after `tmux new -d`.
func (s *Scan) detachedPane(p *process) (from origin, isDetached bool) {
	server := p.parent
	if server == nil || !p.leadsTerminal() || !multiplexers.has(server) || s.fixedRefusal(p) != "" {
		return from, false
	}
	if mark := p.marked(); mark.session != "" {
		from = s.judge(p, mark)
	} else if mark.wiped && server.marked().session != "" {
		from = s.judge(p, server.marked())
	}
	if !tmuxServers.has(server) {
		isDetached = from.ended && s.isDetached(server)
	} else if from.ended || len(s.transcriptsFor(p)) > 0 {
		isDetached = slices.Contains(s.unseenPanes(server), p.PID)
	}
	if !isDetached {
		return origin{}, false
	}
	// A pane has the variables of whoever started the server, who need not be who opened the pane.
	if likely := s.likelyOrigin(p); likely.session != "" && likely.session != from.session {
		from = likely
	}
	from.detached = true
	return from, from.session != ""
}

// unseenPanes asks a tmux server for the pids of the panes whose session no terminal has ever been
// attached to. A session that the user has once looked at is the user's.
func (s *Scan) unseenPanes(server *process) []int {
	if pids, asked := s.panes[server]; asked {
		return pids
	}
	s.panes[server] = nil
	socket := s.tmuxSocket(server)
	if socket == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(s.ctx, 5*time.Second)
	defer cancel()
	cmd := programs.Command(ctx, "tmux", "-S", socket, "list-panes", "-a", "-F", "#{pane_pid} #{session_last_attached}")
	cmd.WaitDelay = time.Second // The server holds the other end of the output.
	out, _ := cmd.Output()      // With no answer, every pane is taken for the user's.
	for line := range strings.Lines(string(out)) {
		digits, attached, _ := strings.Cut(strings.TrimSpace(line), " ")
		if pid, err := strconv.Atoi(digits); err == nil && strings.Trim(attached, "0") == "" {
			s.panes[server] = append(s.panes[server], pid)
		}
	}
	return s.panes[server]
}

func (s *Scan) tmuxSocket(server *process) string {
	for _, pane := range server.children {
		if mark := pane.marked(); mark.tmux == server.PID {
			return mark.tmuxSocket
		}
	}
	if paths := s.network().unixPaths(server); len(paths) > 0 {
		return paths[0]
	}
	return ""
}

// isDetached reports whether a multiplexer other than tmux listens and has no terminal attached.
// Screen keeps no connection to its terminal, and makes its socket executable instead.
func (s *Scan) isDetached(server *process) bool {
	paths := s.network().unixPaths(server)
	attached := slices.ContainsFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || info.Mode()&0o100 != 0
	})
	return len(paths) > 0 && !attached && !s.network().hasConnections(server)
}
