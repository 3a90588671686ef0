package machine

import (
	"context"
	"errors"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// historyGap spaces out the copies from a busy machine.
	historyGap = 250 * time.Millisecond
	// maxPages is some years of heavy use. A far end that has still more waits its turn, so it cannot fill the disk at full speed.
	maxPages = 200
	// historyRetry is the wait after a failure, or after maxPages.
	historyRetry = 5 * time.Minute
)

// History keeps what is copied from other machines. The owner may not call it.
type History interface {
	// Position is where the copy of a machine's history stands.
	Position(ctx context.Context, machine string) (string, error)
	// Import stores a page together with its position. ahead is how far that machine's clock is ahead of ours.
	Import(ctx context.Context, machine string, page state.HistoryPage, ahead time.Duration) error
}

// copyHistory keeps the ledger up with the far one, until ctx ends.
func (l *link) copyHistory(ctx context.Context, c *conn, from origin, moved chan struct{}) {
	for {
		select {
		case <-moved:
		case <-ctx.Done():
			return
		}
		err := l.copyPages(ctx, c, from)
		if ctx.Err() != nil {
			return
		}
		if s := l.standing.Load(); !s.synced || err != nil || s.historyErr != nil {
			l.update(func(s *standing) {
				s.synced = true
				s.historyErr = err
			})
		}
		pause := historyGap
		if err != nil {
			pause = historyRetry
			nudge(moved)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

func (l *link) copyPages(ctx context.Context, c *conn, from origin) error {
	position, err := l.history.Position(ctx, l.name)
	if err != nil {
		return err
	}
	for range maxPages {
		page, err := state.HistorySince.Call(ctx, c, position)
		if err == nil {
			err = l.history.Import(ctx, l.name, page, from.ahead)
		}
		if err != nil || !page.More {
			return err
		}
		position = page.Next
	}
	return errors.New("there is more of it than Pitwall copies at once")
}
