package system

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// grace is how long a process has to end after a signal.
const grace = 3 * time.Second

// alreadyEnded is the result of killing what ended by itself in the meantime.
const alreadyEnded = "It had already ended."

// Kill signals the processes of the order and no others, waits for them, and reports what came of
// it. It also decides which question follows, if any:
//
//   - the same again, with nothing signalled, if there is a concern that the order has not accepted;
//   - whether to force the processes that outlived TERM;
//   - whether to end a supervisor that started them again.
func (s *Scan) Kill(order state.KillOrder) (state.KillResult, error) {
	all, err := s.offered(order.Processes)
	if err != nil {
		return state.KillResult{}, err
	}
	if len(all) == 0 {
		return state.KillResult{Text: alreadyEnded, Done: true}, nil
	}
	concerns := s.concerns(all)
	if slices.ContainsFunc(concerns, func(concern state.Concern) bool { return !order.Accepts(concern) }) {
		again := s.question(all, order, "Nothing was killed, because something has changed since you were asked.")
		text := "Nothing was killed. " + strings.Join(concernTexts(concerns), " ")
		return state.KillResult{Text: text, Next: &again}, nil
	}
	// A process cannot be read once it has ended.
	dead := killed{
		all:      all,
		subject:  andMore(all[0].label(), len(all)),
		ports:    portsIn(s.network().sockets).of(all...),
		commands: commandsOf(all),
	}
	survivors, err := end(s.ctx, all, order.Force)
	switch {
	case err != nil:
		return state.KillResult{}, err
	case len(survivors) == 0:
		return s.aftermath(dead)
	case order.Force:
		return state.KillResult{Text: survivedText(survivors, "KILL")}, nil
	default:
		return s.offerForce(order, dead, identities(survivors))
	}
}

// offerForce asks about the survivors of an order's TERM. It scans again, because their clients may
// have changed during the wait.
func (s *Scan) offerForce(order state.KillOrder, dead killed, ids []state.ProcessID) (state.KillResult, error) {
	now, err := s.Scan(s.ctx)
	if err != nil {
		return state.KillResult{}, err
	}
	survivors, err := now.offered(ids)
	if err != nil {
		return state.KillResult{}, err
	}
	if len(survivors) == 0 {
		return s.aftermath(dead)
	}
	order.Force = true
	text := survivedText(survivors, "TERM")
	next := now.question(survivors, order, text)
	return state.KillResult{Text: text, Next: &next}, nil
}

// survivedText says that processes outlived a signal.
func survivedText(survivors []*process, signal string) string {
	subject := andMore(survivors[0].label(), len(survivors))
	return fmt.Sprintf("%s %s still running 3 s after %s.", subject, isOrAre(len(survivors)), signal)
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
