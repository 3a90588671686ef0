package ledger

import (
	"context"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// SideRequest is a billed request that no transcript records, such as a compaction or a fork.
type SideRequest struct {
	// ID is unique to the request, so that it is counted once however often it is reported.
	ID, Account, Session, Model string
	At                          time.Time
	Tokens                      state.Tokens
}

// AddSide stores side requests.
func (l *Ledger) AddSide(ctx context.Context, requests []SideRequest) error {
	return l.use(ctx, func(s *store) error {
		b := newBatch()
		for _, r := range requests {
			ids, err := s.enrol(ctx, Scope{Accounts: []string{r.Account}})
			if err != nil {
				return err
			}
			at := r.At.UnixMilli()
			b.add(row{
				id: hash("side\x00" + r.ID), accounts: accountName(ids[r.Account]), session: b.claim(r.Session, "", 0, at), at: at,
				class: b.class(price.Class{Model: r.Model, Band: price.Band(r.Tokens.Prompt())}), Tokens: r.Tokens,
			})
		}
		return s.write(ctx, b.commit)
	})
}
