package ledger

import (
	"context"
	"database/sql"
	"strconv"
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
	return l.use(ctx, func(db *sql.DB) error {
		b := newBatch()
		for _, r := range requests {
			ids, err := l.enrol(ctx, db, Scope{Accounts: []string{r.Account}})
			if err != nil {
				return err
			}
			at := r.At.UnixMilli()
			b.add(row{
				id: hash("side\x00" + r.ID), accounts: strconv.FormatInt(ids[r.Account], 10), session: b.claim(r.Session, "", 0, at), at: at,
				class: b.class(price.Class{Model: r.Model, Band: price.Band(r.Tokens.Prompt())}), Tokens: r.Tokens,
			})
		}
		return l.write(ctx, db, b.commit)
	})
}
