package ledger

import (
	"context"
	"math"
	"time"

	json "github.com/goccy/go-json"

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
	// Marks are the bits of its stored cause above causeBits.
	Marks int64
	// Accounts lists the ids of the config folders that hold them.
	Accounts string
	// Client and Machine are those of the one folder that they count for. Machine is empty for this one.
	Client  state.ClientName
	Machine string
}

// Span is a stretch of time that includes Since and leaves out Until. A zero end is open.
type Span struct{ Since, Until time.Time }

const endOfTime int64 = math.MaxInt64

func (s Span) bounds() []any {
	if s.Until.IsZero() {
		return []any{s.Since.UnixMilli(), endOfTime}
	}
	return []any{s.Since.UnixMilli(), s.Until.UnixMilli()}
}

const (
	totals       = "sum(requests), sum(input), sum(output), sum(cache_read), sum(cache_write_5m), sum(cache_write_1h), sum(searches), sum(partial)"
	withSessions = " FROM sessions CROSS JOIN session_sums ON session = id "
)

// Periods sums by quarter of an hour, oldest first. It fills At.
func (l *Ledger) Periods(ctx context.Context, scope Scope, span Span) ([]Sum, error) {
	return l.sums(ctx, scope, periodSums, "SELECT accounts, class, at, '', '', '', 0, "+sumColumns+" FROM period_sums WHERE at >= ? AND at < ? ORDER BY at", span.bounds()...)
}

// Sessions sums by session. It fills Session and Project, and At with the session's last request.
func (l *Ledger) Sessions(ctx context.Context, scope Scope, span Span) ([]Sum, error) {
	return l.sums(ctx, scope, sessionSums, "SELECT accounts, class, last_at, name, project, '', 0, "+totals+withSessions+
		"WHERE last_at >= ?1 AND at >= ?1 AND at < ?2 GROUP BY id, accounts, class", span.bounds()...)
}

// Agents sums one session by agent. It fills Agent, which is empty for the main conversation.
func (l *Ledger) Agents(ctx context.Context, scope Scope, session string) ([]Sum, error) {
	return l.sums(ctx, scope, sessionSums, "SELECT accounts, class, 0, '', '', agent, 0, "+totals+" FROM session_sums WHERE session = ? GROUP BY accounts, class, agent", hash(session))
}

// Rewrites lists a session's cold rewrites, oldest first. It fills At, Agent and Cause.
func (l *Ledger) Rewrites(ctx context.Context, scope Scope, session string) ([]Sum, error) {
	return l.sums(ctx, scope, sessionSums, "SELECT accounts, class, at, '', '', agent, cause, "+sumColumns+" FROM session_sums WHERE session = ? AND cause & ? > 0 ORDER BY at", hash(session), causeBits)
}

// Slots gives the finest sums since then, oldest first, with every field filled.
func (l *Ledger) Slots(ctx context.Context, scope Scope, since time.Time) ([]Sum, error) {
	return l.sums(ctx, scope, sessionSums, "SELECT accounts, class, at, name, project, agent, cause, "+sumColumns+withSessions+
		"WHERE last_at >= ?1 AND at >= ?1 ORDER BY at", since.Truncate(Slot).UnixMilli())
}

// slotsIn gives the finest sums of a span, in no order, of the sessions that began in one of the
// folders, or with nil of all. It fills At, Session and Project.
func (l *Ledger) slotsIn(ctx context.Context, scope Scope, span Span, folders []string) ([]Sum, error) {
	query := "SELECT accounts, class, at, name, project, '', 0, " + sumColumns + withSessions + "WHERE last_at >= ?1 AND at >= ?1 AND at < ?2"
	if folders == nil {
		return l.sums(ctx, scope, sessionSums, query, span.bounds()...)
	}
	list, err := json.Marshal(folders)
	if err != nil {
		return nil, err
	}
	query += " AND project IN (SELECT value FROM json_each(?3))"
	return l.sums(ctx, scope, sessionSums, query, append(span.bounds(), string(list))...)
}

func (l *Ledger) sums(ctx context.Context, scope Scope, source part, query string, args ...any) (sums []Sum, err error) {
	err = l.read(ctx, func(v *view) error {
		if err := v.verify(source); err != nil {
			return err
		}
		covered, err := v.coverage(scope)
		if err != nil {
			return err
		}
		classes, err := classRows(v.tx)
		if err != nil {
			return err
		}
		var s Sum
		var class, at, cause int64
		sums = nil
		return eachSound(v.tx, query, args, s.targets(&s.Accounts, &class, &at, &s.Session, &s.Project, &s.Agent, &cause), func() bool {
			if s.Requests == 0 || !covered.attribute(&s) {
				return true
			}
			var known bool
			s.Class, known = classes[class]
			s.At = time.UnixMilli(at)
			s.Cause = causes[min(int(cause&causeBits), len(causes)-1)]
			s.Marks = cause &^ causeBits
			sums = append(sums, s)
			return known
		})
	})
	return sums, err
}

// skipped counts the lines that could not be read in the scope's transcripts.
func (v *view) skipped(covered coverage) (lines int64, err error) {
	err = eachFile(v.tx, "WHERE skipped != 0", nil, func(f fileRow) {
		if _, counts := covered[accountName(f.account)]; counts {
			lines += f.place.Skipped
		}
	})
	return lines, err
}
