package ledger

import (
	"context"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/price"
)

// SideAgent stands as the agent of a side request. No real one has that id.
const SideAgent = "(side)"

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
				id: hash("side\x00" + r.ID), accounts: accountName(ids[r.Account]), session: b.claim(r.Session, "", 0, at), agent: SideAgent, at: at,
				class: b.class(price.Class{Model: r.Model, Band: price.Band(r.Tokens.Prompt())}), Tokens: r.Tokens, cause: sideMarks[r.Kind],
			})
		}
		return s.write(ctx, b.commit)
	})
}

// hasSideRequests reports whether the ledger holds a side request of the session near each of the times.
func (l *Ledger) hasSideRequests(ctx context.Context, scope Scope, session string, times []time.Time) bool {
	if len(times) == 0 {
		return true
	}
	query := "SELECT accounts, class, at, '', '', '', 0, " + sumColumns + " FROM session_sums WHERE session = ? AND agent = ?"
	slots, _ := l.sums(ctx, scope, sessionSums, query, hash(session), SideAgent) // What cannot be read is missing.
	for _, at := range times {
		if !slices.ContainsFunc(slots, func(slot Sum) bool { return at.Sub(slot.At.Add(Slot/2)).Abs() <= Slot }) {
			return false
		}
	}
	return true
}
