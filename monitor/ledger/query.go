package ledger

import (
	"context"
	"database/sql"
	"math"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Sum is the responses of one class that share whichever other fields the query fills.
type Sum struct {
	Counts
	Class price.Class
	// At is the start of their slot, or the exact time of a rewrite.
	At               time.Time
	Session, Project string
	Agent            string
	// Cause is set for a cold rewrite.
	Cause state.Cause
}

// Span is a stretch of time that includes Since and leaves out Until. A zero end is open.
type Span struct{ Since, Until time.Time }

func (s Span) bounds() []any {
	if s.Until.IsZero() {
		return []any{s.Since.UnixMilli(), int64(math.MaxInt64)}
	}
	return []any{s.Since.UnixMilli(), s.Until.UnixMilli()}
}

const (
	totals       = "sum(requests), sum(input), sum(output), sum(cache_read), sum(cache_write_5m), sum(cache_write_1h), sum(searches), sum(partial)"
	withSessions = " FROM sessions CROSS JOIN session_sums ON session = id "
)

// Periods sums by quarter of an hour, oldest first. It fills At.
func (l *Ledger) Periods(ctx context.Context, scope Scope, span Span) ([]Sum, error) {
	return l.sums(ctx, scope, "SELECT accounts, class, at, '', '', '', 0, "+sumColumns+" FROM period_sums WHERE at >= ? AND at < ? ORDER BY at", span.bounds()...)
}

// Sessions sums by session. It fills Session and Project, and At with the session's last request.
func (l *Ledger) Sessions(ctx context.Context, scope Scope, span Span) ([]Sum, error) {
	return l.sums(ctx, scope, "SELECT accounts, class, last_at, name, project, '', 0, "+totals+withSessions+
		"WHERE last_at >= ?1 AND at >= ?1 AND at < ?2 GROUP BY id, accounts, class", span.bounds()...)
}

// Agents sums one session by agent. It fills Agent, which is empty for the main conversation.
func (l *Ledger) Agents(ctx context.Context, scope Scope, session string) ([]Sum, error) {
	return l.sums(ctx, scope, "SELECT accounts, class, 0, '', '', agent, 0, "+totals+" FROM session_sums WHERE session = ? GROUP BY accounts, class, agent", hash(session))
}

// Rewrites lists a session's cold rewrites, oldest first. It fills At, Agent and Cause.
func (l *Ledger) Rewrites(ctx context.Context, scope Scope, session string) ([]Sum, error) {
	return l.sums(ctx, scope, "SELECT accounts, class, at, '', '', agent, cause, "+sumColumns+" FROM session_sums WHERE session = ? AND cause > 0 ORDER BY at", hash(session))
}

// Slots gives the finest sums since then, oldest first, with every field filled.
func (l *Ledger) Slots(ctx context.Context, scope Scope, since time.Time) ([]Sum, error) {
	return l.sums(ctx, scope, "SELECT accounts, class, at, name, project, agent, cause, "+sumColumns+withSessions+
		"WHERE last_at >= ?1 AND at >= ?1 ORDER BY at", since.Truncate(Slot).UnixMilli())
}

func (l *Ledger) sums(ctx context.Context, scope Scope, query string, args ...any) (sums []Sum, err error) {
	err = l.read(ctx, func(tx *sql.Tx) error {
		covered, err := scope.covered(tx)
		if err != nil {
			return err
		}
		classes, err := classRows(tx)
		if err != nil {
			return err
		}
		var s Sum
		var accounts string
		var class, at, cause int64
		sums = nil
		return each(tx, query, args, s.targets(&accounts, &class, &at, &s.Session, &s.Project, &s.Agent, &cause), func() {
			if s.Requests > 0 && covered(accounts) {
				s.Class, s.At, s.Cause = classes[class], time.UnixMilli(at), causes[min(uint64(cause), uint64(len(causes)-1))]
				sums = append(sums, s)
			}
		})
	})
	return sums, err
}

func classRows(q querier) (map[int64]price.Class, error) {
	classes := map[int64]price.Class{}
	var id int64
	var c price.Class
	return classes, each(q, "SELECT * FROM classes", nil, []any{&id, &c.Model, &c.Fast, &c.Region, &c.Band}, func() { classes[id] = c })
}

// Skipped counts the lines that could not be read in the scope's transcripts.
func (l *Ledger) Skipped(ctx context.Context, scope Scope) (lines int64, err error) {
	err = l.read(ctx, func(tx *sql.Tx) error {
		covered, err := scope.covered(tx)
		if err != nil {
			return err
		}
		var account string
		var skipped int64
		lines = 0
		return each(tx, "SELECT account, skipped FROM files WHERE skipped > 0", nil, []any{&account, &skipped}, func() {
			if covered(account) {
				lines += skipped
			}
		})
	})
	return lines, err
}
