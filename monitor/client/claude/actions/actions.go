// Package actions acts on a session of Claude Code through its mod: Compact, Handoff, Explain and the rest.
package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/bridge"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/review"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// Needs is what the source is given.
type Needs struct {
	Settings *settings.Source
	Bridge   *bridge.Source
	Folder   bridge.Folder
	Sessions *session.Source
	Reviews  *review.Source
}

type source struct {
	Needs
	host *engine.Host
}

// NewSource answers the Ops that act on a session.
func NewSource(host *engine.Host, needs Needs) engine.OnlyOps {
	s := &source{Needs: needs, host: host}
	engine.Handle(host, state.Compact, s.compact)
	engine.Handle(host, state.SetModel, s.setModel)
	engine.Handle(host, state.SetEffort, s.setEffort)
	engine.Handle(host, state.Handoff, s.handoff)
	engine.Handle(host, state.Explain, s.explain)
	engine.Handle(host, state.Fill, s.fill)
	engine.Handle(host, state.StopAgent, s.stopAgent)
	engine.Handle(host, state.LastRecap, func(ctx context.Context, ref state.SessionRef) (state.Recap, error) {
		target, err := s.Sessions.Resolve(ctx, ref)
		if err != nil {
			return state.Recap{}, err
		}
		return s.Folder.LastRecap(target.Main.Session), nil
	})
	engine.Handle(host, state.AllowAgents, func(ctx context.Context, ref state.SessionRef) (string, error) {
		_, _, err := s.act(ctx, ref, bridge.Order{Kind: bridge.AllowAgents})
		return "Subagents are allowed in this session.", err
	})
	engine.Handle(host, state.BlockAgents, func(ctx context.Context, ref state.SessionRef) (string, error) {
		_, _, err := s.act(ctx, ref, bridge.Order{Kind: bridge.BlockAgents})
		return "Costly subagents are refused again.", err
	})
	return engine.OnlyOps{}
}

// reach finds a session, and says why it takes no orders if it does not.
func (s *source) reach(ctx context.Context, ref state.SessionRef) (_ *state.Session, unable string, err error) {
	live, _, err := s.Sessions.Open(ctx, ref)
	if err != nil {
		return nil, "", err
	}
	snap, err := s.Bridge.Fresh(ctx)
	if err != nil {
		return nil, "", err
	}
	connection := snap.Account(live.Account).Connection
	live = cmp.Or(snap.Session(live.ID), live)
	return live, words.CannotAct(live.Obstacle(connection), connection), nil
}

// connected is reach for an action that needs the mod.
func (s *source) connected(ctx context.Context, ref state.SessionRef) (*state.Session, error) {
	live, unable, err := s.reach(ctx, ref)
	if unable != "" {
		return nil, errors.New(unable)
	}
	return live, err
}

func (s *source) act(ctx context.Context, ref state.SessionRef, order bridge.Order) (*state.Session, bridge.Result, error) {
	live, err := s.connected(ctx, ref)
	if err != nil {
		return nil, bridge.Result{}, err
	}
	result, err := s.send(ctx, live, order)
	return live, result, err
}

func (s *source) send(ctx context.Context, live *state.Session, order bridge.Order) (bridge.Result, error) {
	return s.Folder.Send(ctx, live.ID, order, func() bool {
		snap, err := state.Status.Call(ctx, s.host.Backend(), state.None{})
		if err != nil {
			return false
		}
		// Clearing gives the same process another session.
		sameProcess := func(other state.Session) bool { return live.PID != nil && other.PID != nil && *other.PID == *live.PID }
		cleared := order.Kind == bridge.ClearAndFill && slices.ContainsFunc(snap.Sessions, sameProcess)
		return cleared || snap.Session(live.ID) != nil
	})
}

func (s *source) fill(ctx context.Context, draft state.Draft) (state.DraftResult, error) {
	live, err := s.connected(ctx, draft.Session)
	if err != nil {
		return state.DraftResult{}, err
	}
	order := bridge.Order{Kind: bridge.Fill, Text: redact.Plain(draft.Text), Replace: draft.Replace}
	if draft.Clear {
		if reason := words.CannotClear(live); reason != "" {
			return state.DraftResult{}, errors.New(reason)
		}
		order.Kind = bridge.ClearAndFill
	}
	result, err := s.send(ctx, live, order)
	return state.DraftResult{Occupied: result.Occupied}, err
}

