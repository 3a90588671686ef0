package system

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// Ask gives the first question for a target as it is now, or says why it cannot be killed.
func (s *Scan) Ask(target state.KillTarget) (state.KillQuestion, error) {
	all, err := s.resolve(target)
	if err != nil {
		return state.KillQuestion{}, err
	}
	// The menu cannot ask, so it hands the survivors of its TERM to the window, which goes on from
	// there. A port or a pid, as the command line names them, always begins with TERM.
	if len(target.Processes) > 0 && slices.Equal(identities(all), s.Survivors) {
		return s.question(all, state.KillOrder{Force: true}, survivedText(all, "TERM")), nil
	}
	return s.question(all, state.KillOrder{}, ""), nil
}

// question asks about these processes. It fills in the processes and the concerns of the order,
// whose Force and Supervisor the caller has chosen.
func (s *Scan) question(all []*process, order state.KillOrder, reason string) state.KillQuestion {
	if !order.Force {
		// Postgres does not shut down while a worker of its own still serves a client.
		all = slices.Concat(all, s.workersOf(all))
	}
	order.Processes = identities(all)
	order.Accepted = s.concerns(all)
	question := state.KillQuestion{Step: stepOf(order), Reason: reason, Warning: warningText(order.Accepted), Order: order}

	ports := portsIn(s.network().sockets)
	for _, p := range all {
		row := s.describe(p)
		if row.Claude {
			delete(ports, p.PID) // A session is no server, although it may listen.
		}
		question.Lines = append(question.Lines, words.Join(withPID(row.Name, row.PID), words.Ports(ports.of(p)), row.Command))
	}
	if order.Force {
		question.Text = "Force it with KILL? Unsaved work is lost."
		question.Label = "Force kill"
	} else {
		first := words.Process(all[0].label(), ports.of(all...), all[0].cwd())
		question.Text = "Kill " + andMore(first, len(all)) + "?"
		question.Label = "Kill"
	}
	return question
}

func stepOf(order state.KillOrder) state.KillStep {
	switch {
	case order.Supervisor:
		return state.KillStepSupervisor
	case order.Force:
		return state.KillStepForce
	default:
		return state.KillStepTerm
	}
}

// warningText says what a kill would end beyond a leftover.
func warningText(concerns []state.Concern) string {
	warnings := concernTexts(concerns)
	if runtime.GOOS == "windows" {
		warnings = append(warnings, "Windows ends it at once, with no chance to save.")
	}
	return strings.Join(warnings, " ")
}

// resolve finds the processes that a target stands for and that may be offered.
func (s *Scan) resolve(target state.KillTarget) (all []*process, err error) {
	switch {
	case target.Port != 0:
		return s.onPort(target.Port)
	case target.PID != 0:
		p := s.byPID[target.PID]
		if p == nil {
			return nil, fmt.Errorf("no process has pid %d", target.PID)
		}
		target.Processes = []state.ProcessID{p.ProcessID}
	}
	if all, err = s.offered(target.Processes); err == nil && len(all) == 0 {
		err = errors.New("that process has already ended")
	}
	return all, err
}

// offered finds those of the processes that still run. It fails if any of them is refused.
func (s *Scan) offered(ids []state.ProcessID) (all []*process, err error) {
	for _, id := range ids {
		p := s.find(id)
		if p == nil || slices.Contains(all, p) {
			continue
		}
		if refusal := s.refusal(p); refusal != "" {
			return nil, errors.New(refusalText(withPID(p.label(), p.PID), refusal))
		}
		all = append(all, p)
	}
	return all, nil
}

func (s *Scan) onPort(port int) (all []*process, err error) {
	rows, err := s.Listeners()
	if err != nil {
		return nil, err
	}
	err = fmt.Errorf("nothing listens on :%d", port)
	for _, row := range rows {
		switch {
		case row.Port != port:
		case row.Refusal == "":
			all = append(all, s.byPID[row.PID])
		default:
			err = errors.New(refusalText(holderName(row.Process)+" on "+words.Ports([]int{port}), row.Refusal))
		}
	}
	if len(all) > 0 {
		return all, nil
	}
	return nil, err
}
