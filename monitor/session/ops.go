package session

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// switchWarningTokens is the warm context above which a change of model shows its cost.
const switchWarningTokens = 50_000

// recent lists the sessions that ended last.
func (s *Source) recent(ctx context.Context, most int) (past []state.PastSession, err error) {
	snap, err := s.host.Current(ctx)
	if err != nil {
		return nil, err
	}
	files, err := s.Transcripts(ctx)
	if err != nil || most <= 0 {
		return nil, err
	}
	type ended struct {
		file   client.File
		lastAt time.Time
	}
	var all []ended
	listed := map[string]bool{}
	for _, file := range files {
		if snap.Session(file.Session) == nil && !listed[file.Session] {
			all = append(all, ended{file, lastAt(file)})
		}
		listed[file.Session] = true
	}
	slices.SortStableFunc(all, func(a, b ended) int { return b.lastAt.Compare(a.lastAt) })
	for _, one := range all {
		if len(past) == most {
			break
		}
		if cwd, title := Title(ctx, one.file); cwd != "" {
			name := words.Project(s.projects.Of(cwd).Name)
			past = append(past, state.PastSession{ID: one.file.Session, Project: name, Title: title, LastAt: one.lastAt})
		}
	}
	return past, ctx.Err()
}

func (s *Source) agentWork(ctx context.Context, ref state.AgentRef) (state.AgentWork, error) {
	target, err := s.Resolve(ctx, state.SessionRef{Name: ref.Session})
	if err != nil {
		return state.AgentWork{}, err
	}
	files := target.Main.Client.AgentFiles(ctx, target.Main)
	at := slices.IndexFunc(files, func(f client.File) bool { return f.Agent == ref.Agent })
	if at < 0 {
		return state.AgentWork{}, fmt.Errorf("session %s has no agent %q", words.ShortID(target.Main.Session), ref.Agent)
	}
	return Work(ctx, files[at])
}

// models lists those to switch to, with what a switch costs while the session has a large, warm cache.
func (s *Source) models(ctx context.Context, id string) ([]state.Model, error) {
	snap, err := s.host.Current(ctx)
	if err != nil {
		return nil, err
	}
	prices := s.needs.Settings.Prices()
	models := prices.Offered()
	live := snap.Session(id)
	if live == nil || live.Model == nil || live.ContextTokens == nil {
		return models, nil
	}
	if *live.ContextTokens <= switchWarningTokens || !s.host.Now().Before(live.Cache.ExpiresAt) {
		return models, nil
	}
	for i, model := range models {
		if model.ID != price.Canonical(*live.Model) {
			models[i].SwitchUSD = prices.Rewrite(price.Class{Model: model.ID}, *live.ContextTokens, live.Cache.Lifetime)
		}
	}
	return models, nil
}
