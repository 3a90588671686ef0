package attention

import (
	"context"
	"fmt"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func (s *Source) handleOps() {
	engine.Handle(s.host, state.ShowNamed, s.show)
	engine.Handle(s.host, state.Show, func(ctx context.Context, id string) (string, error) {
		return s.show(ctx, state.SessionRef{Name: id})
	})
	engine.Handle(s.host, state.Next, s.next)
	engine.Handle(s.host, state.Dismiss, s.dismiss)
	engine.Handle(s.host, state.Glance, s.glance)
}

func (s *Source) glance(ctx context.Context, _ state.None) (*state.Snapshot, error) {
	if snap := s.host.Latest(); snap != nil && s.host.Watching() {
		return snap, nil
	}
	return s.host.Refresh(ctx)
}

func (s *Source) show(ctx context.Context, ref state.SessionRef) (string, error) {
	found, _, err := s.needs.Sessions.Open(ctx, ref)
	if err != nil {
		return "", err
	}
	return s.visit(ctx, found)
}

func (s *Source) visit(ctx context.Context, found *state.Session) (string, error) {
	raise := s.needs.Raise
	if found.Machine != "" {
		raise = func(ctx context.Context, found *state.Session) (string, error) {
			return state.Show.Call(ctx, s.host.Backend(), found.ID)
		}
	}
	whereabouts, err := raise(ctx, found)
	if err != nil || found.Attention == "" {
		return whereabouts, err
	}
	return whereabouts, s.mark(found.ID, func(m *marks) { m.Visited = found.AttentionAt })
}

func (s *Source) next(ctx context.Context, _ state.None) (visit state.Visit, err error) {
	snap, err := s.host.Current(ctx)
	if err != nil {
		return visit, err
	}
	if err := s.host.Do(func() { visit.Session = s.mostUrgent(snap) }); err != nil || visit.Session == nil {
		return visit, err
	}
	visit.Whereabouts, err = s.visit(ctx, visit.Session)
	return visit, err
}

// mostUrgent is the first session on the board that the user has not been to since it came to need
// them. Once they have been to all, it is the one that they left longest ago, so that asking again
// and again goes round them. Only the owner may call it.
func (s *Source) mostUrgent(snap *state.Snapshot) *state.Session {
	needing := snap.Board()[:snap.Needing(state.Attentions...)]
	for _, live := range needing {
		if !s.marks[live.ID].Visited.Equal(live.AttentionAt) {
			return live
		}
	}
	if len(needing) == 0 {
		return nil
	}
	return slices.MinFunc(needing, func(a, b *state.Session) int { return s.marks[a.ID].At.Compare(s.marks[b.ID].At) })
}

func (s *Source) dismiss(ctx context.Context, ref state.SessionRef) (none state.None, err error) {
	found, _, err := s.needs.Sessions.Open(ctx, ref)
	switch {
	case err != nil || found.Attention == "":
		return none, err
	case !found.Dismissible():
		return none, fmt.Errorf("%s waits for your answer, so it cannot be dismissed", words.SessionName(found))
	default:
		return none, s.mark(found.ID, func(m *marks) { m.Dismissed = found.AttentionAt })
	}
}
