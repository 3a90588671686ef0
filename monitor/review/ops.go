package review

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// askedFor is how long an ended session's review is kept after a Query.
const askedFor = time.Minute

// askedReader is that of the last ended session that was asked about. The window asks
// again for each turn that is opened, and so it is not read anew each time.
type askedReader struct {
	mu     sync.Mutex
	path   string
	reader *session.Reader
	expiry *time.Timer
}

func (a *askedReader) of(main client.File, home string) *session.Reader {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.reader == nil || a.path != main.Path {
		a.path = main.Path
		a.reader = session.NewReader(main, New(home))
	}
	if a.expiry != nil {
		a.expiry.Stop()
	}
	a.expiry = time.AfterFunc(askedFor, func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.reader = nil
	})
	return a.reader
}

// withReview calls use with the Review of a session, read to its end. The owner may not call it.
func (s *Source) withReview(ctx context.Context, ref state.SessionRef, use func(session.Target, *Review, *session.Fold)) error {
	target, err := s.needs.Sessions.Resolve(ctx, ref)
	if err != nil {
		return err
	}
	reader := target.Reader
	if reader == nil {
		reader = s.asked.of(target.Main, s.needs.Home)
	}
	return session.ReadWith(ctx, reader, func(r *Review, fold *session.Fold) { use(target, r, fold) })
}

func (s *Source) turns(ctx context.Context, ref state.SessionRef) (out state.Review, err error) {
	err = s.withReview(ctx, ref, func(target session.Target, r *Review, fold *session.Fold) {
		ended := Over()
		if target.Live != nil {
			ended = target.Live.Turn.EndedAt
		}
		out = state.Review{Session: target.Main.Session, Turns: r.Turns(ended), SkippedLines: fold.Skipped()}
		if current := s.needs.Settings.Current(); current.Config.Review.Drift {
			out.Drift = r.Drift(current.Prices())
		}
	})
	return out, err
}

func (s *Source) calls(ctx context.Context, ref state.TurnRef) (calls []state.TurnCall, err error) {
	readErr := s.withReview(ctx, ref.Session, func(_ session.Target, r *Review, _ *session.Fold) {
		calls, err = r.Calls(ctx, ref.Number)
	})
	return calls, errors.Join(readErr, err)
}

// Changed names the files that a session has changed, or only its last turn. The owner may not call it.
func (s *Source) Changed(ctx context.Context, id string, whole bool) (names []string, err error) {
	err = s.withReview(ctx, state.SessionRef{Name: id}, func(_ session.Target, r *Review, _ *session.Fold) {
		names = r.Changed(whole)
	})
	return names, err
}
