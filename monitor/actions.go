package monitor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/bridge"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/repo"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func (s *bridgeSource) handleActions() {
	handle(s.m, state.Compact, s.compact)
	handle(s.m, state.SetModel, s.setModel)
	handle(s.m, state.SetEffort, s.setEffort)
	handle(s.m, state.Handoff, s.handoff)
	handle(s.m, state.Explain, s.explain)
	handle(s.m, state.Fill, func(ctx context.Context, draft state.Draft) (state.DraftResult, error) {
		_, result, err := s.act(ctx, draft.Session, bridge.Order{Kind: bridge.Fill, Text: redact.Plain(draft.Text), Replace: draft.Replace})
		return state.DraftResult{Occupied: result.Occupied}, err
	})
	handle(s.m, state.LastRecap, func(ctx context.Context, ref state.SessionRef) (state.Recap, error) {
		session, err := s.m.find(ctx, ref)
		if err != nil {
			return state.Recap{}, err
		}
		return s.folder.LastRecap(session.ID), nil
	})
	handle(s.m, state.AllowAgents, func(ctx context.Context, ref state.SessionRef) (string, error) {
		_, _, err := s.act(ctx, ref, bridge.Order{Kind: bridge.AllowAgents})
		return "Subagents are allowed in this session.", err
	})
	handle(s.m, state.BlockAgents, func(ctx context.Context, ref state.SessionRef) (string, error) {
		_, _, err := s.act(ctx, ref, bridge.Order{Kind: bridge.BlockAgents})
		return "Subagents are guarded again.", err
	})
}

// reach finds a session, and says why it takes no orders if it does not.
func (s *bridgeSource) reach(ctx context.Context, ref state.SessionRef) (_ *state.Session, unable string, err error) {
	session, err := s.m.find(ctx, ref)
	if err != nil {
		return nil, "", err
	}
	snap, err := s.fresh(ctx)
	if err != nil {
		return nil, "", err
	}
	var connection state.Connection
	if i := slices.IndexFunc(snap.Accounts, func(a state.Account) bool { return a.Dir == session.Account }); i >= 0 {
		connection = snap.Accounts[i].Connection
	}
	session = cmp.Or(snap.Session(session.ID), session)
	return session, words.CannotAct(session, connection), nil
}

// connected is reach for an action that needs the mod.
func (s *bridgeSource) connected(ctx context.Context, ref state.SessionRef) (*state.Session, error) {
	session, unable, err := s.reach(ctx, ref)
	if unable != "" {
		return nil, errors.New(unable)
	}
	return session, err
}

func (s *bridgeSource) act(ctx context.Context, ref state.SessionRef, order bridge.Order) (*state.Session, bridge.Result, error) {
	session, err := s.connected(ctx, ref)
	if err != nil {
		return nil, bridge.Result{}, err
	}
	result, err := s.send(ctx, session, order)
	return session, result, err
}

func (s *bridgeSource) send(ctx context.Context, session *state.Session, order bridge.Order) (bridge.Result, error) {
	return s.folder.Send(ctx, session.ID, order, func() bool {
		snap, err := state.Status.Call(ctx, s.m, state.None{})
		return err == nil && snap.Session(session.ID) != nil
	})
}

func (s *bridgeSource) compact(ctx context.Context, ref state.SessionRef) (string, error) {
	session, result, err := s.act(ctx, ref, bridge.Order{Kind: bridge.Compact})
	if err != nil {
		return "", err
	}
	if result.Queued {
		return words.SessionName(session) + " will be compacted when its turn ends.", nil
	}
	return "Compacted " + words.SessionName(session) + ".", nil
}

func (s *bridgeSource) setEffort(ctx context.Context, choice state.Choice) (string, error) {
	effort := strings.ToLower(choice.Value)
	if !slices.Contains(state.Efforts, effort) {
		return "", fmt.Errorf("there is no effort called %q: choose from %s", choice.Value, strings.Join(state.Efforts, ", "))
	}
	_, _, err := s.act(ctx, choice.Session, bridge.Order{Kind: bridge.Effort, Text: effort})
	return "Effort is " + effort + " for this session, from its next request.", err
}

