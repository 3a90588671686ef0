package monitor

import (
	"context"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

type reviewSource struct{ m *Monitor }

func newReviewSource(m *Monitor) *reviewSource { return &reviewSource{m: m} }

func (s *reviewSource) step(time.Time, *state.Snapshot) (next time.Time) { return next }

// changedFiles names the files that a session changed, or only its last turn. The owner may not call it.
func (m *Monitor) changedFiles(ctx context.Context, session *state.Session, whole bool) (names []string, err error) {
	err = transcript.Read(ctx, session.Transcript, func(r *transcript.Record) {
		if r.Kind == transcript.Prompt && !whole {
			names = nil
		}
		for _, use := range r.Uses {
			if name := words.Path(use.Input().Path()); use.Writes() && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	})
	return names, err
}
