package system

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// Ask words the question for a target as it is now, or says why it cannot be killed.
func (s *Scan) Ask(target state.KillTarget) (state.KillQuestion, error) {
	all, err := s.resolve(target)
	if err != nil {
		return state.KillQuestion{}, err
	}
	// Postgres does not shut down while a worker of its own still serves a client.
	if !slices.Equal(identities(all), s.Survivors) {
		all = append(all, s.workersOf(all)...)
	}
	return s.question(all), nil
}

func (s *Scan) question(all []*process) (question state.KillQuestion) {
	ports := portsIn(s.network().sockets)
	rows := make([]state.Process, len(all))
	for i, p := range all {
		rows[i] = s.describe(p)
		if rows[i].Claude {
			delete(ports, p.PID) // A session is no server, although it may listen.
		}
		question.Lines = append(question.Lines, killLine(rows[i], ports.of(p)))
	}
	question.Processes = identities(all)
	question.Concerns = s.concerns(all)
	question.Text = killQuestion(rows, ports.of(all...))
	question.Warning = killWarning(question.Concerns)
	if slices.Equal(question.Processes, s.Survivors) {
		question.Survived = survivedText(subjectName(rows[0].Name, len(rows)), len(rows), false)
	}
	return question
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
			return nil, errors.New(notKilled(withPID(p.label(), p.PID), refusal))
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
			err = errors.New(notKilled(holderName(row.Process)+" on "+words.Ports([]int{port}), row.Refusal))
		}
	}
	if len(all) > 0 {
		return all, nil
	}
	return nil, err
}
