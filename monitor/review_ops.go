package monitor

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/audit"
	"github.com/pitwall-tray/pitwall/monitor/review"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
)

// askedFor is how long a whole session's review is kept after a Query.
const askedFor = time.Minute

// askedReview is the session that was asked about last. The window asks again as a turn goes on,
// and so only what is new is read.
type askedReview struct {
	mu     sync.Mutex
	reader *review.Reader
	expiry *time.Timer
}

// withReview calls use with a whole session, read to its end. The owner may not call it.
func (s *reviewSource) withReview(ctx context.Context, path string, use func(*review.Reader) error) error {
	asked := &s.asked
	asked.mu.Lock()
	defer asked.mu.Unlock()
	if asked.reader == nil || asked.reader.Transcript != path {
		asked.reader = review.NewReader(review.Options{Transcript: path, Home: s.m.Home})
	}
	if err := asked.reader.ReadOn(ctx); err != nil {
		asked.reader = nil // It has seen some files and not others.
		return err
	}
	if asked.expiry != nil {
		asked.expiry.Stop()
	}
	asked.expiry = time.AfterFunc(askedFor, func() {
		asked.mu.Lock()
		defer asked.mu.Unlock()
		asked.reader = nil
	})
	return use(asked.reader)
}

func (s *reviewSource) turns(ctx context.Context, ref state.SessionRef) (out state.Review, err error) {
	live, main, err := s.m.resolve(ctx, ref)
	if err != nil {
		return out, err
	}
	ended := review.Over()
	if live != nil {
		ended = live.Turn.EndedAt
	}
	err = s.withReview(ctx, main.Path, func(reader *review.Reader) error {
		out = state.Review{Session: main.Session, Turns: reader.Turns(ended), SkippedLines: reader.Skipped()}
		if s.m.config().Review.Drift {
			out.Drift = reader.Drift(s.m.prices())
		}
		return nil
	})
	return out, err
}

func (s *reviewSource) calls(ctx context.Context, ref state.TurnRef) (calls []state.TurnCall, err error) {
	_, main, err := s.m.resolve(ctx, ref.Session)
	if err != nil {
		return nil, err
	}
	err = s.withReview(ctx, main.Path, func(reader *review.Reader) (err error) {
		calls, err = reader.Calls(ctx, ref.Number)
		return err
	})
	return calls, err
}

// changedFiles names the files that a session changed, or only its last turn. The owner may not call it.
func (m *Monitor) changedFiles(ctx context.Context, session *state.Session, whole bool) ([]string, error) {
	reader := review.NewReader(review.Options{Transcript: session.Transcript, Home: m.Home})
	err := reader.ReadOn(ctx)
	return reader.Changed(whole), err
}

func (m *Monitor) audit(ctx context.Context, query state.AuditQuery) (state.AuditReport, error) {
	if query.Sessions < 1 {
		return state.AuditReport{}, errors.New("an audit needs at least one session")
	}
	files, err := m.transcripts(ctx)
	if err != nil {
		return state.AuditReport{}, err
	}
	files = slices.DeleteFunc(files, func(f transcript.File) bool { return f.Session == query.Except || f.Size == 0 })
	report, err := audit.Run(ctx, files[:min(len(files), query.Sessions)], m.prices(), m.Now())
	report.Found = len(files)
	m.post(m.tidy.burst)
	return report, err
}
