package system

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	keptNote     = "kept"
	biggestShown = 8
)

func (s *Source) handleOps() {
	engine.Handle(s.host, state.Survey, s.survey)
	engine.Handle(s.host, state.Keep, s.keep)
	engine.Handle(s.host, state.StopKeeping, s.stopKeeping)
	engine.Handle(s.host, state.Ports, s.ports)
	engine.Handle(s.host, state.AskKill, s.askKill)
	engine.Handle(s.host, state.Kill, s.kill)
	engine.Handle(s.host, state.FindTerminal, s.findTerminal)
}

// ports looks for all the leaks only if its rows contradict a Snapshot, since that takes half as long again.
func (s *Source) ports(ctx context.Context, _ string) ([]state.Listener, error) {
	number := s.scans.Add(1)
	scan, err := s.scan(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := scan.Listeners()
	if snap := s.host.Latest(); err != nil || snap == nil || Agree(rows, snap.Here().System.Leaks) {
		return rows, err
	}
	return rows, s.share(ctx, scan, number)
}

func (s *Source) askKill(ctx context.Context, target state.KillTarget) (state.KillQuestion, error) {
	scan, err := s.scan(ctx)
	if err != nil {
		return state.KillQuestion{}, err
	}
	return scan.Ask(target)
}

// survey reads the machine once for a command, and so has to wait for a second reading of the CPU.
func (s *Source) survey(ctx context.Context, _ string) (state.Machine, error) {
	machine, first, err := s.readMachine(ctx)
	if err != nil {
		return machine, err
	}
	second, err := s.readCPUAgain(ctx, first)
	if err != nil {
		return machine, err
	}
	return withCPU(machine, first, second), nil
}

// readMachine gives all of the machine but the sessions' CPU, for which it gives one reading.
func (s *Source) readMachine(ctx context.Context) (machine state.Machine, cpu *cpuReading, err error) {
	scan, err := s.sharedScan(ctx)
	if err != nil {
		return machine, nil, err
	}
	cpu = scan.readCPU()
	if machine.Memory, err = ReadRAM(ctx); err != nil {
		return machine, nil, err
	}
	machine.Celsius = Celsius(ctx)
	machine.Sessions = scan.Sessions()
	machine.Leaks, machine.InUse = scan.Leftovers()
	machine.Kept = scan.KeptLeftovers()
	machine.Biggest = scan.Biggest(biggestShown)
	machine.Listeners, err = scan.Listeners()
	return machine, cpu, err
}

// readCPUAgain takes the reading that follows a first one, as soon as that is worth doing.
func (s *Source) readCPUAgain(ctx context.Context, first *cpuReading) (*cpuReading, error) {
	if len(first.sessions) == 0 {
		return first, nil
	}
	select {
	case <-time.After(time.Until(first.at.Add(shortestCPUSample))):
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	scan, err := s.scan(ctx)
	if err != nil {
		return nil, err
	}
	return scan.readCPU(), nil
}

func (s *Source) kill(ctx context.Context, order state.KillOrder) (state.KillResult, error) {
	scan, err := s.scan(ctx)
	if err != nil {
		return state.KillResult{}, err
	}
	result, err := scan.Kill(order)
	outlivedTerm := !order.Force && result.Next != nil && result.Next.Order.Force
	if outlivedTerm {
		s.mu.Lock()
		s.survivors = result.Next.Order.Processes
		s.termAt = s.host.Now()
		s.mu.Unlock()
	}
	s.host.Post(s.rescan)
	return result, err
}

func (s *Source) keep(_ context.Context, ids []state.ProcessID) (state.None, error) {
	s.changeKept(func(kept []state.ProcessID) []state.ProcessID { return append(kept, ids...) })
	return state.None{}, nil
}

func (s *Source) stopKeeping(_ context.Context, ids []state.ProcessID) (state.None, error) {
	s.changeKept(func(kept []state.ProcessID) []state.ProcessID {
		return slices.DeleteFunc(kept, func(id state.ProcessID) bool { return slices.Contains(ids, id) })
	})
	return state.None{}, nil
}

// changeKept saves a change to what is kept, less what has ended, and looks for leaks again.
func (s *Source) changeKept(change func([]state.ProcessID) []state.ProcessID) {
	s.mu.Lock()
	s.kept = slices.DeleteFunc(change(s.kept), func(id state.ProcessID) bool { return !Runs(id) })
	s.needs.Paths.Remember(keptNote, s.kept)
	s.mu.Unlock()
	s.host.Post(s.rescan)
}

// Raise brings a session's terminal forward, or says where to look. The owner may not call it.
func (s *Source) Raise(ctx context.Context, found *state.Session) (whereabouts string, err error) {
	switch {
	case found.State == state.Ended:
		return "", errors.New(sessionEndedText(found))
	case s.needs.Demo:
		return showInDemo, nil
	case pidOf(found) == 0:
		return whereToLook(found, "", ""), nil
	default:
		return Show(ctx, found)
	}
}
