package audit

import (
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A limit is a request that a plan limit refused.
type limit struct {
	moment
	// resets and resumed are zero when the transcript does not say.
	resets, resumed time.Time
}

func (t *thread) refusal(r *client.Record) {
	l := limit{moment: momentOf(r, r.Text)}
	if r.Limit != nil {
		l.resets = r.Limit.ResetsAt
	}
	t.limits = append(t.limits, l)
}

// resume notes a request that was answered.
func (t *thread) resume(at time.Time) {
	for i := len(t.limits) - 1; i >= 0 && t.limits[i].resumed.IsZero() && at.After(t.limits[i].at); i-- {
		t.limits[i].resumed = at
	}
}

// end is when work could go on: at the reset or the next answer, whichever came first.
func (l limit) end(now time.Time) time.Time {
	if l.resets.IsZero() && l.resumed.IsZero() {
		return l.at
	}
	ends := slices.DeleteFunc([]time.Time{l.resets, l.resumed, l.at.Add(state.AuditLongestWait), now}, time.Time.IsZero)
	return slices.MinFunc(ends, time.Time.Compare)
}

// timeLost adds up the waits, counting once the time that several sessions spent waiting together.
func timeLost(limits []limit, now time.Time) (lost time.Duration) {
	slices.SortFunc(limits, func(a, b limit) int { return a.at.Compare(b.at) })
	var covered time.Time
	for _, l := range limits {
		if covered.Before(l.at) {
			covered = l.at
		}
		if end := l.end(now); end.After(covered) {
			lost += end.Sub(covered)
			covered = end
		}
	}
	return lost
}
