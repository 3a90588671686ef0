package ledger

import (
	"context"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A row's cause has the index of a state.Cause in its low bits, and these marks above them. They are
// part of the format. Like a rewrite, a row with a mark is summed by itself, at its exact time.
const (
	causeBits = 7
	// markLate is a response that was asked for after the cache of the one before had run out, and
	// that found a cache all the same or followed a compaction.
	markLate = 8
	// markWarm and markIdleCompaction are the side requests of those kinds.
	markWarm           = 16
	markIdleCompaction = 32
)

var sideMarks = map[client.SideKind]int64{client.SideWarm: markWarm, client.SideIdleCompaction: markIdleCompaction}

// IdleOutcome says what acting on idle caches has cost and saved since then. The owner may not call it.
func (s *Source) IdleOutcome(ctx context.Context, since time.Time) (state.IdleOutcome, error) {
	if _, err := s.catchUp(ctx); err != nil {
		return state.IdleOutcome{}, err
	}
	sums, err := s.ledger.idleSums(ctx, s.scope(), since)
	return idleOutcome(sums, s.needs.Settings.Prices()), err
}

// WarmMiss finds the first renewal of an account since then that did not hold, or gives nil. It first
// takes in the side requests that wait, and those transcripts. The owner may not call it.
func (s *Source) WarmMiss(ctx context.Context, account string, since time.Time, files []client.File) (*state.WarmMiss, error) {
	if err := s.collectSide(ctx, false); err != nil {
		return nil, err
	}
	if err := s.ledger.Update(ctx, s.scope(), files); err != nil {
		return nil, err
	}
	sums, err := s.ledger.idleSums(ctx, Scope{Accounts: []string{account}}, since)
	miss := firstMiss(sums)
	if miss != nil {
		miss.Account = account
	}
	return miss, err
}

// idleSums gives, oldest first, the marked side requests since then and the main conversations of their sessions.
func (l *Ledger) idleSums(ctx context.Context, scope Scope, since time.Time) ([]Sum, error) {
	const query = "SELECT accounts, class, at, name, '', agent, cause, " + sumColumns + withSessions +
		"WHERE last_at >= ?1 AND at >= ?1 AND (agent = '' OR cause >= ?2) " +
		"AND EXISTS (SELECT 1 FROM session_sums WHERE session = sessions.id AND cause >= ?2 AND at >= ?1) ORDER BY at"
	return l.sums(ctx, scope, sessionSums, query, since.UnixMilli(), markWarm)
}

// eachPause calls visit with the last side request of each pause that has any, and the marked response or
// the rewrite that ended the pause. Other responses are known only by their Slot. They end a pause
// unseen, but not before the Slot is over, since they may have followed one of those within it.
func eachPause(sums []Sum, visit func(action, resumed Sum)) {
	actions := map[string]Sum{}
	overAt := map[string]time.Time{}
	for _, sum := range sums {
		action, isPaused := actions[sum.Session]
		over, isEnding := overAt[sum.Session]
		switch {
		case sum.Marks >= markWarm:
			actions[sum.Session] = sum
			delete(overAt, sum.Session)
		case !isPaused:
		case sum.Marks == 0 && sum.Cause == "":
			if !isEnding {
				overAt[sum.Session] = sum.At.Add(Slot)
			}
		default:
			if !isEnding || sum.At.Before(over) {
				visit(action, sum)
			}
			delete(actions, sum.Session)
		}
	}
}

// lifetime is that of the cache which a response has written to.
func (s Sum) lifetime() time.Duration {
	if s.CacheWrite1h > 0 {
		return time.Hour
	}
	return 5 * time.Minute
}

func firstMiss(sums []Sum) (miss *state.WarmMiss) {
	found := func(sum Sum, byRenewal bool) {
		if miss == nil || sum.At.Before(miss.At) {
			miss = &state.WarmMiss{Session: sum.Session, At: sum.At, ByRenewal: byRenewal}
		}
	}
	for _, sum := range sums {
		if sum.Marks == markWarm && client.MissedCache(sum.Tokens) {
			found(sum, true)
		}
	}
	eachPause(sums, func(action, resumed Sum) {
		wasPromised := action.Marks == markWarm && resumed.At.Sub(action.At) < resumed.lifetime()
		hasNoExcuse := resumed.Cause == state.CausePause || resumed.Cause == state.CauseUnknown
		if wasPromised && hasNoExcuse {
			found(resumed, false)
		}
	})
	return miss
}

func idleOutcome(sums []Sum, prices *price.List) (outcome state.IdleOutcome) {
	usd := func(price *float64) float64 {
		if price == nil {
			outcome.Unpriced = true
			return 0
		}
		return *price
	}
	for _, sum := range sums {
		switch sum.Marks {
		case markWarm:
			outcome.Renewals += int(sum.Requests)
		case markIdleCompaction:
			outcome.Compactions += int(sum.Requests)
		default:
			continue
		}
		outcome.SpentUSD += usd(prices.Estimate(sum.Class, sum.Tokens))
	}
	eachPause(sums, func(action, resumed Sum) {
		rewrite := func(tokens int64) float64 { return usd(prices.Rewrite(resumed.Class, tokens, resumed.lifetime())) }
		isLate := resumed.Marks == markLate
		switch {
		case action.Marks == markIdleCompaction && resumed.Cause == state.CauseCompaction:
			outcome.SpentUSD += rewrite(resumed.Written())
			if isLate {
				outcome.Resumed++
				outcome.SavedUSD += rewrite(max(action.Prompt()-resumed.CacheRead, 0))
			}
		case action.Marks == markWarm && isLate && resumed.Cause == "" && !client.MissedCache(action.Tokens):
			kept := min(resumed.CacheRead, action.Prompt())
			outcome.Resumed++
			outcome.SavedUSD += rewrite(kept) - usd(prices.Estimate(resumed.Class, state.Tokens{CacheRead: kept}))
		}
	})
	return outcome
}
