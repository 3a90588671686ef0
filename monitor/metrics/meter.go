package metrics

import (
	"fmt"
	"maps"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// horizon is how late a response may reach the ledger and still count, as from a machine that was out of reach.
	horizon = 7 * 24 * time.Hour
	// inFlight is how long before a reading a response may have begun that the reading did not see.
	inFlight = 10 * time.Minute
)

// An amount is some use: requests, the five kinds of token, and web searches.
type amount [7]int64

func amountOf(c ledger.Counts) amount {
	return amount{c.Requests, c.Input, c.Output, c.CacheRead, c.CacheWrite5m, c.CacheWrite1h, c.Searches}
}

func (a amount) counts() ledger.Counts {
	tokens := state.Tokens{Input: a[1], Output: a[2], CacheRead: a[3], CacheWrite5m: a[4], CacheWrite1h: a[5]}
	return ledger.Counts{Requests: a[0], Tokens: tokens, Searches: a[6]}
}

// A meter tells new use from all else that changes the ledger's sums.
//
// Sums also change when a folder is forgotten or read again, when a response turns out to be another
// session's or machine's, and when old history arrives. None of that changes a response's hour or class.
// So the meter keeps the most that each hour has ever held of each class, and only what goes beyond
// that is new. It is credited to the sums that have risen. The meter errs low: what is used in the very
// hour of some forgotten history is not counted until it has made up for that.
type meter struct {
	// Hour is that of the last reading, less inFlight. It is zero before the first.
	Hour  time.Time        `json:"hour"`
	Marks map[string]*mark `json:"marks"`
	// CountsFrom has, for each set of config folders, the Hour before it was first seen. Its use before that is
	// old history, such as that of a machine that has just been added.
	CountsFrom map[string]time.Time `json:"counts_from"`
}

// A mark is what the meter knows of one hour of one class.
type mark struct {
	Hour time.Time `json:"hour"`
	Most amount    `json:"most"`
	// Parts are its sums at the last reading, by partKey.
	Parts map[string]amount `json:"parts"`
}

func markKey(sum ledger.HourSum) string { return fmt.Sprint(sum.At.Unix(), sum.Class) }

// partKey is a hash, so that no path outlives its history.
func partKey(sum ledger.HourSum) string {
	return strconv.FormatUint(xxhash.Sum64String(sum.Accounts+"\n"+sum.Project+"\n"+string(sum.Cause)), 36)
}

func readingHour(now time.Time) time.Time { return now.Add(-inFlight).Truncate(time.Hour).UTC() }

// since is the first hour that the next reading has to cover.
func (m *meter) since(now time.Time) time.Time {
	if m.startsAfresh(now) {
		return readingHour(now).Add(-horizon)
	}
	return m.Hour.Add(-horizon)
}

// startsAfresh is true before the first reading, and when the clock has been set back by over a day.
func (m *meter) startsAfresh(now time.Time) bool {
	return m.Hour.IsZero() || m.Hour.Sub(now) > 24*time.Hour
}

// read is given the ledger's sums since then, and gives each with only what is new in it.
func (m *meter) read(sums []ledger.HourSum, now time.Time) (gains []ledger.HourSum) {
	afresh := m.startsAfresh(now)
	if afresh {
		*m = meter{Hour: readingHour(now), Marks: map[string]*mark{}, CountsFrom: map[string]time.Time{}}
	}
	byMark := map[string][]ledger.HourSum{}
	for _, sum := range sums {
		key := markKey(sum)
		byMark[key] = append(byMark[key], sum)
		if m.Marks[key] == nil {
			m.Marks[key] = &mark{Hour: sum.At.UTC()}
		}
		if _, seen := m.CountsFrom[sum.Accounts]; !seen {
			m.CountsFrom[sum.Accounts] = m.Hour
		}
	}
	for key, mark := range m.Marks {
		gains = append(gains, mark.read(byMark[key], func(sum ledger.HourSum) bool {
			return !afresh && !sum.At.Before(m.CountsFrom[sum.Accounts])
		})...)
	}

	if hour := readingHour(now); hour.After(m.Hour) {
		m.Hour = hour
	}
	maps.DeleteFunc(m.Marks, func(_ string, old *mark) bool { return old.Hour.Before(m.since(now)) })
	return gains
}

// read raises the mark to the total of its sums, and shares the rise among those that count.
func (m *mark) read(sums []ledger.HourSum, counts func(ledger.HourSum) bool) (gains []ledger.HourSum) {
	var total, unshared amount
	for _, sum := range sums {
		for i, n := range amountOf(sum.Counts) {
			total[i] += n
		}
	}
	for i := range total {
		unshared[i] = max(total[i]-m.Most[i], 0)
		m.Most[i] += unshared[i]
	}

	before := m.Parts
	m.Parts = map[string]amount{}
	for _, sum := range sums {
		key := partKey(sum)
		m.Parts[key] = amountOf(sum.Counts)
		var gain amount
		if counts(sum) {
			for i := range gain {
				gain[i] = min(max(m.Parts[key][i]-before[key][i], 0), unshared[i])
				unshared[i] -= gain[i]
			}
		}
		sum.Counts = gain.counts()
		gains = append(gains, sum)
	}
	return gains
}
