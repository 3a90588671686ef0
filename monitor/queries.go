package monitor

import (
	"context"
	"fmt"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// switchWarningTokens is the warm context above which a change of model shows its cost.
const switchWarningTokens = 50_000

func (m *Monitor) handleQueries() {
	handle(m, state.Detail, m.detail)
	handle(m, state.Recent, m.recent)
	handle(m, state.Work, m.agentWork)
	handle(m, state.Models, m.models)
	handle(m, state.Usage, m.usage)
	handle(m, state.HistoryFolders, m.historyFolders)
	handle(m, state.Forget, m.forget)
	handle(m, state.Windows, m.windows)
}

func (m *Monitor) detail(ctx context.Context, ref state.SessionRef) (detail state.SessionDetail, err error) {
	s, main, err := m.resolve(ctx, ref)
	if err != nil {
		return detail, err
	}
	var view *session.View
	if s == nil {
		if view, err = session.NewReader(main).Read(ctx); err != nil {
			return detail, err
		}
		s = m.ended(ctx, view)
		detail.Resume = session.ResumeCommand(s, m.Home)
	} else if view, err = m.view(s.ID); err != nil {
		return detail, err
	}
	detail.Session = *s
	detail.Tools, detail.Skills, detail.Servers = view.Usage()

	rewrites, _ := m.history.ledger.Rewrites(ctx, m.scope(), s.ID) // The Snapshot reports a broken ledger.
	for _, r := range rewrites {
		written := state.Tokens{CacheWrite5m: r.CacheWrite5m, CacheWrite1h: r.CacheWrite1h}
		cost := ledger.Total([]ledger.Sum{{Class: r.Class, Counts: ledger.Counts{Tokens: written}}}, m.prices()).Cost()
		detail.Rewrites = append(detail.Rewrites, state.Rewrite{At: r.At, Agent: r.Agent, Tokens: written.Written(), CostUSD: cost, Cause: r.Cause})
	}
	return detail, nil
}

// view gives what the files of a live session say. The owner may not call it.
func (m *Monitor) view(id string) (view *session.View, err error) {
	err = m.do(func() {
		if f := m.sessions.followed[id]; f != nil {
			view = f.view
		}
	})
	if err == nil && view == nil {
		err = fmt.Errorf("session %s has just ended", words.ShortID(id))
	}
	return view, err
}

func (m *Monitor) recent(ctx context.Context, most int) (past []state.PastSession, err error) {
	snap, err := m.current(ctx)
	if err != nil {
		return nil, err
	}
	files, err := m.transcripts(ctx)
	for _, file := range files {
		if len(past) >= most {
			break
		}
		if snap.Session(file.Session) != nil {
			continue
		}
		if cwd, title := session.Title(ctx, file.Path); cwd != "" {
			past = append(past, state.PastSession{ID: file.Session, Project: words.Project(cwd), Title: title, LastAt: file.Modified})
		}
	}
	return past, err
}

func (m *Monitor) agentWork(ctx context.Context, ref state.AgentRef) (state.AgentWork, error) {
	_, main, err := m.resolve(ctx, state.SessionRef{Name: ref.Session})
	if err != nil {
		return state.AgentWork{}, err
	}
	files := transcript.AgentFiles(ctx, main)
	at := slices.IndexFunc(files, func(f transcript.File) bool { return f.Agent == ref.Agent })
	if at < 0 {
		return state.AgentWork{}, fmt.Errorf("session %s has no agent %q", words.ShortID(main.Session), ref.Agent)
	}
	return session.Work(ctx, files[at].Path)
}

func (m *Monitor) models(ctx context.Context, id string) ([]state.Model, error) {
	snap, err := m.current(ctx)
	if err != nil {
		return nil, err
	}
	prices, s := m.prices(), snap.Session(id)
	models := prices.Offered()
	if s == nil || s.Model == nil || s.ContextTokens == nil || *s.ContextTokens <= switchWarningTokens || !m.Now().Before(s.Cache.ExpiresAt) {
		return models, nil
	}
	for i, model := range models {
		if model.ID != price.Canonical(*s.Model) {
			models[i].SwitchUSD = prices.Rewrite(price.Class{Model: model.ID}, *s.ContextTokens, s.Cache.Lifetime)
		}
	}
	return models, nil
}
