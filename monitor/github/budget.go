package github

import "time"

// Pitwall spends at most burst + perHour of GitHub's points in any hour, which is under a tenth of
// the usual quota. Under another quota a point weighs more or less.
const (
	usualQuota = 5000
	burst      = 120
	perHour    = 360
	pointTime  = time.Hour / perHour
)

// A budget is a bucket of points that refills steadily. The zero value is full.
type budget struct{ fullAt time.Time }

func (b *budget) spend(now time.Time, cost, quota int) {
	if quota <= 0 {
		quota = usualQuota
	}
	b.fullAt = b.from(now).Add(pointTime * time.Duration(cost) * usualQuota / time.Duration(quota))
}

// has gives the time from which there are that many points to spend.
func (b *budget) has(now time.Time, points int) time.Time {
	return b.from(now).Add(-time.Duration(burst-points) * pointTime)
}

func (b *budget) from(now time.Time) time.Time {
	if owed := b.fullAt.Sub(now); owed < 0 || owed > 2*time.Hour { // The clock may have been set back.
		return now
	}
	return b.fullAt
}
