package limits

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/plan"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	staleAfter = 30 * time.Minute

	// reportLag is how long after a turn's end a reading can still be that turn's.
	reportLag = 30 * time.Second

	overRatio, underRatio = 1.15, 0.85
	neverOverBelow        = 5.0
)

type key struct {
	account string
	window  state.PlanWindow
}

// Book holds the readings of each account's windows. The zero value is empty.
//
// A round is the life of a window from one reset to the next, and only the latest round is kept.
// Readings come from several sources, late and more than once, so each is put in its place by time and
// a repeat changes nothing. A reading that is dated ahead of the clock is kept apart: see Misdated.
type Book struct {
	// rounds are in order of time, so that the last reading is the one that counts.
	rounds map[key][]state.Reading
	// joined takes the place of rounds for a plan that several accounts are on. Regroup makes it anew.
	joined map[key][]state.Reading
	// revision counts the readings that told something new.
	revision int
	// undated holds, for a window, the furthest on of the readings that are Misdated.
	undated map[key]state.Reading
	// signedInAt is each account's latest login, before which no reading counts.
	signedInAt map[string]time.Time
	// Misdated is replaced whenever it grows, which MisdatedRevision counts.
	Misdated         Misdated
	MisdatedRevision int
	// Rhythms is by account. One that has none is given the assumed rhythm.
	Rhythms map[string]*Rhythm
}

// Add takes a reading, and reports whether it told anything new.
func (b *Book) Add(r state.Reading, now time.Time) bool {
	isNew := b.add(r, now)
	if isNew {
		b.revision++
	}
	return isNew
}

func (b *Book) add(r state.Reading, now time.Time) bool {
	if r.At.IsZero() || math.IsNaN(r.UsedPercent) || r.UsedPercent < 0 || r.Window == "" {
		return false
	}
	// The ledger keeps milliseconds, and a reading that comes back from it has to compare equal.
	r.At = r.At.Truncate(time.Millisecond)
	r.ResetsAt = r.ResetsAt.Truncate(time.Millisecond)
	if b.rounds == nil {
		b.rounds = map[key][]state.Reading{}
	}
	b.FollowClock(now)
	if r.Window == state.SignedIn {
		return b.signIn(r, now)
	}
	if signedInAt := b.signedInAt[r.Account]; r.At.Before(signedInAt) && signedInAt.Sub(now) <= clockSlack {
		return false
	}
	k := key{r.Account, r.Window}
	round := b.rounds[k]
	before := b.undated[k]
	if b.setAside(r, now) {
		b.rounds[k] = round // Limits goes by the keys of rounds.
		return b.undated[k] != before
	}
	at, known := slices.BinarySearchFunc(round, r, compareReadings)
	if known {
		return false
	}
	if len(round) > 0 && !plan.SameRound(round[len(round)-1], r) {
		if at < len(round) {
			return false // It belongs to a round that is over.
		}
		round = nil
		at = 0
	}
	b.rounds[k] = slices.Insert(round, at, r)
	return true
}

// signIn drops the readings from before a login, and reports whether that was news.
func (b *Book) signIn(login state.Reading, now time.Time) bool {
	if !login.At.After(b.signedInAt[login.Account]) || login.At.Sub(now) > clockSlack {
		return false
	}
	if b.signedInAt == nil {
		b.signedInAt = map[string]time.Time{}
	}
	b.signedInAt[login.Account] = login.At
	isOutdated := func(r state.Reading) bool { return r.Account == login.Account && r.At.Before(login.At) }
	maps.DeleteFunc(b.undated, func(_ key, r state.Reading) bool { return isOutdated(r) })
	for k, round := range b.rounds {
		b.rounds[k] = slices.DeleteFunc(round, isOutdated)
		if _, hasUndated := b.undated[k]; len(b.rounds[k]) == 0 && !hasUndated {
			delete(b.rounds, k)
		}
	}
	return true
}

// Readings returns a copy of those behind a limit, oldest first.
func (b *Book) Readings(limit state.Limit) []state.Reading {
	round, _ := b.trusted(key{limit.Account, limit.Window})
	return slices.Clone(round)
}

