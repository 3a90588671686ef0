package machine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// A route sends one Op to the machine that its argument is about.
type route struct {
	op        string
	intercept func(*Source)
	// carries are the types of its argument and its result, which are part of the protocol.
	carries []reflect.Type
}

// routes is every Op that a user can have cross a link. Any other stays on its machine: above all
// those that answer a prompt, since Claude could run `pitwall serve` itself.
func routes() []route {
	ref := func(ref *state.SessionRef) *string { return &ref.Name }
	choice := func(choice *state.Choice) *string { return &choice.Session.Name }
	agent := func(agent *state.AgentRef) *string { return &agent.Session }
	itself := func(text *string) *string { return text }
	processes := func(ids *[]state.ProcessID) []state.ProcessID { return *ids }
	return []route{
		bySession(state.Detail, ref), bySession(state.ReviewTurns, ref), bySession(state.LastRecap, ref), bySession(state.Dismiss, ref),
		bySession(state.Compact, ref), bySession(state.Warm, ref), bySession(state.AllowAgents, ref), bySession(state.BlockAgents, ref),
		bySession(state.SetModel, choice), bySession(state.SetEffort, choice),
		bySession(state.Work, agent), bySession(state.StopAgent, agent),
		bySession(state.Models, itself), bySession(state.DismissDrift, itself),
		bySession(state.TurnCalls, func(turn *state.TurnRef) *string { return &turn.Session.Name }),
		bySession(state.Fill, func(draft *state.Draft) *string { return &draft.Session.Name }),
		bySession(state.Handoff, func(order *state.HandoffOrder) *string { return &order.Session.Name }),
		bySession(state.Explain, func(order *state.ExplainOrder) *string { return &order.Session.Name }),
		bySession(state.SetWhenIdle, func(order *state.IdleOrder) *string {
			if order.Session == nil {
				return new(string)
			}
			return &order.Session.Name
		}),

		byPath(state.CI, itself), byPath(state.StopDev, itself), byPath(state.DevOutput, itself),
		byPath(state.WatchCI, func(watching *state.Watching) *string { return &watching.Root }),
		byPath(state.StartDev, func(order *state.DevOrder) *string { return &order.Dir }),
		byPath(state.MemoryFor, func(project *state.MemoryProject) *string { return &project.Dir }),
		byPath(state.MemoryText, func(page *state.MemoryPage) *string { return &page.Dir }),

		byName(state.Survey), byName(state.Ports),
		byProcess(state.Keep, processes), byProcess(state.StopKeeping, processes),
		byProcess(state.Kill, func(order *state.KillOrder) []state.ProcessID { return order.Processes }),
		byProcess(state.AskKill, func(target *state.KillTarget) []state.ProcessID {
			if len(target.Processes) == 0 {
				return []state.ProcessID{{Machine: target.Machine}}
			}
			return target.Processes
		}),
	}
}

// servedOps are all that Serve performs.
var servedOps = sync.OnceValue(func() []string {
	ops := []string{string(state.Hold), string(state.HistorySince), string(state.FindTerminal)}
	for _, route := range routes() {
		ops = append(ops, route.op)
	}
	return ops
})

// routed makes a route. machineOf gives the machine that an argument is about, or nothing for this
// one, and may rewrite the argument in that machine's terms.
func routed[In, Out any](op state.Op[In, Out], machineOf func(context.Context, *Source, *In) (string, error)) route {
	carries := []reflect.Type{reflect.TypeFor[In](), reflect.TypeFor[Out]()}
	return route{op: string(op), carries: carries, intercept: func(s *Source) {
		engine.Intercept(s.host, op, func(ctx context.Context, in In, here func(In) (Out, error)) (out Out, err error) {
			switch machine, err := machineOf(ctx, s, &in); {
			case err != nil:
				return out, err
			case machine == "":
				return here(in)
			default:
				return callThere(ctx, s, machine, op, in)
			}
		})
	}}
}

func bySession[In, Out any](op state.Op[In, Out], name func(*In) *string) route {
	return routed(op, func(ctx context.Context, s *Source, in *In) (string, error) { return s.machineOfSession(ctx, name(in)) })
}

func byPath[In, Out any](op state.Op[In, Out], path func(*In) *string) route {
	return routed(op, func(_ context.Context, _ *Source, in *In) (string, error) {
		machine, bare := state.SplitMachine(*path(in))
		if whole, isPath := any(in).(*string); isPath { // A field is released with the others.
			*whole = bare
		}
		return machine, nil
	})
}

func byName[Out any](op state.Op[string, Out]) route {
	return routed(op, func(_ context.Context, _ *Source, name *string) (string, error) {
		machine := *name
		*name = ""
		return machine, nil
	})
}

func byProcess[In, Out any](op state.Op[In, Out], processes func(*In) []state.ProcessID) route {
	return routed(op, func(_ context.Context, _ *Source, in *In) (machine string, err error) {
		for i, id := range processes(in) {
			if i > 0 && id.Machine != machine {
				return "", errors.New("those processes are on different machines")
			}
			machine = id.Machine
		}
		return machine, nil
	})
}

// callThere performs an Op on another machine, and adopts its result.
func callThere[In, Out any](ctx context.Context, s *Source, machine string, op state.Op[In, Out], in In) (out Out, err error) {
	l, err := s.started(machine)
	if err != nil {
		return out, err
	}
	current, err := l.try(ctx)
	if err != nil {
		return out, err
	}
	if current.conn == nil {
		return out, fmt.Errorf("%s is out of reach: %w", machine, current.trouble)
	}
	if in, err = release(in, machine); err != nil {
		return out, err
	}
	raw, err := state.Op[In, json.RawMessage](op).Call(ctx, current.conn, in)
	if err == nil {
		out, err = adopt[Out](raw, l.origin(current.ahead))
	}
	if err != nil {
		return out, fmt.Errorf("on %s: %w", machine, err)
	}
	return out, nil
}

// machineOfSession finds the machine of the session that a name means, and leaves the name as that
// machine knows it. A name that starts with a machine's, as in "box:shop", is for that machine alone.
// Any other means a session here if it can, so no name is ever sent to a machine that it may not be about.
func (s *Source) machineOfSession(ctx context.Context, name *string) (machine string, err error) {
	if len(s.machines()) == 0 || *name == "" {
		return "", nil
	}
	if machine, rest := state.SplitMachine(*name); s.machines()[machine] != "" && strings.TrimSpace(rest) != "" {
		*name = rest
		return machine, nil
	}
	snap := s.host.Latest()
	if snap == nil {
		return "", nil
	}
	if live := snap.Session(*name); live != nil {
		return live.Machine, nil
	}
	if err := s.host.Do(func() { machine = s.seen[*name] }); err != nil {
		return "", err
	}
	fitting := slices.DeleteFunc(slices.Clone(snap.Sessions), func(one state.Session) bool { return one.Machine == "" || !session.Answers(&one, *name) })
	if machine == "" && len(fitting) == 0 {
		return "", nil
	}

	here, err := s.needs.Sessions.Resolve(ctx, state.SessionRef{Name: *name})
	isUnclearHere := slices.ContainsFunc(snap.Here().Sessions, func(one state.Session) bool { return session.Answers(&one, *name) })
	switch {
	case isUnclearHere, err == nil && here.Main.Session == *name:
		return "", nil
	case len(fitting) > 1:
		return "", fmt.Errorf("%q fits %s and %s; give more of the name", *name, words.SessionName(&fitting[0]), words.SessionName(&fitting[1]))
	case len(fitting) == 1:
		*name = fitting[0].ID
		return fitting[0].Machine, nil
	default:
		return machine, nil
	}
}