func (s *source) stopAgent(ctx context.Context, ref state.AgentRef) (string, error) {
	live, err := s.connected(ctx, state.SessionRef{Name: ref.Session})
	if err != nil {
		return "", err
	}
	at := slices.IndexFunc(live.Agents, func(agent state.Agent) bool { return agent.ID == ref.Agent })
	if at < 0 {
		return "", fmt.Errorf("%s has no agent %q", words.SessionName(live), ref.Agent)
	}
	agent := live.Agents[at]
	if agent.State != state.AgentRunning {
		return "", errors.New("that agent has already ended")
	}
	if _, err := s.send(ctx, live, bridge.Order{Kind: bridge.StopAgent, Text: agent.ID}); err != nil {
		return "", err
	}
	return "Stopped " + words.QuotedAgent(agent) + ".", nil
}

func (s *source) compact(ctx context.Context, ref state.SessionRef) (string, error) {
	live, result, err := s.act(ctx, ref, bridge.Order{Kind: bridge.Compact})
	if err != nil {
		return "", err
	}
	if result.Queued {
		return words.SessionName(live) + " will be compacted when its turn ends.", nil
	}
	return "Compacted " + words.SessionName(live) + ".", nil
}

func (s *source) setEffort(ctx context.Context, choice state.Choice) (string, error) {
	effort := strings.ToLower(choice.Value)
	if !slices.Contains(state.Efforts, effort) {
		return "", fmt.Errorf("there is no effort called %q: choose from %s", choice.Value, strings.Join(state.Efforts, ", "))
	}
	_, _, err := s.act(ctx, choice.Session, bridge.Order{Kind: bridge.Effort, Text: effort})
	return "Effort is " + effort + " for this session, from its next request.", err
}

func (s *source) setModel(ctx context.Context, choice state.Choice) (string, error) {
	model, err := modelNamed(s.Settings.Prices(), choice.Value)
	if err != nil {
		return "", err
	}
	live, err := s.connected(ctx, choice.Session)
	if err != nil {
		return "", err
	}
	said := words.Model(model) + " answers in this session from its next request."
	models, _ := state.Models.Call(ctx, s.host.Backend(), live.ID) // Only the warning is lost.
	for _, offered := range models {
		if offered.ID == price.Canonical(model) && offered.SwitchUSD != nil {
			said += " That request writes the cache again, " + words.About(*offered.SwitchUSD) + "."
		}
	}
	_, err = s.send(ctx, live, bridge.Order{Kind: bridge.Model, Text: model})
	return said, err
}

// modelNamed takes a family, such as "opus", for its newest model, or the id of a model that has a
// price. A misspelt one would fail every request of the session.
func modelNamed(prices *price.List, name string) (string, error) {
	if family := strings.ToLower(name); slices.Contains(prices.Families, family) {
		return prices.Newest(family), nil
	}
	var ids []string
	for _, model := range prices.Offered() {
		if strings.EqualFold(name, state.ModelFamily(model.ID)) || strings.EqualFold(name, words.Model(model.ID)) {
			return model.ID, nil
		}
		ids = append(ids, model.ID)
	}
	if _, priced := prices.Cost(price.Class{Model: name}, state.Tokens{}, 0); priced {
		return name, nil
	}
	return "", fmt.Errorf("there is no model called %q: choose from %s, or add it under [prices] in config.toml", name, strings.Join(ids, ", "))
}

func (s *source) explain(ctx context.Context, order state.ExplainOrder) (state.Recap, error) {
	live, err := s.connected(ctx, order.Session)
	if err != nil {
		return state.Recap{}, err
	}
	result, err := s.send(ctx, live, bridge.Order{Kind: bridge.Fork, Text: bridge.RecapPrompt(order, s.Folder.LastRecap(live.ID))})
	if err != nil {
		return state.Recap{}, err
	}
	recap := bridge.ParseRecap(result.Text)
	recap.Turn = live.Turn.Number
	recap.Whole = order.Whole
	// The answer is paid for, so it is given even without these two.
	recap.Files, _ = s.Reviews.Changed(ctx, live.ID, order.Whole)
	if target, err := s.Sessions.Resolve(ctx, state.SessionRef{Name: live.ID}); err == nil {
		_ = s.Folder.KeepRecap(live.ID, target.Main.Path, recap)
	}
	return recap, nil
}
