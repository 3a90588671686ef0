package ledger

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// windows places use in the rounds of the 5-hour limit.
//
// A round is known only from a reading of the limit, and none is guessed from the times of requests:
// use elsewhere may have opened it. Each config folder has its own rounds, unless it is known to share a plan.
type windows struct {
	// rounds is by key, and keys lists those of each account, by its id, oldest first.
	rounds map[string]state.Round
	keys   map[string][]string
	// several is set if more than one account has rounds, so that a time alone names none.
	several bool
}

// windows reads the rounds that touch a span. A key that is asked for may name any round, so then it reads all.
func (l *Ledger) windows(ctx context.Context, scope Scope, span Span, key string) (*windows, error) {
	if key != "" && key != state.OutsideWindows {
		span = Span{}
	}
	rounds, err := l.Rounds(ctx, scope, span)
	if err != nil {
		return nil, err
	}
	var accounts []account
	w := &windows{rounds: map[string]state.Round{}, keys: map[string][]string{}}
	err = l.read(ctx, func(v *view) (err error) {
		if accounts, err = v.accounts(); err != nil {
			return err
		}
		w.several, err = v.severalHaveRounds(scope, accounts)
		return err
	})
	rounds = slices.DeleteFunc(rounds, func(r state.Round) bool { return r.Window != state.FiveHour })
	byPath := map[string][]string{}
	for _, round := range rounds {
		key := round.StartsAt.UTC().Format(time.RFC3339)
		if w.several {
			key += " " + keyOf(round.Account)
		}
		w.rounds[key] = round
		byPath[round.Account] = append(byPath[round.Account], key)
	}
	for _, a := range accounts {
		w.keys[accountName(a.ID)] = byPath[scope.nameOf(a.Dir, accounts)]
	}
	return w, err
}

// severalHaveRounds looks at all of the history, so that a round has the same key in every report.
func (v *view) severalHaveRounds(scope Scope, accounts []account) (bool, error) {
	onlyOne := len(accounts) == 1 && len(scope.Accounts) == 1 && scope.Accounts[0] == accounts[0].Dir
	if onlyOne {
		return false, nil
	}
	const query = "SELECT DISTINCT account FROM readings WHERE window = ? AND resets_at != 0"
	names := map[string]bool{}
	var dir string
	err := each(v.tx, query, []any{string(state.FiveHour)}, []any{&dir}, func() { names[scope.nameOf(dir, accounts)] = true })
	delete(names, "")
	return len(names) > 1, err
}

// narrow cuts a span down to the slots that may lie in the round with that key, if it names one.
func (w *windows) narrow(span Span, key string) (Span, error) {
	if key == "" || key == state.OutsideWindows {
		return span, nil
	}
	round, known := w.rounds[key]
	if !known {
		return span, fmt.Errorf("no 5-hour window has the key %q; `pitwall usage --by window --csv` lists them", key)
	}
	if start := round.StartsAt.Truncate(Slot); start.After(span.Since) {
		span.Since = start
	}
	if span.Until.IsZero() || round.EndsAt.Before(span.Until) {
		span.Until = round.EndsAt
	}
	return span, nil
}

// keyOf gives the key of the round that a slot's sum lies in. A slot that two rounds share goes to the
// one that has its middle.
func (w *windows) keyOf(sum Sum) string {
	for id := range strings.FieldsSeq(sum.Accounts) {
		keys := w.keys[id]
		at := sort.Search(len(keys), func(i int) bool { return w.rounds[keys[i]].EndsAt.After(sum.At.Add(Slot / 2)) })
		if at < len(keys) && w.rounds[keys[at]].StartsAt.Before(sum.At.Add(Slot-time.Second)) {
			return keys[at]
		}
		if at > 0 && w.rounds[keys[at-1]].EndsAt.After(sum.At.Add(time.Second)) {
			return keys[at-1]
		}
	}
	return state.OutsideWindows
}

func (s *selection) windowRows(prices *price.List, now time.Time) (rows []state.UsageRow) {
	for key, tally := range group(s.sums, prices, s.windows.keyOf) {
		row := tally.row(key, words.OutsideWindows, s.filter)
		row.Opens.Window = key
		if round, known := s.windows.rounds[key]; known {
			row.Label = words.Join(words.RoundSpan(round, now.Location()), words.When(s.windows.several, words.Path(round.Account)))
			row.Round = &round
		}
		rows = append(rows, row)
	}
	// The key of the row outside them sorts after every date.
	slices.SortFunc(rows, func(a, b state.UsageRow) int { return cmp.Compare(a.Key, b.Key) })
	return rows
}
