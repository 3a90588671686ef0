package limits

import (
	"fmt"
	"maps"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/plan"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// clockSlack is how far a reading may be dated ahead, as by a container's clock, and still be trusted.
const clockSlack = 2 * time.Minute

// Misdated holds when each reading that was dated ahead of the clock was found to be so. That
// happens when the clock is set back. The date says nothing then, not even once the clock has
// caught up with it, so this has to be kept across restarts.
type Misdated map[string]time.Time

func readingID(r state.Reading) string {
	return fmt.Sprint(r.At.UnixMilli(), " ", r.Window, " ", r.Session)
}

// setAside takes a reading whose date cannot be trusted out of the order of time, and reports
// whether it did. Of such readings a window keeps the furthest on, dated when it was found.
func (b *Book) setAside(r state.Reading, now time.Time) bool {
	foundAt, known := b.Misdated[readingID(r)]
	if !known && r.At.Sub(now) <= clockSlack {
		return false
	}
	if !known {
		foundAt = now
		b.noteMisdated(r, now)
	}
	k := key{r.Account, r.Window}
	r.At = foundAt
	kept, has := b.undated[k]
	isLaterEqual := r.At.After(kept.At) && !isFurtherOn(kept, r)
	if !has || isFurtherOn(r, kept) || isLaterEqual {
		if b.undated == nil {
			b.undated = map[key]state.Reading{}
		}
		b.undated[k] = r
	}
	return true
}

// noteMisdated replaces the map, so that one which is being saved never changes.
func (b *Book) noteMisdated(r state.Reading, now time.Time) {
	noted := Misdated{readingID(r): now}
	maps.Copy(noted, b.Misdated)
	maps.DeleteFunc(noted, func(_ string, foundAt time.Time) bool { return now.Sub(foundAt) > 2*plan.Longest })
	b.Misdated = noted
	b.MisdatedRevision++
}

// FollowClock sets aside the readings that a clock which was set back has left in the future.
func (b *Book) FollowClock(now time.Time) {
	for k, round := range b.rounds {
		for len(round) > 0 && b.setAside(round[len(round)-1], now) {
			round = round[:len(round)-1]
		}
		b.rounds[k] = round
	}
}

// trusted gives the readings that a window's figures come from. A reading with no good date counts
// only while nothing has been read since it was found, and nothing earlier is further on.
func (b *Book) trusted(k key) (round []state.Reading, dated bool) {
	round, isShared := b.joined[k]
	if !isShared {
		round = b.rounds[k]
	}
	undated, has := b.undated[k]
	if !has {
		return round, true
	}
	if len(round) > 0 {
		latest := round[len(round)-1]
		if !latest.At.Before(undated.At) || !isFurtherOn(undated, latest) {
			return round, true
		}
	}
	return []state.Reading{undated}, false
}

// isFurtherOn orders two readings by what the server said alone: the reset, and then the use.
func isFurtherOn(a, b state.Reading) bool {
	if !plan.SameRound(a, b) {
		return a.ResetsAt.After(b.ResetsAt)
	}
	return a.UsedPercent > b.UsedPercent
}
