package ledger

import (
	"context"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/price"
)

// AddSide stores side requests.
func (l *Ledger) AddSide(ctx context.Context, requests []client.SideRequest) error {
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