// Expected is the forecast behind a limit that Limits gave for now.
func (b *Book) Expected(limit state.Limit, now time.Time) []state.Expected {
	round, _ := b.trusted(key{limit.Account, limit.Window})
	return newForecast(round, limit, b.Rhythms[limit.Account], now).path(limit, now)
}

// Activity is a session's latest turn, in one account.
type Activity struct {
	Account string
	state.Turn
}

// Limits gives the accounts' windows at now, and those that were exhausted and have just reset.
// turns is by session id.
func (b *Book) Limits(accounts []string, turns map[string]Activity, now time.Time) (current, replenished []state.Limit) {
	order := func(x, y key) int {
		return cmp.Or(slices.Index(accounts, x.account)-slices.Index(accounts, y.account),
			cmp.Compare(cmp.Or(plan.Length(x.window), math.MaxInt64), cmp.Or(plan.Length(y.window), math.MaxInt64)), cmp.Compare(x.window, y.window))
	}
	for _, k := range slices.SortedFunc(slices.Values(b.keys()), order) {
		round, dated := b.trusted(k)
		latest := round[len(round)-1]
		limit := state.Limit{
			Account: k.account, Window: shownWindow(k.window), UsedPercent: latest.UsedPercent,
			ResetsAt: latest.ResetsAt, ReadAt: latest.At, Stale: !dated || now.Sub(latest.At) > staleAfter,
			Round: cmp.Or(round[0].ResetsAt, round[0].At).Round(plan.Jitter).Unix(),
		}
		switch ends := Ends(limit); {
		case !slices.Contains(accounts, k.account):
		case now.Before(ends):
			pace(&limit, now)
			ahead := newForecast(round, limit, b.Rhythms[k.account], now)
			limit.LimitAt = ahead.limitAt(limit, now)
			limit.BurnPerHour = ahead.perHour()
			limit.LastTurn = lastTurn(round, turns)
			current = append(current, limit)
		case limit.UsedPercent >= 100 && !limit.ResetsAt.IsZero() && now.Sub(ends) < staleAfter:
			replenished = append(replenished, limit)
		}
	}
	return current, replenished
}

// Ends is when a reading stops saying anything: at its reset, or else a whole window later.
func Ends(limit state.Limit) time.Time {
	return cmp.Or(limit.ResetsAt, limit.ReadAt.Add(cmp.Or(plan.Length(limit.Window), plan.Longest)))
}

func pace(limit *state.Limit, now time.Time) {
	length := plan.Length(limit.Window)
	if limit.ResetsAt.IsZero() || length == 0 {
		return
	}
	elapsed := max(100*float64(length-limit.ResetsAt.Sub(now))/float64(length), 1)
	verdict := state.OnPace
	switch ratio := limit.UsedPercent / elapsed; {
	case ratio > overRatio && limit.UsedPercent >= neverOverBelow:
		verdict = state.OverPace
	case ratio < underRatio:
		verdict = state.UnderPace
	}
	limit.ElapsedPercent = &elapsed
	limit.Pace = &verdict
}

// lastTurn is the rise since the last reading before the turn that the latest reading came from.
func lastTurn(round []state.Reading, turns map[string]Activity) *state.TurnShare {
	latest := round[len(round)-1]
	turn := turns[latest.Session]
	cameLater := !turn.EndedAt.IsZero() && latest.At.Sub(turn.EndedAt) > reportLag
	if turn.StartedAt.IsZero() || latest.At.Before(turn.StartedAt) || cameLater {
		return nil
	}
	during, _ := slices.BinarySearchFunc(round, turn.StartedAt, func(r state.Reading, t time.Time) int { return r.At.Compare(t) })
	if during == 0 {
		return nil
	}
	share := plan.TurnShare(turn.StartedAt, round[during-1], round[during:])
	if share == nil {
		return nil
	}
	for id, other := range turns {
		overlaps := other.RespondedAt.After(turn.StartedAt) && other.StartedAt.Before(latest.At)
		if id != latest.Session && other.Account == latest.Account && overlaps {
			share.Shared = true
		}
	}
	return share
}
