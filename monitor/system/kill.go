package system

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// grace is how long a process has to end after a signal.
const grace = 3 * time.Second

// Kill signals the processes of the order and no others, waits for them, and reports what came of
// it. If there is now a concern that the order has not accepted, it signals nothing and gives the
// question to ask.
func (s *Scan) Kill(order state.KillOrder) (result state.KillResult, err error) {
	all, err := s.offered(order.Processes)
	if err != nil {
		return result, err
	}
	if len(all) == 0 {
		return state.KillResult{Text: alreadyEnded, Done: true}, nil
	}
	question := s.question(all)
	if slices.ContainsFunc(question.Concerns, func(concern state.Concern) bool { return !order.Accepts(concern) }) {
		return state.KillResult{Text: nothingKilled(question.Concerns), Question: &question}, nil
	}
	// A process cannot be read once it has ended.
	dead := killed{
		all: all, subject: subjectName(all[0].label(), len(all)),
		ports: portsIn(s.network().sockets).of(all...), commands: commandsOf(all),
	}
	survivors, err := end(s.ctx, all, order.Force)
	if err != nil {
		return result, err
	}
	if len(survivors) > 0 {
		text := survivedText(subjectName(survivors[0].label(), len(survivors)), len(survivors), order.Force)
		return state.KillResult{Text: text, Survivors: identities(survivors)}, nil
	}
	return s.aftermath(dead)
}

// end signals the processes, and returns those that outlive the grace. TERM goes to the roots first,
// so that a server can stop its workers in its own order. Any other process gets it once all above
// it have ended, or when the roots have had their grace.
func end(ctx context.Context, all []*process, force bool) (survivors []*process, err error) {
	survivors = slices.Clone(all)
	signalled := map[*process]bool{}
	var lastSignal time.Time
	for rootsUntil := time.Now().Add(grace); ; {
		survivors = slices.DeleteFunc(survivors, func(p *process) bool { return !Runs(p.ProcessID) })
		rootsOnly := !force && time.Now().Before(rootsUntil)
		for _, p := range oldestFirst(survivors) {
			waits := rootsOnly && slices.ContainsFunc(survivors, p.parent.under)
			if !waits && !signalled[p] {
				err = errors.Join(err, p.signal(force))
				signalled[p] = true
				lastSignal = time.Now()
			}
		}
		allSignalled := !slices.ContainsFunc(survivors, func(p *process) bool { return !signalled[p] })
		switch {
		case err != nil || len(survivors) == 0:
			return nil, err
		case allSignalled && time.Since(lastSignal) >= grace:
			return survivors, nil
		}
		select {
		case <-ctx.Done():
			return survivors, ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// signal checks who holds the pid after taking a handle on it. On Linux and Windows the handle
// keeps naming that process, so the signal cannot reach a later holder.
func (p *process) signal(force bool) error {
	handle, err := os.FindProcess(p.PID)
	if err == nil {
		defer handle.Release() //nolint:errcheck // Nothing is left to do about it.
		switch {
		case !Runs(p.ProcessID):
		case force || runtime.GOOS == "windows":
			err = handle.Kill()
		default:
			err = handle.Signal(syscall.SIGTERM)
		}
	}
	if err != nil && Runs(p.ProcessID) {
		return fmt.Errorf("cannot signal %s: %w", withPID(p.label(), p.PID), err)
	}
	return nil
}

// await asks done until it says yes or the time is up. It fails only if ctx ends.
func await(ctx context.Context, limit, every time.Duration, done func() bool) error {
	for deadline := time.Now().Add(limit); !done() && time.Now().Before(deadline); {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(every):
		}
	}
	return nil
}

// EndTree ends a process that Pitwall started and all its descendants: TERM, and KILL for those
// that outlive the grace. It refuses a process that does not descend from this one.
func EndTree(ctx context.Context, pid int) error {
	t, err := readTable()
	if err != nil {
		return err
	}
	top := t.byPID[pid]
	if top == nil {
		return nil
	}
	if !top.parent.under(t.byPID[os.Getpid()]) {
		return fmt.Errorf("process %d was not started by Pitwall", pid)
	}
	// A browser that a dev server opened is the user's by now.
	survivors, err := end(ctx, top.tree(func(p *process) bool { return !p.isHost() }), false)
	if len(survivors) > 0 {
		survivors, err = end(context.WithoutCancel(ctx), survivors, true)
	}
	if err == nil && len(survivors) > 0 {
		err = fmt.Errorf("%s will not end", withPID(survivors[0].label(), survivors[0].PID))
	}
	return err
}
