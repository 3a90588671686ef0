package ledger

import (
	"context"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/plan"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func (s *Source) historySince(ctx context.Context, position string) (state.HistoryPage, error) {
	if err := s.keepUp(ctx); err != nil {
		return state.HistoryPage{}, err
	}
	page, err := s.ledger.Since(ctx, s.scope(), position, s.host.Now())
	if page.More {
		s.host.FreeMemorySoon()
	}
	return page, err
}

// Position is what to give state.HistorySince on that machine. Ask before each page, since it goes
// back to the start when this ledger is rebuilt. The owner may not call it.
func (s *Source) Position(ctx context.Context, machine string) (string, error) {
	return s.ledger.Position(ctx, machine)
}

// Import stores a page of a machine whose clock is that far ahead of ours, together with the
// position after it. An error is worded to follow the machine's name. The owner may not call it.
func (s *Source) Import(ctx context.Context, machine string, page state.HistoryPage, ahead time.Duration) error {
	now := s.host.Now()
	news, err := s.ledger.Import(ctx, machine, page, ahead, now)
	if page.More {
		s.host.FreeMemorySoon()
	}
	if err != nil || (news.Oldest.IsZero() && len(news.Readings) == 0) {
		return err
	}
	return s.host.Do(func() {
		s.copies++
		s.billing.job.WantNow()
		if !news.Oldest.IsZero() && news.Oldest.Before(clock.Midnight(now, 0)) {
			s.changed()
		}
		for _, r := range news.Readings {
			if now.Sub(r.At) < plan.Longest {
				s.copiedReadings = append(s.copiedReadings, r)
			}
		}
	})
}

// Copies changes when another machine's history has told something new. Only the owner may call it.
func (s *Source) Copies() int { return s.copies }

// TakeCopiedReadings gives the recent readings that other machines have sent since the last call.
// The ledger has them already. Only the owner may call it.
func (s *Source) TakeCopiedReadings() []state.Reading {
	taken := s.copiedReadings
	s.copiedReadings = nil
	return taken
}