func (s *bridgeSource) setModel(ctx context.Context, choice state.Choice) (string, error) {
	model, err := modelNamed(s.m.prices(), choice.Value)
	if err != nil {
		return "", err
	}
	session, err := s.connected(ctx, choice.Session)
	if err != nil {
		return "", err
	}
	said := words.Model(model) + " answers in this session from its next request."
	models, _ := state.Models.Call(ctx, s.m, session.ID) // Only the warning is lost.
	for _, offered := range models {
		if offered.ID == price.Canonical(model) && offered.SwitchUSD != nil {
			said += " That request writes the cache again, " + words.About(*offered.SwitchUSD) + "."
		}
	}
	_, err = s.send(ctx, session, bridge.Order{Kind: bridge.Model, Text: model})
	return said, err
}

// modelNamed takes a family, such as "opus", or the id of a model that has a price. A misspelt
// one would fail every request of the session.
func modelNamed(prices *price.List, name string) (string, error) {
	var ids []string
	for _, model := range prices.Offered() {
		if strings.EqualFold(name, words.Family(model.ID)) || strings.EqualFold(name, words.Model(model.ID)) {
			return model.ID, nil
		}
		ids = append(ids, model.ID)
	}
	if _, priced := prices.Cost(price.Class{Model: name}, state.Tokens{}, 0); priced {
		return name, nil
	}
	return "", fmt.Errorf("there is no model called %q: choose from %s, or add it under [prices] in config.toml", name, strings.Join(ids, ", "))
}

func (s *bridgeSource) handoff(ctx context.Context, order state.HandoffOrder) (state.HandoffText, error) {
	session, unable, err := s.reach(ctx, order.Session)
	if err != nil {
		return state.HandoffText{}, err
	}
	handoff := bridge.Handoff{Rules: s.m.config().Actions.HandoffRules, Dir: session.Cwd}
	if unable == "" && order.Summarise {
		result, err := s.send(ctx, session, bridge.Order{Kind: bridge.Fork, Text: bridge.SummaryPrompt})
		if handoff.Summary = result.Text; err != nil {
			unable = err.Error()
		}
	}
	if handoff.Asks, err = bridge.LastAsks(ctx, session.Transcript); err != nil {
		return state.HandoffText{}, err
	}
	dirs, err := workedIn(ctx, session)
	if err != nil {
		return state.HandoffText{}, err
	}
	handoff.GitStatus, handoff.Others = repo.ShortStatus(ctx, session.Cwd), repo.Others(ctx, repo.Root(session.Cwd), dirs)
	text := state.HandoffText{Text: handoff.Text()}
	if unable != "" {
		text.Note = "No summary: " + unable
	}
	return text, nil
}

// workedIn lists the folders in which a session ran commands or changed files. It reads them anew,
// since Claude Code writes a turn's last lines a moment after the turn has ended.
func workedIn(ctx context.Context, one *state.Session) ([]string, error) {
	view, err := session.NewReader(transcript.File{Path: one.Transcript, Account: one.Account, Session: one.ID}).Read(ctx)
	return view.Dirs, err
}

func (s *bridgeSource) explain(ctx context.Context, order state.ExplainOrder) (state.Recap, error) {
	session, err := s.connected(ctx, order.Session)
	if err != nil {
		return state.Recap{}, err
	}
	result, err := s.send(ctx, session, bridge.Order{Kind: bridge.Fork, Text: bridge.RecapPrompt(order, s.folder.LastRecap(session.ID))})
	if err != nil {
		return state.Recap{}, err
	}
	recap := bridge.ParseRecap(result.Text)
	recap.Turn, recap.Whole = session.Turn.Number, order.Whole
	// The answer is paid for, so it is given even without these two.
	recap.Files, _ = s.m.changedFiles(ctx, session, order.Whole)
	_ = s.folder.KeepRecap(session.ID, recap)
	return recap, nil
}
