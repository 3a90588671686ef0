package system

import (
	"context"
	"errors"
	"slices"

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
	engine.Handle(s.host, state.Ports, s.ports)
	engine.Handle(s.host, state.AskKill, s.askKill)
	engine.Handle(s.host, state.Kill, s.kill)
}

// ports looks for all the leaks only if its rows contradict a Snapshot, since that takes half as long again.
func (s *Source) ports(ctx context.Context, _ state.None) ([]state.Listener, error) {
	number := s.scans.Add(1)
	scan, err := s.scan(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := scan.Listeners()
	if snap := s.host.Latest(); err != nil || snap == nil || Agree(rows, snap.System.Leaks) {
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

func (s *Source) survey(ctx context.Context, _ state.None) (machine state.Machine, err error) {
	scan, err := s.sharedScan(ctx)
	if err != nil {
		return machine, err
	}
	if machine.Memory, err = ReadRAM(ctx); err != nil {
		return machine, err
	}
	machine.Celsius = Celsius(ctx)
	machine.Sessions = scan.Sessions()
	machine.Leaks, machine.InUse = scan.Leftovers()
	machine.Biggest = scan.Biggest(biggestShown)
	machine.Listeners, err = scan.Listeners()
	return machine, err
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
	s.mu.Lock()
	s.kept = slices.DeleteFunc(append(s.kept, ids...), func(id state.ProcessID) bool { return !Runs(id) })
	s.needs.Paths.Remember(keptNote, s.kept)
	s.mu.Unlock()
	s.host.Post(s.rescan)
	return state.None{}, nil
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
