package system

import (
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// How long to watch for a restart: briefly for a service manager's, and longer while a script or
// program that ran the process lives on, since those often pause first.
const (
	briefWatch = 300 * time.Millisecond
	longWatch  = 2500 * time.Millisecond
)

// killed is what was known of some processes before they ended.
type killed struct {
	all      []*process
	subject  string
	ports    []int
	commands []string
}

func commandsOf(all []*process) (commands []string) {
	for _, p := range all {
		commands = append(commands, p.name+" "+strings.Join(p.args(), " "))
	}
	return commands
}

// aftermath finds out whether the ports are really free, and whether anything restarted the dead.
func (s *Scan) aftermath(dead killed) (result state.KillResult, err error) {
	var now *Scan
	var holders []state.Listener
	var restarted []*process
	var scanErr error
	began := time.Now()
	err = await(s.ctx, longWatch, briefWatch/2, func() bool {
		now, scanErr = s.Scan(s.ctx)
		if scanErr != nil {
			return true
		}
		holders, scanErr = now.holders(dead.ports)
		if scanErr != nil {
			return true
		}
		restarted = s.restarted(now, dead, holders)
		settled := time.Since(began) >= briefWatch && !slices.ContainsFunc(dead.all, s.maySupervise)
		return settled || len(restarted) > 0
	})
	if err != nil {
		return result, err
	}
	if scanErr != nil {
		return result, scanErr
	}
	result = state.KillResult{Text: endedText(dead.subject, dead.ports, holders), Done: len(holders) == 0 && len(restarted) == 0}
	if len(restarted) > 0 {
		supervisor := restarted[0]
		refusal := now.refusal(supervisor)
		result.Text = restartedText(dead.subject, dead.ports, withPID(supervisor.label(), supervisor.PID), refusal)
		if refusal == "" {
			if err := now.awaitListener(dead.ports); err != nil {
				return result, err
			}
			next := now.question(restarted, state.KillOrder{Supervisor: true}, result.Text)
			result.Next = &next
		}
	}
	return result, nil
}

// awaitListener gives a restarted server the time to open one of its ports again. Before it has,
// neither the question about its supervisor nor the result of that kill could name the port.
func (s *Scan) awaitListener(ports []int) error {
	if len(ports) == 0 {
		return nil
	}
	return await(s.ctx, longWatch, briefWatch/2, func() bool {
		holders, err := s.holders(ports)
		return err != nil || len(holders) > 0
	})
}

// holders lists who listens on these ports.
func (s *Scan) holders(ports []int) ([]state.Listener, error) {
	if len(ports) == 0 {
		return nil, nil
	}
	all, err := readSockets(s.ctx, s.all, tcpListeners)
	if err != nil {
		return nil, portsError(err)
	}
	rows := s.listenerRows(all, func(*process) bool { return true }, true)
	return slices.DeleteFunc(rows, func(row state.Listener) bool { return !slices.Contains(ports, row.Port) }), nil
}

// maySupervise reports whether something that ran p still lives and could run it again.
func (s *Scan) maySupervise(p *process) bool {
	for above := range p.parent.lineage() {
		if above.isPrompt() || above.isHost() || above.isClaude() || s.refusal(above) != "" {
			return false
		}
		if Runs(above.ProcessID) {
			return true
		}
	}
	return false
}

// restarted finds a new process that has one of the ports or commands of the dead, under a process
// that was above them. It lists that supervisor, and then the new branch.
func (s *Scan) restarted(now *Scan, dead killed, holders []state.Listener) []*process {
	for _, p := range now.all {
		if s.find(p.ProcessID) != nil {
			continue
		}
		holds := slices.ContainsFunc(holders, func(row state.Listener) bool { return row.ProcessID == p.ProcessID })
		if !holds && !slices.Contains(dead.commands, commandsOf([]*process{p})[0]) {
			continue
		}
		for p.parent != nil && s.find(p.parent.ProcessID) == nil {
			p = p.parent
		}
		if p.parent == nil {
			continue
		}
		supervisor := s.find(p.parent.ProcessID)
		if slices.ContainsFunc(dead.all, func(one *process) bool { return one.under(supervisor) }) {
			return append([]*process{p.parent}, p.tree(func(child *process) bool { return !child.isHost() && now.refusal(child) == "" })...)
		}
	}
	return nil
}

// endedText says that processes have ended, and who holds their ports now.
func endedText(subject string, ports []int, holders []state.Listener) string {
	text := "Ended " + subject + "."
	free := slices.Clone(ports)
	for _, holder := range holders {
		if at := slices.Index(free, holder.Port); at >= 0 {
			free = slices.Delete(free, at, at+1)
			text += " " + words.Ports([]int{holder.Port}) + " is still held by " + holderName(holder.Process) + "."
		}
	}
	if len(free) > 0 {
		text += " " + words.Ports(free) + " " + isOrAre(len(free)) + " free."
	}
	return text
}

// restartedText says that a supervisor undid a kill.
func restartedText(subject string, ports []int, supervisor, refusal string) string {
	text := "Ended " + subject + ", but " + supervisor + " started it again"
	if len(ports) > 0 {
		text += ", so " + words.Ports(ports) + " " + isOrAre(len(ports)) + " not free"
	}
	if refusal != "" {
		return text + ". Stop it there: Pitwall " + refusalText(supervisor, refusal) + "."
	}
	return text + "."
}
